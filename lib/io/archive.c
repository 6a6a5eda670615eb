#include "io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/buf.h"
#include "base/limits.h"
#include "io/links.h"
#include "io/manifest.h"
#include "io/rewind.h"

/* More than any of libarchive's bidders looks at. */
#define PROBE_SIZE 4096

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
	struct archive *reader;
	struct pt_input *in;
	struct pt_input *copy; /* of a zip that is no file */
	off_t sought;          /* where the latest seek went */
	uint64_t start;        /* the offset of the archive in the input */
	uint64_t data_end; /* the offset after the last byte that is not 0 */
	struct member member;
	struct pt_checksummer checksummer;
	struct pt_links links;
	bool started, no_links;
	bool resyncing; /* skipping the blocks after a damaged header */
	bool broken;
	struct pt_error breakage;
};

/*
 * Not filter_all: some of those would run other programs on the input. Nor the
 * reader of a zip's directory, which takes any file that has a zip at its end.
 */
static struct archive *
new_reader(void)
{
	static int (*const supports[])(struct archive *) = {
	    archive_read_support_filter_bzip2,
	    archive_read_support_filter_lz4,
	    archive_read_support_filter_lzip,
	    archive_read_support_filter_xz,
	    archive_read_support_filter_zstd,
	    archive_read_support_format_empty,
	    archive_read_support_format_tar,
	    archive_read_support_format_zip_streamable,
	    archive_read_support_format_raw,
	};
	struct archive *reader = archive_read_new();

	for (size_t i = 0; i < PT_COUNT(supports) && reader != NULL; i++) {
		if (supports[i](reader) < ARCHIVE_WARN) {
			archive_read_free(reader);
			reader = NULL;
		}
	}
	return reader;
}

bool
pt_archive_starts(struct pt_input *in)
{
	struct pt_str head = pt_input_peek(in, PROBE_SIZE);
	struct archive_entry *entry;
	struct archive *reader;
	bool plain;

	/* To libarchive, any file that starts with zeros is an empty tar. */
	if (head.len == 0 || *head.p == '\0')
		return false;
	/*
	 * If the probe fails, assume an archive: pt_archive_open reports the
	 * real error.
	 */
	plain = (reader = new_reader()) != NULL &&
	    archive_read_open_memory(reader, head.p, head.len) == ARCHIVE_OK &&
	    archive_read_next_header(reader, &entry) == ARCHIVE_OK &&
	    archive_filter_code(reader, 0) == ARCHIVE_FILTER_NONE &&
	    archive_format(reader) == ARCHIVE_FORMAT_RAW;
	archive_read_free(reader);
	return !plain;
}

static bool
is_kind(const struct pt_archive *a, int format)
{
	return (archive_format(a->reader) & ARCHIVE_FORMAT_BASE_MASK) == format;
}

/* Whether there is only compression, and no archive in it. */
static bool
is_bare(const struct pt_archive *a)
{
	return is_kind(a, ARCHIVE_FORMAT_RAW) ||
	    is_kind(a, ARCHIVE_FORMAT_EMPTY);
}

static bool
says(const char *text, const char *words)
{
	return text != NULL && strstr(text, words) != NULL;
}

/* Fill the error with libarchive's message about the named input. */
static int
fail_from_libarchive(
    const struct pt_archive *a, const char *name, struct pt_error *e)
{
	const char *text = archive_error_string(a->reader);
	struct pt_str cause = pt_cstr(text != NULL ? text : "cannot unpack it");

	/* For bzip2, zstd and zlib it does not pass on the errno. */
	if (archive_errno(a->reader) == ENOMEM ||
	    (says(text, "bzip decompression") && errno == ENOMEM) ||
	    says(text, "not enough memory") ||
	    says(text, "Can't initialize ZIP"))
		return pt_nomem(e);
	if (says(text, "Frame requires too much memory"))
		return pt_fail(e,
		    "%s: its zstd window is over 128 MiB; unpack it with zstd -d --long=31",
		    name);
	cause.len -= pt_str_ends(cause, "\n");
	return pt_fail(e, "%s: byte %" PRId64 ": %s%.*s", name,
	    (int64_t)PT_MAX(archive_filter_bytes(a->reader, -1), 0),
	    pt_str_starts(cause, "Unsupported") ? "" : "damaged or cut short: ",
	    PT_STR_ARG(cause));
}

