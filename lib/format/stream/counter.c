#include "format/stream/counter.h"

#include "format/stream/marks.h"

/* No number of this many digits overflows. */
#define MAX_DIGITS 18
#define ONES UINT64_C(0x0101010101010101)

static inline bool
is_plain(char c)
{
	return c >= ' ' && c <= '~' && c != '\\';
}

/* The high bit of the first byte that is not plain, and perhaps of later ones.
 */
static inline uint64_t
find_stops(uint64_t word)
{
	return (word | (word - ONES * ' ') | (word + ONES) |
		   ((word ^ ONES * '\\') - ONES)) &
	    ONES * 0x80;
}

/*
 * The text at *p, up to the first byte that is not plain. It is read a word at
 * a time, for which the input has padding.
 */
static inline struct pt_str
take_text(const char **p)
{
	const char *const start = *p;
	uint64_t stops;

	while ((stops = find_stops(pt_load64(*p))) == 0)
		*p += 8;
	*p += __builtin_ctzll(stops) / 8;
	return pt_str(start, (size_t)(*p - start));
}

/* Take one or more digits and the tab after them. */
static inline bool
take_number(const char **p, uint64_t *n)
{
	const char *const start = *p;

	for (*n = 0; **p >= '0' && **p <= '9'; ++*p)
		*n = *n * 10 + (uint64_t)(**p - '0');
	return *p > start && *p - start <= MAX_DIGITS && *(*p)++ == '\t';
}

/* The same for a time, which most often has more than eight. */
static inline bool
take_time(const char **p, uint64_t *n)
{
	const char *const start = *p;
	const uint64_t ends = pt_bytes_beyond(pt_load64(start + 8), '0', 10);
	size_t digits;

	if (pt_bytes_beyond(pt_load64(start), '0', 10) != 0 || ends == 0)
		return take_number(p, n);
	digits = 8 + (size_t)__builtin_ctzll(ends);
	*n = pt_many_digits_value(start + digits, digits);
	*p += digits + 1;
	return start[digits] == '\t';
}

static inline bool
take_id(const char **p, const struct pt_stream_ids *ids, uint32_t *row)
{
	uint64_t id;

	return take_number(p, &id) && pt_stream_look_up(ids, id, row);
}

/* Whether the field is KEY=VALUE, and not a numeric label. */
static inline bool
is_text_attr(struct pt_str field)
{
	size_t i = 0;

	while (i < field.len && field.p[i] != '=' && field.p[i] != '#')
		i++;
	return i < field.len && field.p[i] == '=';
}

size_t
pt_stream_scan_counter(
    const char *line, const struct pt_stream_tables *t, struct pt_event *event)
{
	const char *p = line + 2, *attrs;
	uint64_t time;

	if (!take_id(&p, &t->nodes, &event->node) ||
	    !take_id(&p, &t->threads, &event->thread) || !take_time(&p, &time))
		return 0;
	event->kind = PT_COUNTER;
	event->time = (int64_t)time;
	event->duration = PT_NO_TIME;
	event->type = take_text(&p);
	if (*p++ != '\t')
		return 0;
	event->text = take_text(&p);
	attrs = p + (*p == '\t');
	while (*p == '\t') {
		p++;
		if (!is_text_attr(take_text(&p)))
			return 0;
	}
	event->attrs = pt_str(attrs, (size_t)(p - attrs));
	return *p == '\n' ? (size_t)(p + 1 - line) : 0;
}

/* Write a tab and the text, if that is plain. */
static inline bool
put_text(char **p, struct pt_str text)
{
	char *const to = *p + 1;
	size_t i = 0;

	**p = '\t';
	for (; i + 8 <= text.len && find_stops(pt_load64(text.p + i)) == 0;
	     i += 8)
		memcpy(to + i, text.p + i, 8);
	for (; i < text.len; i++)
		if (!is_plain(to[i] = text.p[i]))
			return false;
	*p = to + text.len;
	return true;
}

bool
pt_stream_print_counter(struct pt_output *out, const struct pt_event *event,
    uint32_t node, uint32_t thread)
{
	const size_t room = event->type.len + event->text.len +
	    event->attrs.len + (size_t)4 * PT_NUMBER_MAX;
	char *p;

	if (room > PT_OUTPUT_RESERVE_MAX || event->time == PT_NO_TIME)
		return false;
	p = pt_output_reserve(out, room);
	*p++ = 'C';
	*p++ = '\t';
	p = pt_put_uint(p, node);
	*p++ = '\t';
	p = pt_put_uint(p, thread);
	*p++ = '\t';
	p = pt_put_int(p, event->time);
	if (!put_text(&p, event->type) || !put_text(&p, event->text))
		return false;
	if (event->attrs.len > 0) {
		*p++ = '\t';
		p = mempcpy(p, event->attrs.p, event->attrs.len);
	}
	*p++ = '\n';
	out->p = p;
	return true;
}
