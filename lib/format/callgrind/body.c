#include "codec/native_frame.h"
#include "format/callgrind/reader.h"

/* What an entry of a hash table takes, for the memory limit. */
#define BYTES_FOR_ID 48

/* A function is its object and its name; its lines may be in many files. */
struct function_key {
	uint32_t object, name, thread;
};

/* Valgrind calls the deeper levels of a recursion name'2. */
static struct pt_callgrind_name
make_name(struct pt_section *s, struct pt_str text, bool is_function)
{
	struct pt_callgrind_name name = {0};
	size_t len = text.len;

	while (len > 0 && text.p[len - 1] >= '0' && text.p[len - 1] <= '9')
		len--;
	if (is_function && len > 1 && len < text.len &&
	    text.p[len - 1] == '\'') {
		text.len = len - 1;
		name.deeper = 1;
	}
	if (!pt_str_is(text, "???"))
		name.string = pt_add_string(s, text);
	return name;
}

/* "(7) text" defines 7, "(7)" uses it, and anything else is plain text. */
static int
read_name(struct pt_callgrind *r, struct pt_map *ids, struct pt_str text,
    struct pt_callgrind_name *name)
{
	struct pt_section *s = r->d->section;
	const bool is_function = ids == &r->function_ids;
	const size_t digits = pt_str_starts(text, "(") ?
	    pt_count_digits(pt_str_from(text, 1)) :
	    0;
	uint64_t id;
	uint32_t row;

	if (digits == 0 || !pt_str_starts(pt_str_from(text, 1 + digits), ")") ||
	    !pt_parse_uint(pt_str(text.p + 1, digits), &id)) {
		*name = make_name(s, text, is_function);
	} else if (text.len > digits + 2) {
		*name = make_name(s,
		    pt_trim_start(pt_str_from(text, digits + 2)), is_function);
		if (pt_keys_add(&r->names, name, sizeof(*name), &row) == -1 ||
		    pt_map_put(ids, id, row) == -1)
			return pt_nomem(r->e);
		pt_section_charge(s, BYTES_FOR_ID);
	} else if ((row = pt_map_get(ids, id)) != 0) {
		*name = ((const struct pt_callgrind_name *)r->names.at)[row];
	} else {
		/* Old files use ids that they never define. */
		*name = make_name(s, text, false);
	}
	return pt_decoder_check(r->d, r->e);
}

static int
read_path(struct pt_callgrind *r, struct pt_map *ids, struct pt_str text,
    uint32_t *string)
{
	struct pt_callgrind_name name = {0};
	const int status = read_name(r, ids, text, &name);

	*string = name.string;
	return status;
}

static bool
parse_number(struct pt_str word, uint64_t *number)
{
	return pt_str_starts(word, "0x") ? pt_parse_hex(word, number) :
					   pt_parse_uint(word, number);
}

static int
read_call(struct pt_callgrind *r, struct pt_str text)
{
	uint64_t count;

	if (!parse_number(pt_take_first_word(&text), &count) ||
	    count > INT64_MAX)
		return pt_callgrind_fail(r, "calls= needs a count");
	r->place.count = (int64_t)count;
	r->place.in_call = true;
	/* cachegrind records no calls, so this is some converter's file. */
	if (r->header.producer == PT_BY_CACHEGRIND)
		r->header.producer = PT_BY_OTHER;
	return 0;
}

int
pt_callgrind_name_line(
    struct pt_callgrind *r, struct pt_str key, struct pt_str value)
{
	struct pt_callgrind_place *p = &r->place;
	struct pt_callgrind_name unused;

	if (pt_str_is(key, "calls") || pt_str_is(key, "rcalls"))
		return read_call(r, value);
	if (pt_str_is(key, "cfn"))
		return read_name(r, &r->function_ids, value, &p->callee);
	if (pt_str_is(key, "cfi") || pt_str_is(key, "cfl")) {
		p->has_callee_file = true;
		return read_path(r, &r->file_ids, value, &p->callee_file);
	}
	if (pt_str_is(key, "cob")) {
		p->has_callee_object = true;
		return read_path(r, &r->object_ids, value, &p->callee_object);
	}
	if (pt_str_is(key, "fn")) {
		p->function = 0;
		p->file = p->function_file;
		return read_name(r, &r->function_ids, value, &p->name);
	}
	if (pt_str_is(key, "fl")) {
		if (read_path(r, &r->file_ids, value, &p->file) == -1)
			return -1;
		p->function_file = p->file;
		return 0;
	}
	if (pt_str_is(key, "fi") || pt_str_is(key, "fe"))
		return read_path(r, &r->file_ids, value, &p->file);
	if (pt_str_is(key, "ob")) {
		p->function = 0;
		return read_path(r, &r->object_ids, value, &p->object);
	}
	/* Jumps are not read, but they may define a name for later use. */
	if (pt_str_is(key, "jfi"))
		return read_name(r, &r->file_ids, value, &unused);
	if (pt_str_is(key, "jfn") || pt_str_is(key, "frfn"))
		return read_name(r, &r->function_ids, value, &unused);
	if (pt_str_is(key, "jump") || pt_str_is(key, "jcnd") ||
	    pt_str_is(key, "rec"))
		return 0;
	return pt_callgrind_fail(
	    r, "unknown kind of line: %.*s=", PT_STR_ARG(key));
}

static uint32_t
add_module(struct pt_section *s, uint32_t object)
{
	return object != 0 ?
	    pt_add_module(s, (struct pt_module){.path = object}) :
	    0;
}

