#include "io/unpacker.h"

#include <errno.h>

#include "base/array.h"
#include "io/rewind.h"

/* More than any of libarchive's bidders looks at. */
#define PROBE_SIZE 4096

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
pt_unpacker_knows(struct pt_input *in)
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

bool
pt_unpacker_is_kind(const struct pt_unpacker *u, int format)
{
	return (archive_format(u->reader) & ARCHIVE_FORMAT_BASE_MASK) == format;
}

bool
pt_unpacker_is_bare(const struct pt_unpacker *u)
{
	return pt_unpacker_is_kind(u, ARCHIVE_FORMAT_RAW) ||
	    pt_unpacker_is_kind(u, ARCHIVE_FORMAT_EMPTY);
}

static bool
says(const char *text, const char *words)
{
	return text != NULL && strstr(text, words) != NULL;
}

int
pt_unpacker_fail(
    const struct pt_unpacker *u, const char *name, struct pt_error *e)
{
	const char *text = archive_error_string(u->reader);
	struct pt_str cause = pt_cstr(text != NULL ? text : "cannot unpack it");

	/* For bzip2, zstd and zlib it does not pass on the errno. */
	if (archive_errno(u->reader) == ENOMEM ||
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
	    (int64_t)PT_MAX(archive_filter_bytes(u->reader, -1), 0),
	    pt_str_starts(cause, "Unsupported") ? "" : "damaged or cut short: ",
	    PT_STR_ARG(cause));
}

int
pt_unpacker_break(struct pt_unpacker *u, const char *name, struct pt_error *e)
{
	if (!u->broken)
		pt_unpacker_fail(u, name, &u->breakage);
	u->broken = true;
	*e = u->breakage;
	return -1;
}

static la_ssize_t
supply(struct archive *reader, void *context, const void **p)
{
	struct pt_unpacker *u = context;
	struct pt_str block;

	(void)reader;
	if (u->broken || pt_input_block(u->in, &block, &u->breakage) == -1) {
		u->broken = true;
		return ARCHIVE_FATAL;
	}
	for (size_t len = block.len; len > 0; len--) {
		if (block.p[len - 1] != '\0') {
			u->data_end =
			    pt_input_offset(u->in) - (block.len - len);
			break;
		}
	}
	*p = block.p;
	return (la_ssize_t)block.len;
}

int
pt_unpacker_check_all_used(struct pt_unpacker *u, struct pt_error *e)
{
	const uint64_t used =
	    u->start + (uint64_t)archive_filter_bytes(u->reader, -1);
	const void *rest;

	if (archive_filter_code(u->reader, 0) == ARCHIVE_FILTER_NONE)
		return 0;
	while (u->data_end <= used && supply(u->reader, u, &rest) > 0)
		;
	if (u->data_end > used && !u->broken) {
		u->broken = true;
		pt_fail_at_byte(&u->breakage, u->in, used,
		    "damaged or cut short: what follows is not a whole %s stream",
		    archive_filter_name(
			u->reader, archive_filter_count(u->reader) - 2));
	}
	return u->broken ? pt_unpacker_break(u, u->in->name, e) : 0;
}

static la_int64_t
seek(struct archive *reader, void *context, la_int64_t offset, int whence)
{
	struct pt_unpacker *u = context;

	(void)reader;
	u->sought = pt_input_seek(u->in, offset, whence);
	return u->sought == -1 ? ARCHIVE_FATAL : u->sought;
}

/*
 * A zip is read by its directory, which is at the end. Read in one pass, a
 * member whose header is damaged would go by unnoticed.
 */
static int
allow_seeking(struct pt_unpacker *u, struct pt_error *e)
{
	if (u->in->fd == -1 &&
	    (u->in = u->copy = pt_input_copy(u->in, e)) == NULL)
		return -1;
	if (archive_read_support_format_zip_seekable(u->reader) != ARCHIVE_OK)
		return pt_nomem(e);
	archive_read_set_seek_callback(u->reader, seek);
	return 0;
}

int
pt_unpacker_open(struct pt_unpacker *u, struct pt_input *in, struct pt_error *e)
{
	u->in = in;
	u->start = pt_input_offset(in);
	if ((u->reader = new_reader()) == NULL)
		return pt_nomem(e);
	if (pt_str_starts(pt_input_peek(u->in, 4), "PK\3\4") &&
	    allow_seeking(u, e) == -1)
		return -1;
	/*
	 * Go past a tar's end mark: another tar may follow it, and the checksum
	 * of any compression does.
	 */
	if (archive_read_set_format_option(u->reader, "tar",
		"read_concatenated_archives", "1") != ARCHIVE_OK)
		return pt_nomem(e);
	if (archive_read_open(u->reader, u, NULL, supply, NULL) < ARCHIVE_WARN)
		return pt_unpacker_break(u, u->in->name, e);
	return 0;
}

/* libarchive takes a tar that is cut between two members for a whole one. */
static int
check_end(struct pt_unpacker *u, struct pt_error *e)
{
	int64_t end = archive_filter_bytes(u->reader, 0);

	if (!pt_unpacker_is_kind(u, ARCHIVE_FORMAT_TAR) || u->resyncing ||
	    end > archive_read_header_position(u->reader))
		return 0;
	u->broken = true;
	pt_fail_at_byte(&u->breakage, u->in,
	    archive_filter_bytes(u->reader, -1),
	    "cut short: the tar has no end mark");
	return pt_unpacker_break(u, u->in->name, e);
}

/* Of zips that are joined, libarchive would read only the last. */
static int
check_start(struct pt_unpacker *u, struct pt_error *e)
{
	if (u->sought <= 0)
		return 0;
	u->broken = true;
	pt_fail_at_byte(&u->breakage, u->in, u->sought,
	    "the zip's directory lists nothing before this; zips cannot be joined with cat");
	return pt_unpacker_break(u, u->in->name, e);
}

int
pt_unpacker_next(
    struct pt_unpacker *u, struct archive_entry **entry, struct pt_error *e)
{
	const bool is_first = !u->started;
	int status;

	if (u->broken)
		return pt_unpacker_break(u, u->in->name, e);
	if (!is_first && pt_unpacker_is_bare(u))
		return 0;
	u->started = true;
	do
		status = archive_read_next_header(u->reader, entry);
	while (status == ARCHIVE_RETRY && u->resyncing);
	if (status < ARCHIVE_WARN || u->broken)
		return pt_unpacker_break(u, u->in->name, e);
	if (is_first && check_start(u, e) == -1)
		return -1;
	if (status == ARCHIVE_EOF && pt_unpacker_check_all_used(u, e) == -1)
		return -1;
	if (status == ARCHIVE_EOF)
		return pt_unpacker_is_bare(u) ? 1 : check_end(u, e);
	/* A warning is about a name's encoding or the like. */
	u->resyncing = status == ARCHIVE_RETRY;
	return u->resyncing ? pt_unpacker_fail(u, u->in->name, e) : 1;
}

void
pt_unpacker_close(struct pt_unpacker *u)
{
	archive_read_free(u->reader);
	pt_input_close(u->copy);
}
