/* The table of strings, and the tables that name some of them by handle. */
#include "codec/thread.h"
#include "format/tracy/reader.h"

/* The bits of a reference's last byte. */
#define REF_IS_POSITION 1
#define REF_IS_SET 2

/* A string starts where the one before it ends. Entry 0 is all zeros. */
struct entry {
	uint64_t handle, end;
};

static void
read_table(struct pt_tracy *t)
{
	struct pt_tracy_strings *s = &t->strings;
	uint64_t left = pt_cursor_u64(&t->c, "the number of strings");
	struct entry entry = {0};

	if (left >= UINT32_MAX)
		pt_cursor_fail(&t->c, 8,
		    "damaged: there cannot be %" PRIu64 " strings", left);
	pt_tracy_spool_append(t, &s->entries, &entry, sizeof(entry));
	while (pt_tracy_next(t, &left)) {
		struct pt_str text;

		entry.handle = pt_cursor_u64(&t->c, "a string's handle");
		text = pt_tracy_text(t, "a string");
		entry.end += text.len;
		pt_tracy_spool_append(t, &s->bytes, text.p, text.len);
		pt_tracy_spool_append(t, &s->entries, &entry, sizeof(entry));
		s->count++;
	}
}

/* Items are a key, a gap and a handle. Map each key to an id of its handle. */
static void
read_handles(
    struct pt_tracy *t, struct pt_map *map, size_t gap, const char *what)
{
	struct pt_map *ids = &t->strings.by_handle;
	uint64_t left = pt_cursor_u64(&t->c, what);

	while (pt_tracy_next(t, &left)) {
		const uint64_t key = pt_cursor_u64(&t->c, what);
		uint64_t handle;
		uint32_t id;

		pt_tracy_skip(t, gap, what);
		handle = pt_cursor_u64(&t->c, what);
		if ((id = pt_map_get(ids, handle)) == 0) {
			id = (uint32_t)ids->count + 1;
			pt_tracy_map_put(t, ids, handle, id);
		}
		pt_tracy_map_put(t, map, key, id);
	}
}

static void
resolve_handles(struct pt_tracy *t)
{
	struct pt_tracy_strings *s = &t->strings;
	struct entry entries[256];

	for (uint64_t first = 1; first <= s->count;
	     first += PT_COUNT(entries)) {
		const size_t count =
		    PT_MIN(PT_COUNT(entries), s->count + 1 - first);

		if (!pt_tracy_spool_read(t, &s->entries,
			first * sizeof(*entries), entries,
			count * sizeof(*entries)))
			return;
		for (size_t i = 0; i < count; i++) {
			const uint32_t id =
			    pt_map_get(&s->by_handle, entries[i].handle);

			if (id != 0)
				pt_tracy_ids_set(
				    t, &s->numbers, id, (uint32_t)(first + i));
		}
	}
}

void
pt_tracy_read_strings(struct pt_tracy *t)
{
	struct pt_tracy_strings *s = &t->strings;

	read_table(t);
	read_handles(t, &s->by_key, 0, "the static strings");
	read_handles(t, &s->by_tid, 0, "the names of threads");
	read_handles(t, &s->by_system_tid, 8, "the system's names of threads");
	resolve_handles(t);
	pt_tracy_skip_list(t, 8, "the ids of threads");
	pt_tracy_skip_list(t, 8, "the ids of other programs' threads");
}

static uint32_t
look_up(const struct pt_tracy *t, const struct pt_map *map, uint64_t key)
{
	return pt_ids_get(&t->strings.numbers, pt_map_get(map, key));
}

uint32_t
pt_tracy_static_string(const struct pt_tracy *t, uint64_t key)
{
	return look_up(t, &t->strings.by_key, key);
}

static uint32_t
number_at(struct pt_tracy *t, uint64_t position, size_t back, const char *what)
{
	if (position < t->strings.count)
		return (uint32_t)position + 1;
	pt_cursor_fail(&t->c, back,
	    "damaged: %s is string %" PRIu64 ", but there are %" PRIu32, what,
	    position, t->strings.count);
	return 0;
}

uint32_t
pt_tracy_string_ref(struct pt_tracy *t, const char *what)
{
	const uint64_t value = pt_cursor_u64(&t->c, what);
	const uint8_t flags = pt_cursor_u8(&t->c, what);

	if (!(flags & REF_IS_SET))
		return 0;
	return flags & REF_IS_POSITION ? number_at(t, value, 9, what) :
					 pt_tracy_static_string(t, value);
}

uint32_t
pt_tracy_string_index(struct pt_tracy *t, const char *what)
{
	const uint64_t value = pt_cursor_uint(&t->c, 3, what);

	return value == 0 ? 0 : number_at(t, value - 1, 3, what);
}

struct pt_str
pt_tracy_string(struct pt_tracy *t, uint32_t number)
{
	struct pt_tracy_strings *s = &t->strings;
	struct entry entries[2];
	size_t len;
	char *room;

	if (number == 0 ||
	    !pt_tracy_spool_read(t, &s->entries,
		(number - 1) * sizeof(*entries), entries, sizeof(entries)))
		return PT_STR("");
	len = entries[1].end - entries[0].end;
	if ((room = pt_buf_reserve(&s->text, len + 1)) == NULL) {
		pt_tracy_ok(t, pt_nomem(t->e));
		return PT_STR("");
	}
	pt_tracy_spool_read(t, &s->bytes, entries[0].end, room, len);
	return pt_str(room, len);
}

/* Tracy calls a thread that has no name by its id, or by one of these. */
static bool
is_name(struct pt_str text, uint64_t tid)
{
	char digits[PT_NUMBER_MAX];

	return text.len > 0 && !pt_str_equal(text, pt_id_text(digits, tid)) &&
	    !pt_str_is(text, "???") && !pt_str_is(text, "ntdll.dll");
}

struct pt_str
pt_tracy_thread_name(struct pt_tracy *t, uint64_t tid)
{
	const struct pt_tracy_strings *s = &t->strings;
	struct pt_str name = pt_tracy_string(t, look_up(t, &s->by_tid, tid));

	if (!is_name(name, tid))
		name = pt_tracy_string(t, look_up(t, &s->by_system_tid, tid));
	return is_name(name, tid) ? name : PT_STR("");
}

void
pt_tracy_strings_free(struct pt_tracy_strings *s)
{
	pt_spool_free(&s->entries);
	pt_spool_free(&s->bytes);
	pt_map_free(&s->by_handle);
	pt_map_free(&s->by_key);
	pt_map_free(&s->by_tid);
	pt_map_free(&s->by_system_tid);
	pt_ids_free(&s->numbers);
	pt_buf_free(&s->text);
}
