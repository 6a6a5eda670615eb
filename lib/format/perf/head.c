#include "codec/lines.h"
#include "format/perf/syntax.h"

/* perf's least widths of these columns, with the blank before each. */
#define IDS_WIDTH 6
#define PERIOD_WIDTH 11

#define SIDE_BAND "PERF_RECORD_"

/* The last word of some text, and what is left without it. */
struct word {
	struct pt_str text, before;
	size_t width; /* with its blanks; the start of the line counts as one */
};

static struct word
last_word(struct pt_str s)
{
	struct word w = {.before = s};

	w.text = pt_take_last_word(&w.before);
	w.width = s.len - w.before.len + (w.before.len == 0);
	return w;
}

static bool
is_number(struct pt_str s)
{
	return s.len > 0 && pt_count_digits(s) == s.len;
}

static bool
is_id(struct pt_str s)
{
	return is_number(s) || pt_str_is(s, "-1");
}

/* TID or PID/TID. */
static bool
parse_ids(struct pt_str s, struct pt_str *pid, struct pt_str *tid)
{
	size_t n = pt_str_starts(s, "-1") ? 2 : pt_count_digits(s);
	bool both = n > 0 && n < s.len && s.p[n] == '/';

	if (!is_id(both ? pt_str_from(s, n + 1) : s))
		return false;
	*pid = pt_str(s.p, both ? n : 0);
	*tid = both ? pt_str_from(s, n + 1) : s;
	return true;
}

static bool
is_ids(struct pt_str s)
{
	struct pt_str pid, tid;

	return parse_ids(s, &pid, &tid);
}

static bool
is_cpu(struct pt_str s)
{
	return s.len >= 3 && s.p[0] == '[' && s.p[s.len - 1] == ']' &&
	    (is_number(pt_str(s.p + 1, s.len - 2)) || pt_str_is(s, "[-01]"));
}

/* The number of digits after the point in SECONDS.FRACTION, or 0. */
static size_t
time_places(struct pt_str s)
{
	size_t n = pt_count_digits(s);

	if (n == 0 || n == s.len || s.p[n] != '.' ||
	    !is_number(pt_str_from(s, n + 1)))
		return 0;
	return s.len - n - 1;
}

bool
pt_perf_parse_time(struct pt_str s, int64_t *nanoseconds)
{
	size_t at = pt_count_digits(s);
	uint64_t seconds, fraction = 0;

	if (!pt_parse_uint(pt_str(s.p, at), &seconds) ||
	    seconds >= INT64_MAX / 1000000000)
		return false;
	for (int place = 0; place < 9; place++)
		fraction = fraction * 10 +
		    (++at < s.len ? (unsigned)(s.p[at] - '0') : 0);
	*nanoseconds = (int64_t)(seconds * 1000000000 + fraction);
	return true;
}

/* The text without the columns of -F +tod and +misc, which precede the time. */
static struct pt_str
drop_extras(struct pt_str s)
{
	struct word w;

	if (pt_str_ends(s, "]"))
		return s;
	w = last_word(s);
	if (w.text.len > 8 && w.text.p[2] == ':' && w.text.p[5] == ':') {
		s = last_word(w.before).before;
		w = last_word(s);
	}
	for (size_t i = 0; i < w.text.len; i++)
		if (w.text.p[i] < 'A' ||
		    strchr("KUHGgMESp", w.text.p[i]) == NULL)
			return s;
	w.text = last_word(w.before).text;
	return is_cpu(w.text) || is_ids(w.text) ? w.before : s;
}

/* The command, the ids and the cpu, which are all of the text. */
static void
parse_thread(struct pt_str s, const struct pt_perf_layout *layout,
    struct pt_perf_head *h)
{
	struct word w = last_word(s);

	if (is_cpu(w.text)) {
		h->cpu = pt_str(w.text.p + 1, w.text.len - 2);
		s = w.before;
		w = last_word(s);
	}
	h->command = h->thread = pt_trim_start(s);
	if (!layout->no_ids && parse_ids(w.text, &h->pid, &h->tid)) {
		h->command = pt_trim_start(w.before);
		h->padded_ids = w.width >= IDS_WIDTH || h->pid.len > 0;
		h->shape |= PT_PERF_IDS;
	}
}

/* The same and a period, with no time between to tell it from a tid. */
static void
parse_untimed(struct pt_str s, const struct pt_perf_layout *layout,
    struct pt_perf_head *h)
{
	struct word w = last_word(s), earlier = last_word(w.before);
	bool is_period = w.width >= PERIOD_WIDTH || is_cpu(earlier.text);

