/* The call tree against a slow model that compares whole stacks. */
#include <stdlib.h>

#include "analysis/tree_flame.h"
#include "analysis/tree_peek.h"
#include "analysis/tree_walk.h"
#include "support/check.h"
#include "support/pipe.h"

#define ROUNDS rounds(300)
#define MOST_STACKS 2000
#define MOST_DEPTH 2000

/* Threads and functions are letters, and a stack is a string of them. */
struct model {
	struct stack {
		char thread, text[MOST_DEPTH + 2];
		size_t depth;
		int64_t weight;
	} stacks[MOST_STACKS];
	size_t count;
	struct pt_buf stream;
};

static struct model *
model_new(void)
{
	struct model *m = malloc(sizeof(*m));

	if (m == NULL)
		abort();
	m->count = 0;
	m->stream = (struct pt_buf){0};
	return m;
}

static void
model_free(struct model *m)
{
	pt_buf_free(&m->stream);
	free(m);
}

/* Two threads share a name, and each function has two frames. */
static void
begin_section(struct model *m)
{
	pt_buf_add(&m->stream,
	    PT_STR("PT\t1\nV\tsamples\tcount\nT\t1\tX\nT\t2\tY\nT\t3\tX\n"));
	for (int i = 0; i < 6; i++)
		pt_buf_printf(&m->stream, "F\t%d\t%c\t0\t\t%d\t\n", i + 1,
		    'a' + i % 3, i + 1);
}

/* Make a node under `caller`, which is a stack or NULL, and a sample there. */
static void
add_stack(struct model *m, size_t first, const struct stack *caller,
    uint32_t frame, uint32_t thread, int64_t weight)
{
	struct stack *s = &m->stacks[m->count++];

	s->depth = caller == NULL ? 0 : caller->depth;
	if (caller != NULL)
		memcpy(s->text, caller->text, s->depth);
	s->text[s->depth++] = (char)('a' + frame % 3);
	s->text[s->depth] = '\0';
	s->thread = "XYX"[thread];
	s->weight = weight;
	pt_buf_printf(&m->stream, "N\t%zu\t%zu\t%u\nS\t%zu\t%u\t0\t\t\t%d\n",
	    m->count - first,
	    caller == NULL ? 0 : (size_t)(caller - m->stacks) + 1 - first,
	    frame + 1, m->count - first, thread + 1, (int)weight);
}

static struct model *
random_model(bool negative)
{
	struct model *m = model_new();

	for (uint32_t sections = 1 + random_below(3); sections > 0;
	     sections--) {
		const size_t first = m->count;

		begin_section(m);
		for (uint32_t i = 0, n = random_below(40); i < n; i++) {
			uint32_t caller = random_below(i + 1);

			add_stack(m, first,
			    caller == i ? NULL : &m->stacks[first + caller],
			    random_below(6), random_below(3),
			    (int64_t)random_below(9) - (negative ? 3 : 0));
		}
		pt_buf_add(&m->stream, PT_STR("END\n"));
	}
	return m;
}

static void
grow(struct pt_tree *t, enum pt_side side, const struct model *m)
{
	struct pt_metric_choice choice = {0};
	struct pt_stack_totals_opts opts = pt_tree_totals_opts(t, &choice);
	struct pt_error e = {0};
	struct pt_sink *totals = pt_stack_totals_new(&opts, &e);

	t->side = side;
	CHECK(feed(pt_buf_str(&m->stream), totals, &e) == 0);
	CHECK(side == PT_BASE || pt_tree_finish(t, &e) == 0);
	CHECK_TEXT(pt_cstr(e.text), "");
	pt_sink_free(totals);
	pt_metric_choice_free(&choice);
}

/* The self and total of a path, which is a thread and then `depth` functions.
 */
static struct pt_branch
weigh_path(const struct model *m, const struct pt_tree *t, const char *path,
    size_t depth)
{
	struct pt_branch b = {0};

	for (const struct stack *s = m->stacks; s < m->stacks + m->count; s++) {
		size_t i = 0;

		if (s->depth < depth || (t->by_thread && s->thread != path[0]))
			continue;
		while (i < depth &&
		    s->text[t->inverted ? s->depth - 1 - i : i] == path[i + 1])
			i++;
		if (i < depth)
			continue;
		b.total += pt_weight_of(s->weight);
		if (depth == (t->inverted ? 1 : s->depth))
			b.self += pt_weight_of(s->weight);
	}
	return b;
}

