/* The kinds of field that many tables have, and checked storage for them. */
#include "base/limits.h"
#include "format/tracy/reader.h"
#include "model/budget.h"

void
pt_tracy_skip(struct pt_tracy *t, uint64_t bytes, const char *what)
{
	struct pt_input *in = t->c.in;

	while (!t->c.failed && bytes > pt_input_left(in)) {
		bytes -= pt_input_left(in);
		in->p = in->end;
		if (pt_tracy_ok(t, pt_input_fill(in, 1, t->e)) &&
		    pt_input_left(in) == 0)
			pt_cursor_fail(&t->c, 0, "cut short in %s", what);
	}
	if (!t->c.failed)
		in->p += bytes;
}

uint64_t
pt_tracy_skip_list(struct pt_tracy *t, size_t size, const char *what)
{
	const uint64_t count = pt_cursor_u64(&t->c, what);
	uint64_t bytes;

	if (__builtin_mul_overflow(count, size, &bytes))
		pt_cursor_fail(&t->c, 8,
		    "damaged: %s cannot have %" PRIu64 " items", what, count);
	pt_tracy_skip(t, bytes, what);
	return count;
}

struct pt_str
pt_tracy_text(struct pt_tracy *t, const char *what)
{
	const uint64_t len = pt_cursor_u64(&t->c, what);

	if (len > PT_MAX_NAME)
		pt_cursor_fail(&t->c, 8,
		    "damaged: %s is longer than the limit of %zu MiB", what,
		    PT_MAX_NAME >> 20);
	return pt_cursor_bytes(&t->c, len, what);
}

int64_t
pt_tracy_time(struct pt_tracy *t, int64_t previous, const char *what)
{
	const int64_t time =
	    (int64_t)((uint64_t)previous + pt_cursor_u64(&t->c, what));

	if (time >= -PT_TRACY_MAX_TIME && time <= PT_TRACY_MAX_TIME)
		return time;
	pt_cursor_fail(&t->c, 8, "damaged: %s is out of range", what);
	return 0;
}

static bool
charge(struct pt_tracy *t, int status, size_t bytes)
{
	if (status == -1)
		return pt_tracy_ok(t, pt_nomem(t->e));
	pt_section_charge(t->d->section, bytes);
	return pt_tracy_ok(t, pt_decoder_check(t->d, t->e));
}

bool
pt_tracy_map_put(
    struct pt_tracy *t, struct pt_map *map, uint64_t key, uint32_t id)
{
	return !t->c.failed &&
	    charge(t, pt_map_put(map, key, id), PT_HASH_ENTRY_BYTES);
}

bool
pt_tracy_ids_set(
    struct pt_tracy *t, struct pt_ids *ids, uint32_t id, uint32_t value)
{
	const size_t before = ids->cap;
	int status;

	if (t->c.failed)
		return false;
	status = pt_ids_set(ids, id, value);
	return charge(t, status, (ids->cap - before) * sizeof(*ids->at));
}

bool
pt_tracy_spool_read(struct pt_tracy *t, struct pt_spool *spool, uint64_t offset,
    void *p, size_t len)
{
	pt_spool_read(spool, offset, p, len);
	return !t->c.failed && pt_tracy_ok(t, pt_spool_check(spool, t->e));
}

bool
pt_tracy_spool_append(
    struct pt_tracy *t, struct pt_spool *spool, const void *p, size_t len)
{
	if (t->c.failed)
		return false;
	pt_spool_append(spool, p, len);
	return pt_tracy_ok(t, pt_spool_check(spool, t->e));
}
