/* Properties of the filter, on random trees of spans and random options. */
#include "analysis/flat.h"
#include "model/nest.h"
#include "support/check.h"
#include "support/filter-model.h"
#include "support/pipe.h"
#include "transform/stage.h"

#define SEEDS rounds(200)

static struct model input, got, other, want;

static void
add_span(struct pt_buf *b, const struct model_span *r, int *nodes)
{
	for (const char *f = r->stack; *f != '\0'; f++) {
		pt_buf_printf(b, "N\t%d\t%d\t%d\n", *nodes + 1,
		    f == r->stack ? 0 : *nodes, *f - 'a' + 1);
		++*nodes;
	}
	pt_buf_printf(b, "S\t%d\t%d\t%d\t%d\t%d\t%d\t%d\n", *nodes,
	    r->thread - 'p' + 1, r->label - 'u' + 1, r->start,
	    r->end - r->start, r->wall, r->calls);
}

/* The model as a stream, with its threads mixed and its batches broken up. */
static struct pt_buf
stream_of(const struct model *m)
{
	struct pt_buf b = {0};
	int next[3] = {0}, nodes = 0;

	pt_buf_printf(&b,
	    "PT\t1\nV\twall\tns\nV\tcalls\tcount\nM\t1\tm\nM\t2\tn\nM\t3\to\n"
	    "T\t1\tp\nT\t2\tq\nT\t3\tr\nL\t1\tk=u\nL\t2\tk=v\n");
	for (const char *f = MODEL_FUNCTIONS; *f != '\0'; f++)
		pt_buf_printf(&b, "F\t%d\t%c\t%d\t%c\t\t\n", *f - 'a' + 1, *f,
		    model_module(*f) - 'm' + 1, model_file(*f));
	for (int left = m->count; left > 0;) {
		const int thread = (int)random_below(3);
		int *i = &next[thread];

		while (*i < m->count && m->at[*i].thread != 'p' + thread)
			++*i;
		if (*i < m->count) {
			add_span(&b, &m->at[(*i)++], &nodes);
			left--;
		}
		if (random_below(8) == 0)
			pt_buf_printf(&b, "extra\n");
	}
	pt_buf_printf(&b, "END\n");
	return b;
}

/* Filter the model's stream into the sink, and free that. */
static void
filter_into(
    const struct model *m, const struct pt_filter_opts *o, struct pt_sink *sink)
{
	struct pt_buf stream = stream_of(m);
	struct pt_error e = {0};
	struct pt_sink *filter = pt_filter_new(o, sink, &e);

	if (filter == NULL || feed(pt_buf_str(&stream), filter, &e) == -1)
		CHECK_TEXT(pt_cstr(e.text), "no error");
	pt_sink_free(filter);
	pt_sink_free(sink);
	pt_buf_free(&stream);
}

/* A sink that fills a model, and checks the stream's rules for spans. */
struct collector {
	struct pt_sink sink;
	struct model *to;
	struct nesting {
		struct pt_sample open[64];
		size_t depth;
		int64_t last_start;
	} threads[4];
};

static void
check_nesting(
    struct nesting *t, const struct pt_section *s, const struct pt_sample *r)
{
	CHECK(r->time >= t->last_start && r->duration >= 0);
	t->last_start = r->time;
	for (; t->depth > 0; t->depth--) {
		const struct pt_sample *outer = &t->open[t->depth - 1];
		const int64_t end = outer->time + outer->duration;

		if (pt_span_holds(s, outer->node, end, r)) {
			CHECK(r->time + r->duration <= end);
			break;
		}
	}
	t->open[t->depth++] = *r;
}

