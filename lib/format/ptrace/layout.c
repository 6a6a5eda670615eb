#include "format/ptrace/layout.h"

/* The version, the length and the place of the samples. */
#define SIGN_SIZE (PT_PTRACE_EXTENTS + PT_PTRACE_EXTENT_SIZE)

static size_t
place_of(size_t table)
{
	return PT_PTRACE_EXTENTS + table * PT_PTRACE_EXTENT_SIZE;
}

/* There is no magic number, but the samples start where the header ends. */
size_t
pt_ptrace_header_size(struct pt_str head)
{
	const size_t bare = place_of(PT_PTRACE_CODE);
	uint32_t version;
	uint64_t size;

	if (head.len < SIGN_SIZE)
		return 0;
	version = pt_load32(head.p);
	size = pt_load64(head.p + PT_PTRACE_EXTENTS + PT_PTRACE_EXTENT_OFFSET);
	if (version == 1)
		return size == bare || size == bare + PT_PTRACE_SESSION_SIZE ?
		    size :
		    0;
	return version == 2 && size == PT_PTRACE_HEADER_SIZE ? size : 0;
}

/* Early writers counted one module too many, and the first had smaller ones. */
static void
correct_modules(struct pt_ptrace_extent *modules, const uint8_t *header)
{
	const uint8_t *offset =
	    header + place_of(PT_PTRACE_MODULES) + PT_PTRACE_EXTENT_OFFSET;
	const uint64_t bytes =
	    pt_load64(offset + PT_PTRACE_EXTENT_SIZE) - pt_load64(offset);
	const uint64_t fewer = (uint64_t)modules->count - 1;

	if (modules->count == 0)
		return;
	if (bytes == fewer * PT_PTRACE_OLD_MODULE_SIZE)
		modules->size = PT_PTRACE_OLD_MODULE_SIZE;
	if (bytes == fewer * modules->size)
		modules->count--;
}

static int
find_table(const struct pt_input *in, struct pt_ptrace_layout *layout,
    enum pt_ptrace_table table, struct pt_error *e)
{
	static const char *const names[] = {"samples", "frames", "functions",
	    "modules", "threads", "bytes of code"};
	const uint8_t *place = layout->bytes + place_of(table);
	const uint32_t length = pt_load32(layout->bytes + PT_PTRACE_LENGTH);
	const uint64_t offset = pt_load64(place + PT_PTRACE_EXTENT_OFFSET);
	struct pt_ptrace_extent *t = &layout->tables[table];

	t->count = pt_load32(place);
	t->size = pt_ptrace_record_size(table);
	if (table == PT_PTRACE_MODULES && layout->version == 1)
		correct_modules(t, layout->bytes);
	if (t->count == 0)
		return 0;
	if (offset > length || t->count > (length - offset) / t->size)
		return pt_fail_at_byte(e, in, place_of(table),
		    "%" PRId32 " %s from byte %" PRId64
		    " do not fit in a trace of %" PRIu32 " bytes",
		    (int32_t)t->count, names[table], (int64_t)offset, length);
	t->at = layout->bytes + offset;
	return 0;
}

int
pt_ptrace_load(
    struct pt_decoder *d, struct pt_ptrace_layout *layout, struct pt_error *e)
{
	struct pt_input *in = d->in;
	size_t header, length;
	unsigned ntables;

	if (pt_input_take(in, SIGN_SIZE, "the header", e) == NULL)
		return -1;
	in->p -= SIGN_SIZE;
	*layout = (struct pt_ptrace_layout){.version = pt_load32(in->p)};
	length = pt_load32(in->p + PT_PTRACE_LENGTH);
	if ((header = pt_ptrace_header_size(pt_str(in->p, SIGN_SIZE))) == 0)
		return pt_fail_at_byte(e, in, 0,
		    "not the header of a Unity ASM Explorer trace of version 1 or 2");
	if (length < header || length > INT32_MAX)
		return pt_fail_at_byte(e, in, PT_PTRACE_LENGTH,
		    "the trace's length, %" PRId32
		    ", is less than its header's",
		    (int32_t)length);
	pt_section_charge(d->section, length);
	if (pt_decoder_check(d, e) == -1 ||
	    (layout->bytes = pt_input_take(in, length, "the trace", e)) == NULL)
		return -1;
	ntables = layout->version == 1 ? PT_PTRACE_CODE : PT_PTRACE_TABLES;
	if (header > place_of(ntables))
		layout->session = layout->bytes + place_of(ntables);
	for (unsigned table = 0; table < ntables; table++)
		if (find_table(in, layout, table, e) == -1)
			return -1;
	return 0;
}