/* Mark the archive as broken. Every later call reports the first cause. */
static int
fail_for_good(struct pt_archive *a, const char *name, struct pt_error *e)
{
	if (!a->broken)
		fail_from_libarchive(a, name, &a->breakage);
	a->broken = true;
	*e = a->breakage;
	return -1;
}

bool
pt_archive_is_broken(const struct pt_archive *a)
{
	return a->broken;
}

static la_ssize_t
supply(struct archive *reader, void *context, const void **p)
{
	struct pt_archive *a = context;
	struct pt_str block;

	(void)reader;
	if (a->broken || pt_input_block(a->in, &block, &a->breakage) == -1) {
		a->broken = true;
		return ARCHIVE_FATAL;
	}
	for (size_t len = block.len; len > 0; len--) {
		if (block.p[len - 1] != '\0') {
			a->data_end =
			    pt_input_offset(a->in) - (block.len - len);
			break;
		}
	}
	*p = block.p;
	return (la_ssize_t)block.len;
}

/*
 * libarchive's filters end quietly at bytes that are not a whole header, as
 * when a file of several streams is cut just inside one. Zeros may pad a file.
 */
static int
check_all_unpacked(struct pt_archive *a, struct pt_error *e)
{
	const uint64_t used =
	    a->start + (uint64_t)archive_filter_bytes(a->reader, -1);
	const void *rest;

	if (archive_filter_code(a->reader, 0) == ARCHIVE_FILTER_NONE)
		return 0;
	while (a->data_end <= used && supply(a->reader, a, &rest) > 0)
		;
	if (a->data_end > used && !a->broken) {
		a->broken = true;
		pt_fail_at_byte(&a->breakage, a->in, used,
		    "damaged or cut short: what follows is not a whole %s stream",
		    archive_filter_name(
			a->reader, archive_filter_count(a->reader) - 2));
	}
	return a->broken ? fail_for_good(a, a->in->name, e) : 0;
}

static la_int64_t
seek(struct archive *reader, void *context, la_int64_t offset, int whence)
{
	struct pt_archive *a = context;

	(void)reader;
	a->sought = pt_input_seek(a->in, offset, whence);
	return a->sought == -1 ? ARCHIVE_FATAL : a->sought;
}

/*
 * A zip is read by its directory, which is at the end. Read in one pass, a
 * member whose header is damaged would go by unnoticed.
 */
static int
allow_seeking(struct pt_archive *a, struct pt_error *e)
{
	if (a->in->fd == -1 &&
	    (a->in = a->copy = pt_input_copy(a->in, e)) == NULL)
		return -1;
	if (archive_read_support_format_zip_seekable(a->reader) != ARCHIVE_OK)
		return pt_nomem(e);
	archive_read_set_seek_callback(a->reader, seek);
	return 0;
}

static int
start(struct pt_archive *a, struct pt_error *e)
{
	if (pt_str_starts(pt_input_peek(a->in, 4), "PK\3\4") &&
	    allow_seeking(a, e) == -1)
		return -1;
	/*
	 * Go past a tar's end mark: another tar may follow it, and the checksum
	 * of any compression does.
	 */
	if (archive_read_set_format_option(a->reader, "tar",
		"read_concatenated_archives", "1") != ARCHIVE_OK)
		return pt_nomem(e);
	if (archive_read_open(a->reader, a, NULL, supply, NULL) < ARCHIVE_WARN)
		return fail_for_good(a, a->in->name, e);
	return 0;
}

