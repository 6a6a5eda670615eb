#include "format/perfdata/layout.h"

#include <errno.h>
#include <unistd.h>

#include "io/rewind.h"

#define PIPE_HEADER 16
#define FILE_HEADER 104
#define OLD_FILE_HEADER 72 /* which has no features */
#define ATTR_MIN 64
#define SECTION_BYTES 16
#define FEATURES 256

struct extent {
	uint64_t offset, size;
};

struct layout {
	struct pt_perfdata_header *h;
	struct pt_input *in;
	uint64_t base; /* where this capture starts, if several were joined */
	struct pt_error *e;
};

static struct extent
take_extent(struct pt_cursor *c)
{
	const uint64_t offset = pt_cursor_u64(c, "the header");

	return (struct extent){offset, pt_cursor_u64(c, "the header")};
}

static int
check_extent(struct layout *l, struct extent part, const char *what)
{
	const uint64_t size = l->in->size - l->base;

	if (part.size == 0)
		return 0;
	if (part.offset > size || part.size > size - part.offset)
		return pt_fail_at_byte(l->e, l->in, l->in->size,
		    "cut short: %s should have %" PRIu64
		    " bytes from byte %" PRIu64,
		    what, part.size, part.offset);
	l->h->end = PT_MAX(l->h->end, l->base + part.offset + part.size);
	return 0;
}

/* Point the cursor at the part, whose bytes are then in the buffer. */
static int
load(struct layout *l, struct extent part, const char *what,
    struct pt_buf *bytes, struct pt_cursor *c)
{
	const uint64_t offset = l->base + part.offset;
	char *room;

	if (check_extent(l, part, what) == -1)
		return -1;
	if (!pt_section_charge(l->h->d->section, part.size))
		return pt_decoder_check(l->h->d, l->e), -1;
	if ((room = pt_buf_reserve(bytes, part.size + 1)) == NULL)
		return pt_nomem(l->e);
	*c = pt_cursor_of_bytes(
	    pt_str(room, part.size), l->in->name, offset, l->e);
	c->big_endian = l->h->big_endian;
	return pt_input_reread(l->in, offset, room, part.size, l->e);
}

static int
read_events(struct layout *l, struct extent part, uint64_t entry_size)
{
	struct pt_buf entries = {0}, id_bytes = {0};
	struct pt_cursor c, ids;
	int status;

	if (entry_size < ATTR_MIN + SECTION_BYTES || part.size < entry_size)
		return pt_fail_at_byte(l->e, l->in, l->base + 16,
		    "damaged: the header describes no event");
	status = load(l, part, "the list of events", &entries, &c);
	while (status == 0 && pt_cursor_left(&c) >= entry_size) {
		struct pt_cursor attr =
		    pt_cursor_part(&c, entry_size - SECTION_BYTES, "an event");

		if (pt_perfdata_add_event(l->h, &attr) == -1 ||
		    load(l, take_extent(&c), "an event's list of ids",
			&id_bytes, &ids) == -1 ||
		    pt_perfdata_add_ids(l->h, &ids) == -1)
			status = -1;
	}
	pt_buf_free(&entries);
	pt_buf_free(&id_bytes);
	return status;
}

static int
read_features(struct layout *l, struct extent data, const uint64_t *bits)
{
	struct extent list = {data.offset + data.size, 0};
	struct pt_buf list_bytes = {0}, bytes = {0};
	struct pt_cursor c, feature;
	int status;

	for (size_t i = 0; i < FEATURES / 64; i++)
		list.size +=
		    SECTION_BYTES * (uint64_t)__builtin_popcountll(bits[i]);
	status = load(l, list, "the list of features", &list_bytes, &c);
	for (unsigned i = 0; i < FEATURES && status == 0; i++) {
		if (!(bits[i / 64] >> i % 64 & 1))
			continue;
		if (!pt_perfdata_needs_feature(i))
			status = check_extent(l, take_extent(&c), "a feature");
		else if ((status = load(l, take_extent(&c), "a feature", &bytes,
			      &feature)) == 0)
			status = pt_perfdata_read_feature(l->h, i, &feature);
	}
	pt_buf_free(&list_bytes);
	pt_buf_free(&bytes);
	return status;
}

/* Find the end of the records, and read the features that follow them. */
static int
read_tail(struct layout *l, struct extent data, const uint64_t *bits)
{
	if (data.size == 0)
		return pt_fail_at_byte(l->e, l->in, l->base + 48,
		    "the recording is unfinished: perf was killed or is still running%s",
		    l->h->d->opts->keep_going ?
			"" :
			"; --keep-going reads the samples that it wrote");
	if (check_extent(l, data, "the records") == -1)
		return -1;
	l->h->data_end = l->base + data.offset + data.size;
	return read_features(l, data, bits);
}

static int
read_file_header(struct layout *l, struct pt_cursor *c, uint64_t size)
{
	const uint64_t entry_size = pt_cursor_u64(c, "the header");
	const struct extent events = take_extent(c), data = take_extent(c);
	uint64_t bits[FEATURES / 64] = {0};

	take_extent(c);
	for (size_t i = 0; size == FILE_HEADER && i < PT_COUNT(bits); i++)
		bits[i] = pt_cursor_u64(c, "the header");
	if (c->failed || read_events(l, events, entry_size) == -1)
		return -1;
	if (data.offset < size)
		return pt_fail_at_byte(l->e, l->in, l->base + 40,
		    "damaged: the records start inside the header");
	if (read_tail(l, data, bits) == -1) {
		if (l->e->fatal || !l->h->d->opts->keep_going ||
		    data.offset > l->in->size)
			return -1;
		l->h->incomplete = true;
		l->h->why_incomplete = *l->e;
	}
	if (pt_input_seek(l->in, (off_t)(l->base + data.offset), SEEK_SET) ==
	    -1)
		return pt_fail(l->e, "%s: %s", l->in->name, strerror(errno));
	return 0;
}

int
pt_perfdata_read_layout(struct pt_perfdata_header *h, struct pt_error *e)
{
	struct layout l = {h, h->d->in, pt_input_offset(h->d->in), e};
	struct pt_cursor c = pt_cursor_of_input(l.in, e);
	const struct pt_str magic = pt_cursor_bytes(&c, 8, "the magic number");
	uint64_t size;

	h->data_end = UINT64_MAX;
	c.big_endian = h->big_endian =
	    pt_str_is(magic, PT_PERFDATA_MAGIC_SWAPPED);
	if (!h->big_endian && !pt_str_is(magic, PT_PERFDATA_MAGIC))
		return pt_cursor_fail(&c, magic.len, "not a perf.data file");
	size = pt_cursor_u64(&c, "the size of the header");
	if ((h->is_pipe = size == PIPE_HEADER))
		return 0;
	if (size != FILE_HEADER && size != OLD_FILE_HEADER)
		return pt_cursor_fail(&c, 8,
		    "damaged: the header's size is %" PRIu64 ", not 16 or 104",
		    size);
	return read_file_header(&l, &c, size);
}
