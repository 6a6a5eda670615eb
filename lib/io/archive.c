#include "io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/buf.h"
#include "base/limits.h"
#include "io/links.h"
#include "io/manifest.h"
#include "io/unpacker.h"

/* The member that is being read. */
struct member {
	struct pt_input *in;
	struct archive_entry *entry;
	/* From libarchive and not yet passed on: so many zeros, then block. */
	uint64_t hole;
	struct pt_str block;
	int64_t offset; /* of the end of those */
	bool ended, kept;
	struct pt_extent linked; /* what is left of a hard link's bytes */
};

struct pt_archive {
	struct pt_unpacker u;
	struct member member;
	struct pt_checksummer checksummer;
	struct pt_links links;
	bool no_links;
};

bool
pt_archive_starts(struct pt_input *in)
{
	return pt_unpacker_knows(in);
}

bool
pt_archive_is_broken(const struct pt_archive *a)
{
	return a->u.broken;
}

struct pt_archive *
pt_archive_open(struct pt_input *in, struct pt_error *e)
{
	struct pt_archive *a = calloc(1, sizeof(*a));

	if (a == NULL) {
		pt_nomem(e);
		return NULL;
	}
	if (pt_unpacker_open(&a->u, in, e) == -1) {
		pt_archive_close(a);
		return NULL;
	}
	return a;
}

void
pt_archive_close(struct pt_archive *a)
{
	if (a == NULL)
		return;
	pt_input_close(a->member.in);
	pt_checksummer_free(&a->checksummer);
	pt_links_free(&a->links);
	pt_unpacker_close(&a->u);
	free(a);
}

/*
 * Not archive_read_data, which copies, drops what it has read when it meets
 * damage, and can miss a hole at the end of a sparse file.
 */
static int
fetch_block(struct pt_archive *a, struct pt_error *e)
{
	struct member *m = &a->member;
	la_int64_t at = m->offset;
	const void *p = NULL;
	size_t len = 0;
	int status;

	if (archive_entry_is_encrypted(m->entry))
		return pt_fail(
		    e, "%s: encrypted; unpack it with unzip", m->in->name);
	status = archive_read_data_block(a->u.reader, &p, &len, &at);
	/* A warning is a bad CRC. Each member of a zip stands alone. */
	if (status < ARCHIVE_OK &&
	    pt_unpacker_is_kind(&a->u, ARCHIVE_FORMAT_ZIP) && !a->u.broken)
		return pt_unpacker_fail(&a->u, m->in->name, e);
	if (status < ARCHIVE_OK)
		return pt_unpacker_break(&a->u, m->in->name, e);
	if (status == ARCHIVE_EOF && pt_unpacker_is_bare(&a->u) &&
	    pt_unpacker_check_all_used(&a->u, e) == -1)
		return -1;
	if ((m->ended = status == ARCHIVE_EOF)) {
		len = 0;
		at = archive_entry_sparse_count(m->entry) > 0 ?
		    PT_MAX(archive_entry_size(m->entry), m->offset) :
		    m->offset;
	} else if (len == 0) {
		return 0;
	}
	if (at < m->offset || at > INT64_MAX - (int64_t)len)
		return pt_fail(e,
		    "%s: damaged: the parts of a sparse file are out of order",
		    m->in->name);
	m->hole = (uint64_t)(at - m->offset);
	m->block = pt_str(p, len);
	m->offset = at + (int64_t)len;
	return 0;
}

/* Lend up to max more bytes of the member; none at its end. */
static int
take(struct pt_archive *a, size_t max, struct pt_str *bytes, struct pt_error *e)
{
	static const char zeros[16384];
	struct member *m = &a->member;

	while (m->hole == 0 && m->block.len == 0 && !m->ended)
		if (fetch_block(a, e) == -1)
			return -1;
	*bytes = pt_str(zeros, PT_MIN(m->hole, PT_MIN(max, sizeof(zeros))));
	m->hole -= bytes->len;
	if (bytes->len == 0 && m->block.len > 0) {
		*bytes = pt_str(m->block.p, PT_MIN(max, m->block.len));
		m->block = pt_str_from(m->block, bytes->len);
	}
	if (!pt_unpacker_is_bare(&a->u))
		pt_checksummer_add(&a->checksummer, *bytes);
	if (m->kept)
		pt_links_write(&a->links, *bytes);
	return 0;
}

static ssize_t
member_read(void *context, void *p, size_t len, struct pt_error *e)
{
	struct pt_str bytes;

	if (take(context, len, &bytes, e) == -1)
		return -1;
	memcpy(p, bytes.p, bytes.len);
	return (ssize_t)bytes.len;
}

static ssize_t
link_read(void *context, void *p, size_t len, struct pt_error *e)
{
	struct pt_archive *a = context;
	ssize_t n =
	    pt_links_read(&a->links, a->u.in, &a->member.linked, p, len, e);

	if (n > 0)
		pt_checksummer_add(&a->checksummer, pt_str(p, (size_t)n));
	return n;
}