struct pt_archive *
pt_archive_open(struct pt_input *in, struct pt_error *e)
{
	struct pt_archive *a = calloc(1, sizeof(*a));

	if (a == NULL || (a->reader = new_reader()) == NULL) {
		free(a);
		pt_nomem(e);
		return NULL;
	}
	a->in = in;
	a->start = pt_input_offset(in);
	if (start(a, e) == -1) {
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
	archive_read_free(a->reader);
	pt_input_close(a->copy);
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
	status = archive_read_data_block(a->reader, &p, &len, &at);
	/* A warning is a bad CRC. Each member of a zip stands alone. */
	if (status < ARCHIVE_OK && is_kind(a, ARCHIVE_FORMAT_ZIP) && !a->broken)
		return fail_from_libarchive(a, m->in->name, e);
	if (status < ARCHIVE_OK)
		return fail_for_good(a, m->in->name, e);
	if (status == ARCHIVE_EOF && is_bare(a) &&
	    check_all_unpacked(a, e) == -1)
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
	if (!is_bare(a))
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
	    pt_links_read(&a->links, a->in, &a->member.linked, p, len, e);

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

/* libarchive takes a tar that is cut between two members for a whole one. */
static int
check_end(struct pt_archive *a, struct pt_error *e)
{
	int64_t end = archive_filter_bytes(a->reader, 0);

	if (!is_kind(a, ARCHIVE_FORMAT_TAR) || a->resyncing ||
	    end > archive_read_header_position(a->reader))
		return 0;
	a->broken = true;
	pt_fail_at_byte(&a->breakage, a->in,
	    archive_filter_bytes(a->reader, -1),
	    "cut short: the tar has no end mark");
	return fail_for_good(a, a->in->name, e);
}

/* Of zips that are joined, libarchive would read only the last. */
static int
check_start(struct pt_archive *a, struct pt_error *e)
{
	if (a->sought <= 0)
		return 0;
	a->broken = true;
	pt_fail_at_byte(&a->breakage, a->in, a->sought,
	    "the zip's directory lists nothing before this; zips cannot be joined with cat");
	return fail_for_good(a, a->in->name, e);
}

/* 1, 0 at the end, or -1. */
static int
next_header(struct pt_archive *a, struct pt_error *e)
{
	const bool is_first = !a->started;
	int status;

	if (a->broken)
		return fail_for_good(a, a->in->name, e);
	if (!is_first && is_bare(a))
		return 0;
	a->started = true;
	do
		status = archive_read_next_header(a->reader, &a->member.entry);
	while (status == ARCHIVE_RETRY && a->resyncing);
	if (status < ARCHIVE_WARN || a->broken)
		return fail_for_good(a, a->in->name, e);
	if (is_first && check_start(a, e) == -1)
		return -1;
	if (status == ARCHIVE_EOF && check_all_unpacked(a, e) == -1)
		return -1;
	if (status == ARCHIVE_EOF)
		return is_bare(a) ? 1 : check_end(a, e);
	/* A warning is about a name's encoding or the like. */
	a->resyncing = status == ARCHIVE_RETRY;
	return a->resyncing ? fail_from_libarchive(a, a->in->name, e) : 1;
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

	if (a->in->fd != -1 &&
	    archive_filter_code(a->reader, 0) == ARCHIVE_FILTER_NONE &&
	    archive_entry_sparse_count(m->entry) == 0)
		pt_links_remember(&a->links, path,
		    a->start + (uint64_t)archive_filter_bytes(a->reader, 0),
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
	if (!is_kind(a, ARCHIVE_FORMAT_TAR) || is_by_pt(entry, m->path))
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
	while ((status = next_header(a, e)) == 1 &&
	    archive_entry_filetype(a->member.entry) == AE_IFDIR)
		;
	if (status != 1 ||
	    (status = pt_checksummer_start(&a->checksummer, e)) == -1)
		return status;
	entry = a->member.entry;
	/* The count of filters includes our own supply. */
	layers = archive_filter_count(a->reader) - is_bare(a);
	*m = (struct pt_member){.mtime = archive_entry_mtime(entry),
	    .layers = (unsigned)PT_MAX(layers, 1)};
	pt_buf_printf(&name, "%s", a->in->name);
	if (!is_bare(a)) {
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
	m->in->outer = a->in;
	return 1;
}