/* Compare one row in `every`. As self adds up too, no row can be missing. */
static void
check_walk(const struct model *m, struct pt_tree *t,
    struct pt_tree_limits limits, size_t every)
{
	struct pt_tree_walk walk = {.tree = t, .limits = limits};
	const struct pt_branch *row = &walk.row;
	static pt_weight last[MOST_DEPTH + 3];
	char path[MOST_DEPTH + 3];
	pt_weight rest = 0;
	struct pt_error e;

	for (size_t i = 0; i < m->count; i++)
		rest += pt_weight_of(m->stacks[i].weight);
	for (size_t n = 0; pt_tree_next(&walk, &e) == 1; n++) {
		struct pt_branch want;

		rest -= row->self;
		if (row->left_out > 0) {
			CHECK(walk.last);
			continue;
		}
		CHECK(row->size >= limits.least);
		CHECK(limits.depth == 0 || row->depth <= (int64_t)limits.depth);
		CHECK(walk.first ||
		    pt_weight_abs(row->total) <= last[row->depth]);
		last[row->depth] = pt_weight_abs(row->total);
		path[row->depth] = *pt_tree_name(t, row->name).p;
		if (n % every != 0)
			continue;
		want = weigh_path(m, t, path, (size_t)row->depth);
		CHECK(row->self == want.self && row->total == want.total);
	}
	CHECK(rest == 0);
	pt_tree_walk_free(&walk);
}

static void
each_row_is_the_sum_of_its_stacks_and_self_adds_up_under_any_limit(void)
{
	for (uint64_t seed = 1; seed <= 4 * ROUNDS; seed++) {
		struct pt_tree t = {
		    .by_thread = seed & 1, .inverted = seed & 2};
		struct pt_tree_limits limits = {0};
		struct model *m;

		random_seed(seed);
		m = random_model(seed & 4);
		if (seed & 8)
			limits.depth = random_below(4);
		if (seed & 16)
			limits.least = pt_weight_of(random_below(30));
		grow(&t, PT_NEW, m);
		check_walk(m, &t, limits, 1);
		pt_tree_free(&t);
		model_free(m);
	}
}

/* One long chain that repeats with a period, but for a rare stray frame. */
static void
deep_recursion_inverts_exactly(void)
{
	for (uint32_t round = 0; round < 4; round++) {
		struct pt_tree t = {.inverted = true};
		struct model *m = model_new();

		begin_section(m);
		for (uint32_t i = 0; i < MOST_STACKS; i++)
			add_stack(m, 0, i == 0 ? NULL : &m->stacks[i - 1],
			    i == 30 * round + 3 ? 2 : i % (1 + round % 2), 0,
			    (int64_t)random_below(99) - 9);
		pt_buf_add(&m->stream, PT_STR("END\n"));
		grow(&t, PT_NEW, m);
		check_walk(m, &t, (struct pt_tree_limits){0}, 101);
		CHECK(t.skips != NULL);
		pt_tree_free(&t);
		model_free(m);
	}
}

/* The row is that of a function or a call, which is spelled as in a stack. */
static void
check_peeked(const struct model *m, const char *call, struct pt_branch row)
{
	for (const struct stack *s = m->stacks; s < m->stacks + m->count; s++) {
		if (strstr(s->text, call) != NULL)
			row.total -= pt_weight_of(s->weight);
		if (pt_str_ends(pt_cstr(s->text), call))
			row.self -= pt_weight_of(s->weight);
	}
	CHECK(row.total == 0 && row.self == 0);
}

static void
check_calls(const struct model *m, const struct pt_peek *peek,
    struct pt_branch function, int32_t depth)
{
	const int ours = depth == PT_PEEK_CALLER;
	struct pt_branches list = {0};
	struct pt_error e;
	char call[3] = "";