static int
collect(struct pt_sink *sink, struct pt_section *s, struct pt_sample *samples,
    size_t count, struct pt_error *e)
{
	struct collector *c = (struct collector *)sink;

	if (count > PT_COUNT(c->to->at) - (size_t)c->to->count)
		return pt_fail(e, "too many spans");
	for (const struct pt_sample *r = samples; r < samples + count; r++) {
		struct model_span *span = &c->to->at[c->to->count++];

		check_nesting(&c->threads[r->thread], s, r);
		*span = (struct model_span){
		    .thread = *pt_string(s, s->threads[r->thread].name).p,
		    .label = pt_labels(s, r->labels).p[2],
		    .start = (int)r->time,
		    .end = (int)(r->time + r->duration),
		    .wall = (int)pt_weight_whole(r->values[0]),
		    .calls = (int)pt_weight_whole(r->values[1])};
		for (uint32_t n = r->node; n != 0; n = s->nodes[n].caller) {
			const struct pt_str name = pt_node_name(s, n);

			span->stack[s->nodes[n].depth - 1] =
			    *(pt_str_is(name, "[hidden]") ? "#" : name.p);
		}
	}
	return 0;
}

static void
filter(const struct model *m, struct pt_filter_opts o, struct model *to)
{
	static const struct pt_sink_ops ops = {
	    .samples = collect, .free = pt_stage_free};
	struct pt_error e;
	struct collector *c = pt_sink_new(&ops, sizeof(*c), &e);

	c->to = to;
	to->count = 0;
	filter_into(m, &o, &c->sink);
	model_sort(to);
}

static bool
same(const struct model *a, const struct model *b)
{
	for (int i = 0; i < a->count && i < b->count; i++) {
		const struct model_span *x = &a->at[i], *y = &b->at[i];

		if (x->thread != y->thread || x->label != y->label ||
		    strcmp(x->stack, y->stack) != 0 || x->start != y->start ||
		    x->end != y->end || x->wall != y->wall ||
		    x->calls != y->calls)
			return false;
	}
	return a->count == b->count;
}

struct sum {
	int wall, calls;
};

/* Of the spans with this stack, or of all for NULL. */
static struct sum
sum_of(const struct model *m, const char *stack)
{
	struct sum sum = {0};

	for (const struct model_span *r = m->at; r < m->at + m->count; r++) {
		if (stack == NULL || strcmp(r->stack, stack) == 0) {
			sum.wall += r->wall;
			sum.calls += r->calls;
		}
	}
	return sum;
}

/* Whether the two parts make the whole, stack by stack. */
static bool
add_up(const struct model *a, const struct model *b, const struct model *whole)
{
	for (int i = -1; i < whole->count; i++) {
		const char *stack = i == -1 ? NULL : whole->at[i].stack;
		struct sum x = sum_of(a, stack), y = sum_of(b, stack);
		struct sum all = sum_of(whole, stack);

		if (x.wall + y.wall != all.wall ||
		    x.calls + y.calls != all.calls)
			return false;
	}
	return true;
}

static const char *functions[] = {"a", "b", "c", "d", "e", "f"};

/* One or two of the choices. */
static struct pt_texts
some_of(const char **choices, size_t count)
{
	const size_t first = random_below((uint32_t)count);

	return (struct pt_texts){.at = choices + first,
	    .count = first + 1 < count && random_below(3) == 0 ? 2 : 1};
}

#define SOME_OF(choices) some_of(choices, PT_COUNT(choices))

static struct pt_texts
random_patterns(enum pt_filter_option option)
{
	static const char *threads[] = {"p", "q", "r"};
	static const char *labels[] = {"k=u", "k=v"};
	static const char *modules[] = {"m", "n", "o"}, *files[] = {"x", "y"};

	switch (option) {
	case PT_FILTER_THREAD:
	case PT_FILTER_EXCLUDE_THREAD:
		return SOME_OF(threads);
	case PT_FILTER_LABEL:
	case PT_FILTER_EXCLUDE_LABEL:
		return SOME_OF(labels);
	case PT_FILTER_MODULE:
	case PT_FILTER_EXCLUDE_MODULE:
	case PT_FILTER_HIDE_MODULE:
	case PT_FILTER_ONLY_MODULE:
		return SOME_OF(modules);
	case PT_FILTER_FILE:
		return SOME_OF(files);
	default:
		return SOME_OF(functions);
	}
}