	if (!is_period && is_number(earlier.text))
		/* In "Worker 2 22792" only the second is as wide as a tid. */
		is_period = !layout->lone_number &&
		    !(earlier.width <= 3 && w.width >= IDS_WIDTH);
	else if (!is_period)
		is_period = is_ids(earlier.text);
	if (is_period && is_number(w.text)) {
		h->period = w.text;
		s = w.before;
	}
	parse_thread(drop_extras(s), layout, h);
}

static bool
is_event(struct pt_str word)
{
	return word.len > 1 && word.p[word.len - 1] == ':' &&
	    word.p[word.len - 2] != ':' && pt_count_digits(word) < word.len - 1;
}

/* Take the period and the event off the rest, which follows the time. */
static void
parse_event(struct pt_perf_head *h)
{
	struct pt_str after = h->rest, word = pt_take_first_word(&after);

	if (is_number(word) &&
	    pt_perf_find_address(pt_str(h->rest.p, h->rest.len - after.len)) ==
		NULL) {
		h->period = word;
		h->rest = after;
		word = pt_take_first_word(&after);
	}
	h->side_band = pt_str_starts(word, SIDE_BAND);
	if (is_event(word)) {
		h->event = pt_str(word.p, word.len - 1);
		h->rest = after;
		h->shape |= PT_PERF_EVENT;
	}
}

/*
 * Move on to the next word of the line that ends in a colon. The text before
 * it is left in w, and that after it in *rest.
 */
static bool
next_colon(struct pt_str line, struct pt_str *rest, struct word *w)
{
	const char *colon;

	while ((colon = memchr(rest->p, ':', rest->len)) != NULL) {
		*rest = pt_str_from(*rest, (size_t)(colon + 1 - rest->p));
		if (rest->len == 0 || pt_is_blank(rest->p[0])) {
			*w = last_word(pt_str(line.p, line.len - rest->len));
			return true;
		}
	}
	return false;
}

static bool
parse_from_time(struct pt_str line, const struct pt_perf_layout *layout,
    struct pt_perf_head *h)
{
	struct pt_str rest = line;
	struct word w;

	while (next_colon(line, &rest, &w)) {
		struct pt_str time = pt_str(w.text.p, w.text.len - 1);
		size_t places = time_places(time);

		if (places == 0)
			continue;
		*h = (struct pt_perf_head){
		    .time = time, .rest = rest, .shape = PT_PERF_TIME};
		parse_thread(drop_extras(w.before), layout, h);
		if ((h->shape & PT_PERF_IDS) || places == 6 || places == 9) {
			parse_event(h);
			return true;
		}
		/* It is part of a command name, and those are short. */
		if (w.before.len > PT_PERF_COMMAND_MAX)
			break;
	}
	return false;
}

/* The event is the first such word after a number, else the first. */
static bool
parse_from_event(struct pt_str line, const struct pt_perf_layout *layout,
    struct pt_perf_head *h)
{
	struct pt_str rest = line;
	struct word w, event = {0};

	while (next_colon(line, &rest, &w)) {
		struct pt_str before = last_word(w.before).text;
		bool follows_number = is_ids(before) || is_cpu(before);

		if (!is_event(w.text) ||
		    (event.text.len > 0 && !follows_number))
			continue;
		event = w;
		h->rest = rest;
		if (follows_number || w.before.len > PT_PERF_COMMAND_MAX)
			break;
	}
	if (event.text.len == 0)
		return false;
	h->event = pt_str(event.text.p, event.text.len - 1);
	h->shape = PT_PERF_EVENT;
	parse_untimed(event.before, layout, h);
	return true;
}

void
pt_perf_parse_head(struct pt_str line, const struct pt_perf_layout *layout,
    struct pt_perf_head *h)
{
	const char *address, *side_band;
	struct pt_str columns = line;

	if (parse_from_time(line, layout, h))
		return;
	*h = (struct pt_perf_head){.rest = pt_str_from(line, line.len)};
	if ((address = pt_perf_find_address(line)) != NULL)
		columns.len = (size_t)(address - line.p);
	side_band = pt_str_find(columns, PT_STR(SIDE_BAND));
	h->side_band = side_band != NULL &&
	    (side_band == line.p || pt_is_blank(side_band[-1]));
	if (!parse_from_event(columns, layout, h))
		parse_untimed(columns, layout, h);
	else
		columns.len -= h->rest.len;
	h->rest = pt_str_from(line, columns.len);
}

bool
pt_perf_head_is_sure(const struct pt_perf_head *h)
{
	if (!(h->shape & PT_PERF_IDS))
		return false;
	if (h->shape & PT_PERF_TIME)
		return true;
	/* Prose may look like an event too, but goes on after it. */
	return (h->shape & PT_PERF_EVENT) && h->command.len > 0 &&
	    h->padded_ids && (h->rest.len == 0 || h->cpu.len > 0);
}