static ssize_t
lost_link_read(void *context, void *p, size_t len, struct pt_error *e)
{
	const struct member *m = &((struct pt_archive *)context)->member;

	(void)p, (void)len;
	return pt_fail(e,
	    "%s: a hard link to %s, which is not among the %zu MiB that are kept in TMPDIR for links; unpack the archive, or make it with tar --hard-dereference",
	    m->in->name, archive_entry_hardlink(m->entry), PT_MAX_LINKED >> 20);
}

int
pt_archive_checksum(
    struct pt_archive *a, struct pt_checksum *sum, struct pt_error *e)
{
	struct pt_input *in = a->member.in;
	struct pt_str bytes;
	int status;

	if (in->failure != NULL) {
		*e = *in->failure;
		return -1;
	}
	do {
		if (in->ops->read == member_read)
			status = take(a, SIZE_MAX, &bytes, e);
		else
			status = pt_input_block(in, &bytes, e);
	} while (status != -1 && bytes.len > 0);
	*sum = pt_checksummer_result(&a->checksummer);
	return status;
}

static const char *
plain_path(const char *path)
{
	if (path == NULL)
		return "[unreadable name]";
	while (path[0] == '.' && path[1] == '/')
		path += 1 + strspn(path + 1, "/");
	return path;
}

/* Whether pt wrote this tar: pt names no owner, and writes no links. */
static bool
is_by_pt(struct archive_entry *entry, const char *path)
{
	const char *owner = archive_entry_uname(entry);

	return strcmp(path, PT_MANIFEST_NAME) == 0 &&
	    (owner == NULL || *owner == '\0');
}

static void
keep_for_links(struct pt_archive *a, const char *path)
{
	struct member *m = &a->member;
	const uint64_t size =
	    m->ended ? 0 : (uint64_t)archive_entry_size(m->entry);

	if (a->u.in->fd != -1 &&
	    archive_filter_code(a->u.reader, 0) == ARCHIVE_FILTER_NONE &&
	    archive_entry_sparse_count(m->entry) == 0)
		pt_links_remember(&a->links, path,
		    a->u.start + (uint64_t)archive_filter_bytes(a->u.reader, 0),
		    size);
	else
		m->kept = pt_links_keep(&a->links, path, size);
}

/* Get ready to read the member, in the way that its kind needs. */
static const struct pt_input_ops *
prepare(struct pt_archive *a, const struct pt_member *m)
{
	static const struct pt_input_ops file = {member_read, NULL},
					 link = {link_read, NULL},
					 lost_link = {lost_link_read, NULL};
	struct archive_entry *entry = a->member.entry;
	const struct pt_extent *extent;

	/* In pax, a link may bring its own copy of the bytes. */
	if (m->link != NULL && archive_entry_size(entry) <= 0) {
		if ((extent = pt_links_find(&a->links, m->link)) == NULL)
			return &lost_link;
		a->member.linked = *extent;
		return &link;
	}
	a->member.ended =
	    m->link == NULL && archive_entry_filetype(entry) != AE_IFREG;
	if (!pt_unpacker_is_kind(&a->u, ARCHIVE_FORMAT_TAR) ||
	    is_by_pt(entry, m->path))
		a->no_links = true;
	if (!a->no_links)
		keep_for_links(a, m->path);
	return &file;
}

/* Any damage in what is left shows at the next header. */
static void
end_member(struct pt_archive *a)
{
	struct pt_error ignored;
	struct pt_checksum sum;

	if (a->member.kept && pt_archive_checksum(a, &sum, &ignored) == -1)
		a->links.stopped = true;
	pt_input_close(a->member.in);
	a->member = (struct member){0};
}

int
pt_archive_next(struct pt_archive *a, struct pt_member *m, struct pt_error *e)
{
	struct archive_entry *entry;
	struct pt_buf name = {0};
	int status, layers;

	end_member(a);
	while ((status = pt_unpacker_next(&a->u, &a->member.entry, e)) == 1 &&
	    archive_entry_filetype(a->member.entry) == AE_IFDIR)
		;
	if (status != 1 ||
	    (status = pt_checksummer_start(&a->checksummer, e)) == -1)
		return status;
	entry = a->member.entry;
	/* The count of filters includes our own supply. */
	layers = archive_filter_count(a->u.reader) - pt_unpacker_is_bare(&a->u);
	*m = (struct pt_member){.mtime = archive_entry_mtime(entry),
	    .layers = (unsigned)PT_MAX(layers, 1)};
	pt_buf_printf(&name, "%s", a->u.in->name);
	if (!pt_unpacker_is_bare(&a->u)) {
		m->path = plain_path(archive_entry_pathname(entry));
		pt_buf_printf(&name, "(%s)", m->path);
	}
	if (archive_entry_hardlink(entry) != NULL)
		m->link = plain_path(archive_entry_hardlink(entry));
	if (name.failed)
		pt_nomem(e);
	else
		m->in = a->member.in =
		    pt_input_new(pt_buf_cstr(&name), prepare(a, m), a, e);
	pt_buf_free(&name);
	if (m->in == NULL)
		return -1;
	m->in->outer = a->u.in;
	return 1;
}