static struct pt_filter_opts
no_options(void)
{
	struct pt_filter_opts o = PT_FILTER_NOTHING;

	o.pattern_flags = PT_PATTERN_EXACT;
	return o;
}

/* Some of the options from `first` on. */
static struct pt_filter_opts
random_options(enum pt_filter_option first)
{
	static const char *renames[] = {"/a/b/", "/b/c/", "/f/a/"};
	struct pt_filter_opts o = no_options();

	for (unsigned i = first; i < PT_FILTER_OPTIONS; i++)
		if (random_below(i == PT_FILTER_DURING ? 3 : 7) == 0)
			o.patterns[i] = random_patterns(i);
	if (first == PT_FILTER_DURING && random_below(3) == 0)
		o.since = random_below(MODEL_TICKS / 2);
	if (first == PT_FILTER_DURING && random_below(3) == 0)
		o.until = MODEL_TICKS / 2 + random_below(MODEL_TICKS / 2);
	if (first <= PT_FILTER_FUNCTION && random_below(4) == 0)
		o.slower_than = random_below(40);
	if (random_below(5) == 0)
		o.max_depth = 1 + random_below(4);
	if (random_below(5) == 0)
		o.renames = SOME_OF(renames);
	o.keep_callers = random_below(2);
	o.collapse_recursion = random_below(5) == 0;
	return o;
}

static void
start(uint64_t seed)
{
	random_seed(seed);
	model_generate(&input);
}

static void
any_options_give_the_models_spans_in_order_and_nested(void)
{
	uint64_t spans = 0;

	for (uint64_t seed = 0; seed < 10 * SEEDS; seed++) {
		struct pt_filter_opts o;

		start(seed);
		o = random_options(PT_FILTER_DURING);
		want = input;
		model_filter(&want, &o);
		filter(&input, o, &got);
		CHECK(same(&got, &want));
		spans += (uint64_t)got.count;
	}
	CHECK(spans > 100 * SEEDS);
}

static void
check_row(const struct pt_flat_row *row, char function)
{
	int self = 0, total = 0;

	for (const struct model_span *r = want.at; r < want.at + want.count;
	     r++) {
		self +=
		    r->stack[strlen(r->stack) - 1] == function ? r->wall : 0;
		total += strchr(r->stack, function) != NULL ? r->wall : 0;
	}
	CHECK(row->self == pt_weight_of(self));
	CHECK(row->total == pt_weight_of(total));
}

static void
self_sums_to_the_whole_and_total_counts_recursion_once(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		const struct pt_by by = {.count = 1};
		struct pt_flat flat = {.by = &by};
		struct pt_metric_choice choice = {0};
		struct pt_stack_totals_opts totals =
		    pt_flat_totals_opts(&flat, &choice);
		struct pt_filter_opts o;
		struct pt_error e;
		pt_weight self = 0;

		start(seed);
		o = random_options(PT_FILTER_DURING);
		want = input;
		model_filter(&want, &o);
		filter_into(&input, &o, pt_stack_totals_new(&totals, &e));
		for (size_t i = 0; i < flat.count; i++) {
			struct pt_str name =
			    pt_flat_key(&flat, &flat.rows[i], 0);

			if (flat.rows[i].total != 0)
				check_row(&flat.rows[i],
				    *(pt_str_is(name, "[hidden]") ? "#" :
								    name.p));
			self += flat.rows[i].self;
		}
		CHECK(self == pt_weight_of(sum_of(&want, NULL).wall));
		pt_flat_free(&flat);
		pt_metric_choice_free(&choice);
	}
}

