#include "analysis/counters.h"

#include <math.h>
#include <stdlib.h>

#include "base/real.h"
#include "model/loss.h"

/* NaN unless the text is a finite number. */
static long double
parse_number(struct pt_str text)
{
	uint64_t natural;
	int64_t integer;
	double real;

	if (pt_parse_uint(text, &natural))
		return (long double)natural;
	if (pt_parse_int(text, &integer))
		return (long double)integer;
	if (pt_str_is(text, "true") || pt_str_is(text, "false"))
		return *text.p == 't';
	if (!pt_parse_real(text, false, &real) || !isfinite(real))
		return NAN;
	return real;
}

static bool
is_text(const struct pt_event *event)
{
	return pt_str_starts(event->type, "text") ||
	    pt_str_starts(event->type, "char");
}

double
pt_counter_value(const struct pt_event *event)
{
	if (is_text(event) || pt_str_ends(event->type, "[]"))
		return NAN;
	return (double)parse_number(event->text);
}

/* Returns the value if it is a single number, else NaN. */
static long double
add_numbers(struct pt_counter *row, const struct pt_event *event)
{
	struct pt_str rest = event->text, element;
	long double v = NAN;

	if (is_text(event))
		return NAN;
	while (pt_str_split(&rest, ',', &element)) {
		if (isnan(v = parse_number(element)))
			continue;
		row->min = row->numbers == 0 ? v : PT_MIN(row->min, v);
		row->max = row->numbers == 0 ? v : PT_MAX(row->max, v);
		row->sum += v;
		row->numbers++;
	}
	if (pt_str_ends(event->type, "[]") ||
	    pt_str_starts(event->type, "bool"))
		return NAN;
	return v;
}

/* The index of the event's counter plus 1, or 0 if memory runs out. */
static uint32_t
look_up(struct pt_counters *c, const struct pt_section *s,
    const struct pt_event *event)
{
	const uint32_t thread_row =
	    pt_thread_table_add(&c->thread_table, s, event->thread);
	uint32_t thread, name, id;

	name = pt_thread_table_add_name(
	    &c->thread_table, pt_node_name(s, event->node));
	if (c->thread_table.failed)
		return 0;
	thread = c->thread_table.at[thread_row].name;
	if ((id = pt_map_get(&c->by_names, pt_pair(thread, name))) == 0) {
		id = (uint32_t)c->count + 1;
		if (PT_GROW(c->at, c->cap, id) == -1 ||
		    pt_map_put(&c->by_names, pt_pair(thread, name), id) == -1)
			return 0;
		c->at[c->count++] =
		    (struct pt_counter){.thread = thread, .name = name};
	}
	if (pt_map_put(&c->by_node, pt_pair(event->thread, event->node), id) ==
	    -1)
		return 0;
	return id;
}

static int
counters_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct pt_counters *c = (struct pt_counters *)sink;

	(void)s, (void)e;
	pt_map_free(&c->by_node);
	pt_thread_table_begin(&c->thread_table);
	return 0;
}

static int
counters_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct pt_counters *c = (struct pt_counters *)sink;
	struct pt_counter *row;
	long double number;
	size_t held;
	uint32_t id;

	if (event->kind != PT_COUNTER)
		return 0;
	id = pt_map_get(&c->by_node, pt_pair(event->thread, event->node));
	if (id == 0 && (id = look_up(c, s, event)) == 0)
		return pt_nomem(e);
	row = &c->at[id - 1];
	row->count++;
	number = add_numbers(row, event);
	if (row->last_section != c->thread_table.sections ||
	    event->time >= row->last_at) {
		row->last_section = c->thread_table.sections;
		row->last_at = event->time;
		row->last_number = number;
		row->type.len = row->last.len = 0;
		pt_buf_add(&row->type, event->type);
		pt_buf_add(&row->last, event->text);
	}
	if (row->type.failed || row->last.failed)
		return pt_nomem(e);
	held = c->thread_table.bytes + c->count * 2 * sizeof(*c->at);
	return pt_budget_charge(&c->budget, s, held - c->budget.used, e);
}

static int
counters_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct pt_counters *c = (struct pt_counters *)sink;

	(void)e;
	c->incomplete |= pt_section_is_incomplete(s);
	return 0;
}

static int
compare_counters(const void *left, const void *right, void *thread_table)
{
	const struct pt_counter *a = left, *b = right;
	int order = pt_thread_table_compare(thread_table, a->thread, b->thread);

	return order != 0 ?
	    order :
	    pt_thread_table_compare(thread_table, a->name, b->name);
}

static int
counters_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct pt_counters *c = (struct pt_counters *)sink;

	(void)e;
	if (c->count > 0)
		qsort_r(c->at, c->count, sizeof(*c->at), compare_counters,
		    &c->thread_table);
	return 0;
}

static void
counters_free(struct pt_sink *sink)
{
	struct pt_counters *c = (struct pt_counters *)sink;

	for (size_t i = 0; i < c->count; i++) {
		pt_buf_free(&c->at[i].type);
		pt_buf_free(&c->at[i].last);
	}
	free(c->at);
	pt_thread_table_free(&c->thread_table);
	pt_map_free(&c->by_names);
	pt_map_free(&c->by_node);
	free(c);
}

struct pt_counters *
pt_counters_new(struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = counters_begin,
	    .event = counters_event,
	    .end = counters_end,
	    .finish = counters_finish,
	    .free = counters_free};
	struct pt_counters *c = pt_sink_new(&ops, sizeof(*c), e);

	if (c != NULL)
		c->sink.ignores_labels = c->sink.ignores_order = true;
	return c;
}