/* The graph's function, or 0 on failure. */
static uint32_t
find_function(
    struct pt_callgrind *r, uint32_t object, uint32_t name, uint32_t file)
{
	struct pt_section *s = r->d->section;
	/* Converters do not say which object a callee is in. */
	const struct function_key key = {
	    r->header.producer == PT_BY_CALLGRIND ? object : 0, name,
	    r->header.thread};
	const struct pt_native_frame frame = {.symbol = pt_string(s, name),
	    .module = add_module(s, object),
	    .file = pt_string(s, file)};
	uint32_t id;

	if (pt_keys_add(&r->functions, &key, sizeof(key), &id) == -1) {
		pt_nomem(r->e);
		return 0;
	}
	if (id <= r->graph.nfunctions)
		return id;
	return pt_callgraph_function(
	    &r->graph, pt_add_native_frame(r->d, &frame), key.thread, r->e);
}

/* Each is a number, a step from the last line's, or * for the same. */
static int
read_positions(struct pt_callgrind *r, struct pt_str *line)
{
	for (size_t i = 0; i < r->header.npositions; i++) {
		const struct pt_str word = pt_take_first_word(line);
		const bool up = pt_str_starts(word, "+"),
			   down = pt_str_starts(word, "-");
		uint64_t *position = &r->place.positions[i], number;

		if (pt_str_is(word, "*"))
			continue;
		if (!parse_number(pt_str_from(word, up || down), &number))
			return pt_callgrind_fail(r,
			    "expected a position, found '%.*s'",
			    PT_STR_ARG(word));
		if (up || down)
			*position += up ? number : -number;
		else
			*position = number;
	}
	return 0;
}

/* The site of the current line, or 0 on failure. */
static uint32_t
find_site(struct pt_callgrind *r, uint32_t callee)
{
	const struct pt_callgrind_place *p = &r->place;
	struct pt_section *s = r->d->section;
	struct pt_frame frame =
	    *pt_frame(s, r->graph.functions[p->function].frame);

	frame.module = add_module(s, p->object);
	frame.file = p->file;
	if (r->header.line_position != SIZE_MAX &&
	    p->positions[r->header.line_position] <= INT32_MAX)
		frame.line = (int64_t)p->positions[r->header.line_position];
	return pt_callgraph_site(&r->graph,
	    (struct pt_graph_site){p->function, pt_add_frame(s, frame), callee},
	    r->e);
}

/* A difference of two profiles, and Xdebug's memory, may be below zero. */
static bool
parse_cost(struct pt_str word, int64_t factor, int64_t *cost)
{
	const bool negative = pt_str_starts(word, "-");
	uint64_t number = 0;

	return (pt_str_is(word, ".") ||
		   parse_number(pt_str_from(word, negative), &number)) &&
	    !__builtin_mul_overflow(number, negative ? -factor : factor, cost);
}

static int
read_costs(
    struct pt_callgrind *r, struct pt_str line, uint32_t site, bool in_total)
{
	struct pt_callgraph *g = &r->graph;
	struct pt_str word;

	for (size_t i = 0; (word = pt_take_first_word(&line)).len > 0; i++) {
		struct pt_graph_metric *metric;
		int64_t cost;

		if (i == r->header.nevents)
			return pt_callgrind_fail(r,
			    "more costs than the %zu event%s in the header", i,
			    pt_plural(i));
		if (!parse_cost(word, r->header.events[i].factor, &cost))
			return pt_callgrind_fail(r,
			    "expected a cost of at most 64 bits, found '%.*s'",
			    PT_STR_ARG(word));
		metric = &g->metrics[r->header.events[i].column];
		if (pt_callgraph_add(g, &metric->costs, site, cost, r->e) ==
			-1 ||
		    (in_total &&
			pt_callgraph_add(g, &metric->totals, r->place.function,
			    cost, r->e) == -1))
			return -1;
	}
	return 0;
}

static int
read_call_costs(struct pt_callgrind *r, struct pt_str line)
{
	struct pt_callgrind_place *p = &r->place;
	struct pt_callgraph *g = &r->graph;
	const uint32_t callee = find_function(r,
	    p->has_callee_object ? p->callee_object : p->object,
	    p->callee.string, p->has_callee_file ? p->callee_file : p->file);
	uint32_t site;

	p->in_call = p->has_callee_object = p->has_callee_file = false;
	if (callee == 0 || (site = find_site(r, callee)) == 0 ||
	    pt_callgraph_add(g, &g->counts, site, p->count, r->e) == -1 ||
	    pt_callgraph_add_calls(g, callee, p->count, r->e) == -1)
		return -1;
	/* A call of the same name repeats costs that are counted already. */
	return read_costs(r, line, site,
	    !p->name.deeper && (callee != p->function || p->callee.deeper));
}

int
pt_callgrind_cost_line(struct pt_callgrind *r, struct pt_str line)
{
	struct pt_callgrind_place *p = &r->place;
	uint32_t site;

	if (r->header.nevents == 0)
		return pt_callgrind_fail(
		    r, "costs come before any events: line");
	if (read_positions(r, &line) == -1)
		return -1;
	if (line.len == 0 && !p->in_call)
		return 0;
	if (p->function == 0 &&
	    (p->function = find_function(
		 r, p->object, p->name.string, p->function_file)) == 0)
		return -1;
	if (p->in_call)
		return read_call_costs(r, line);
	if ((site = find_site(r, 0)) == 0)
		return -1;
	return read_costs(r, line, site, !p->name.deeper);
}