static void
rewriting_stacks_keeps_every_span_and_its_time(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		start(seed);
		filter(&input, random_options(PT_FILTER_HIDE), &got);
		if (!CHECK(got.count == input.count))
			continue;
		for (int i = 0; i < got.count; i++)
			CHECK(got.at[i].start == input.at[i].start &&
			    got.at[i].end == input.at[i].end &&
			    got.at[i].wall == input.at[i].wall);
	}
}

/* The calls of the span's function that its thread began at its start. */
static int
calls_like(const struct model *m, const struct model_span *span)
{
	const char function = span->stack[strlen(span->stack) - 1];
	int calls = 0;

	for (const struct model_span *r = m->at; r < m->at + m->count; r++)
		if (r->thread == span->thread && r->start == span->start &&
		    r->stack[strlen(r->stack) - 1] == function)
			calls += r->calls;
	return calls;
}

static void
no_filter_invents_a_call(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_filter_opts o;

		start(seed);
		o = random_options(PT_FILTER_DURING);
		o.renames.count = 0;
		filter(&input, o, &got);
		for (int i = 0; i < got.count; i++)
			CHECK(calls_like(&got, &got.at[i]) <=
			    calls_like(&input, &got.at[i]));
	}
}

static void
function_and_exclude_split_the_weight_between_them(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_filter_opts f = no_options(), x = f;

		start(seed);
		f.patterns[PT_FILTER_FUNCTION] = SOME_OF(functions);
		x.patterns[PT_FILTER_EXCLUDE] = f.patterns[PT_FILTER_FUNCTION];
		filter(&input, x, &other);
		filter(&input, f, &got);
		CHECK(sum_of(&got, NULL).wall + sum_of(&other, NULL).wall ==
		    sum_of(&input, NULL).wall);
		f.keep_callers = true;
		filter(&input, f, &got);
		CHECK(add_up(&got, &other, &input));
	}
}

static void
check_adjoining_windows(const struct model *whole)
{
	struct pt_filter_opts before = no_options(), after = before;

	before.until = after.since = random_below(MODEL_TICKS);
	filter(whole, before, &got);
	filter(whole, after, &other);
	CHECK(add_up(&got, &other, whole));
}

static void
adjoining_windows_add_up_to_the_whole(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		start(seed);
		check_adjoining_windows(&input);
	}
}

static void
windows_add_up_where_self_time_is_not_what_the_children_leave(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		struct pt_filter_opts o = no_options();

		start(seed);
		o.patterns[PT_FILTER_EXCLUDE] = SOME_OF(functions);
		model_filter(&input, &o);
		for (int i = 0; i < input.count; i++)
			input.at[i].wall += (int)random_below(9) - 4;
		check_adjoining_windows(&input);
	}
}

static void
the_order_of_patterns_never_matters(void)
{
	for (uint64_t seed = 0; seed < SEEDS; seed++) {
		const char *swapped[PT_FILTER_OPTIONS][2];
		struct pt_filter_opts o;

		start(seed);
		o = random_options(PT_FILTER_DURING);
		filter(&input, o, &got);
		for (size_t i = 0; i < PT_FILTER_OPTIONS; i++) {
			if (o.patterns[i].count != 2)
				continue;
			swapped[i][0] = o.patterns[i].at[1];
			swapped[i][1] = o.patterns[i].at[0];
			o.patterns[i].at = swapped[i];
		}
		filter(&input, o, &other);
		CHECK(same(&got, &other));
	}
}

int
main(void)
{
	RUN(any_options_give_the_models_spans_in_order_and_nested);
	RUN(self_sums_to_the_whole_and_total_counts_recursion_once);
	RUN(rewriting_stacks_keeps_every_span_and_its_time);
	RUN(no_filter_invents_a_call);
	RUN(function_and_exclude_split_the_weight_between_them);
	RUN(adjoining_windows_add_up_to_the_whole);
	RUN(windows_add_up_where_self_time_is_not_what_the_children_leave);
	RUN(the_order_of_patterns_never_matters);
	return 0;
}
