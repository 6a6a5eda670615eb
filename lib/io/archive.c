#include "io/archive.h"

#include <archive.h>
#include <archive_entry.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/buf.h"

/* More than any of libarchive's bidders looks at. */
#define PROBE_SIZE 4096

struct pt_archive {
	struct archive *reader;
	struct pt_input *in, *member;
	struct pt_error input_error;
	bool input_failed;
};

/* Not filter_all: some of those would run other programs on the input. */
static struct archive *
new_reader(void)
{
	struct archive *reader = archive_read_new();

	if (reader == NULL)
		return NULL;
	archive_read_support_filter_bzip2(reader);
	archive_read_support_filter_lz4(reader);
	archive_read_support_filter_lzip(reader);
	archive_read_support_filter_xz(reader);
	archive_read_support_filter_zstd(reader);
	archive_read_support_format_tar(reader);
	archive_read_support_format_zip(reader);
	archive_read_support_format_raw(reader);
	return reader;
}

bool
pt_archive_starts(struct pt_input *in)
{
	struct pt_str head = pt_input_peek(in, PROBE_SIZE);
	struct archive_entry *entry;
	struct archive *reader;
	bool plain;

	if (head.len == 0 || (reader = new_reader()) == NULL)
		return false;
	/* Only something packed can fail here, for lack of its other bytes. */
	plain =
	    archive_read_open_memory(reader, head.p, head.len) == ARCHIVE_OK &&
	    archive_read_next_header(reader, &entry) == ARCHIVE_OK &&
	    archive_filter_code(reader, 0) == ARCHIVE_FILTER_NONE &&
	    archive_format(reader) == ARCHIVE_FORMAT_RAW;
	archive_read_free(reader);
	return !plain;
}

static int
archive_fail(struct pt_archive *a, const char *name, struct pt_error *e)
{
	const char *cause = archive_error_string(a->reader);

	if (a->input_failed) {
		*e = a->input_error;
		return -1;
	}
	return pt_fail(e, "%s: byte %" PRId64 ": damaged or cut short: %s",
	    name, (int64_t)archive_filter_bytes(a->reader, -1),
	    cause != NULL ? cause : "cannot unpack it");
}

static la_ssize_t
supply(struct archive *reader, void *context, const void **p)
{
	struct pt_archive *a = context;
	struct pt_str block;

	(void)reader;
	if (pt_input_block(a->in, &block, &a->input_error) == -1) {
		a->input_failed = true;
		return ARCHIVE_FATAL;
	}
	*p = block.p;
	return (la_ssize_t)block.len;
}

/* A zip is read best from its directory, which is at the end. */
static la_int64_t
seek(struct archive *reader, void *context, la_int64_t offset, int whence)
{
	struct pt_input *in = ((struct pt_archive *)context)->in;
	off_t at;

	(void)reader;
	if ((at = lseek(in->fd, offset, whence)) == -1)
		return ARCHIVE_FATAL;
	in->p = in->end;
	in->end_offset = (uint64_t)at;
	in->eof = false;
	return at;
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
	if (in->fd != -1 && pt_str_starts(pt_input_peek(in, 2), "PK"))
		archive_read_set_seek_callback(a->reader, seek);
	if (archive_read_open(a->reader, a, NULL, supply, NULL) <
	    ARCHIVE_WARN) {
		archive_fail(a, in->name, e);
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
	pt_input_close(a->member);
	archive_read_free(a->reader);
	free(a);
}

static ssize_t
member_read(void *context, void *p, size_t len, struct pt_error *e)
{
	struct pt_archive *a = context;
	/* This fills the holes of a sparse file; a warning is a bad CRC. */
	la_ssize_t n = archive_read_data(a->reader, p, len);

	return n < 0 ? archive_fail(a, a->member->name, e) : n;
}

int
pt_archive_next(struct pt_archive *a, struct pt_member *m, struct pt_error *e)
{
	static const struct pt_input_ops ops = {member_read, NULL};
	struct archive_entry *entry;
	struct pt_buf name = {0};

	pt_input_close(a->member);
	a->member = NULL;
	do {
		/* A warning is about a name's encoding or the like. */
		int status = archive_read_next_header(a->reader, &entry);

		if (status == ARCHIVE_EOF)
			return 0;
		if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
			return archive_fail(a, a->in->name, e);
		m->link = archive_entry_hardlink(entry);
	} while (m->link == NULL && archive_entry_filetype(entry) != AE_IFREG);

	m->path = NULL;
	pt_buf_printf(&name, "%s", a->in->name);
	if (archive_format(a->reader) != ARCHIVE_FORMAT_RAW) {
		if ((m->path = archive_entry_pathname(entry)) == NULL)
			m->path = "[unreadable name]";
		pt_buf_printf(&name, "(%s)", m->path);
	}
	m->in = a->member = pt_input_new(pt_buf_cstr(&name), &ops, a, e);
	pt_buf_free(&name);
	return m->in == NULL ? -1 : 1;
}