	CHECK(pt_peek_list(peek, function, depth, &list, &e) == 0);
	call[ours] = *pt_tree_name(peek->tree, function.name).p;
	for (call[!ours] = 'a'; call[!ours] <= 'c'; call[!ours]++) {
		struct pt_branch row = {0};

		for (size_t i = 0; i < list.count; i++)
			if (*pt_tree_name(peek->tree, list.at[i].name).p ==
			    call[!ours])
				row = list.at[i];
		check_peeked(m, call, row);
	}
	free(list.at);
}

static void
a_peek_counts_each_stack_once_for_each_call_in_it(void)
{
	for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
		struct pt_tree t = {0};
		struct pt_peek peek = {.tree = &t};
		struct pt_tree_walk walk = {.tree = &t};
		struct pt_error e;
		struct pt_pattern *pattern =
		    pt_pattern_new("[ab]", PT_PATTERN_REGEX, &e);
		struct model *m;

		random_seed(seed);
		grow(&t, PT_NEW, m = random_model(seed & 1));
		CHECK(pt_peek_match(&peek, pattern, &e) == 0);
		if (pt_tree_next(&walk, &e) == 1)
			CHECK(pt_peek_thread(&peek, walk.row, &e) == 0);
		CHECK(peek.functions.count == 2 || m->count < 30);
		for (size_t i = 0; i < peek.functions.count; i++) {
			struct pt_branch f = peek.functions.at[i];

			check_peeked(m, pt_tree_name(&t, f.name).p, f);
			check_calls(m, &peek, f, PT_PEEK_CALLER);
			check_calls(m, &peek, f, PT_PEEK_CALLEE);
		}
		pt_pattern_free(pattern);
		pt_tree_walk_free(&walk);
		pt_peek_free(&peek);
		pt_tree_free(&t);
		model_free(m);
	}
}

static void
check_boxes(struct model *const *m, const struct pt_tree *t,
    const struct pt_boxes *boxes)
{
	const struct pt_box *open[MOST_DEPTH] = {boxes->at};
	pt_weight free_from[MOST_DEPTH] = {0};
	pt_weight rest = boxes->at[0].total[PT_BASE];
	char path[MOST_DEPTH];

	for (const struct pt_box *b = boxes->at + 1;
	     b < boxes->at + boxes->count; b++) {
		const struct pt_box *parent = open[b->row - 1];
		const size_t depth = b->row - t->by_thread;

		CHECK(b->x == free_from[b->row]);
		free_from[b->row] += pt_box_width(b);
		CHECK(free_from[b->row] <= parent->x + pt_box_width(parent));
		free_from[b->row + 1] = b->x;
		open[b->row] = b;
		path[depth] = *pt_tree_name(t, b->name).p;
		rest -= b->self[PT_BASE];
		for (int side = 0; side < PT_SIDES; side++) {
			struct pt_branch want =
			    weigh_path(m[side], t, path, depth);

			CHECK(b->total[side] == want.total &&
			    b->self[side] == want.self);
		}
	}
	CHECK(rest == 0);
}

static void
boxes_nest_and_have_the_weights_of_both_profiles(void)
{
	for (uint64_t seed = 1; seed <= ROUNDS; seed++) {
		struct pt_tree t = {
		    .by_thread = seed & 1, .inverted = seed & 2};
		struct pt_boxes boxes = {0};
		struct model *m[PT_SIDES];
		struct pt_error e;

		random_seed(seed);
		grow(&t, PT_BASE, m[PT_BASE] = random_model(false));
		grow(&t, PT_NEW, m[PT_NEW] = random_model(false));
		if (CHECK(pt_flame_layout(&t, &boxes, &e) == 0))
			check_boxes(m, &t, &boxes);
		free(boxes.at);
		pt_tree_free(&t);
		model_free(m[PT_BASE]);
		model_free(m[PT_NEW]);
	}
}

int
main(void)
{
	RUN(each_row_is_the_sum_of_its_stacks_and_self_adds_up_under_any_limit);
	RUN(deep_recursion_inverts_exactly);
	RUN(a_peek_counts_each_stack_once_for_each_call_in_it);
	RUN(boxes_nest_and_have_the_weights_of_both_profiles);
	return 0;
}
