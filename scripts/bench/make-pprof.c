/*
 * usage: make-pprof STACKS FILE...
 *
 * Write CPU profiles of one made-up program, each with so many distinct stacks
 * and its own load address, and print the samples in all of them. No two files
 * are alike: a stack is a random walk through the program's calls.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "format/pprof/pprof.h"
#include "model/attrs.h"

#define FUNCTIONS 6000
#define SITES 4 /* of calls, in each function */
#define PERIOD 10000000

struct run {
	struct pt_section *s;
	uint64_t start, random;
	uint32_t module;
	struct pt_ids frames, used;
	struct pt_buf text;
};

static struct pt_error e;

static void
check(int status)
{
	if (status == -1)
		errx(2, "%s", e.text);
}

static uint64_t
mix(uint64_t n)
{
	return pt_hash(&n, sizeof(n));
}

static uint64_t
roll(struct run *r, uint64_t sides)
{
	return mix(r->random++) % sides;
}

static uint32_t
frame_at(struct run *r, uint32_t site)
{
	const uint32_t function = site / SITES, package = function / 100;
	const int64_t start_line = 10 + function % 25 * 40;
	struct pt_frame f = {.module = r->module};

	if (pt_ids_get(&r->frames, site) != 0)
		return r->frames.at[site];
	pt_buf_printf(&r->text,
	    "example.com/shop/part%" PRIu32 ".(*State).step%" PRIx64, package,
	    mix(function) >> 32);
	f.name = pt_add_buf(r->s, &r->text);
	pt_buf_printf(&r->text,
	    "example.com/shop/part%" PRIu32 "/file%" PRIu32 ".go", package,
	    function / 25);
	f.file = pt_add_buf(r->s, &r->text);
	pt_attr_add_int(&r->text, "start_line", start_line);
	f.attrs = pt_add_buf(r->s, &r->text);
	f.line = start_line + 1 + site % SITES * 9;
	f.address = r->start + 0x1000 + site * 0x9d;
	if (pt_ids_set(&r->frames, site, pt_add_frame(r->s, f)) == -1)
		check(pt_nomem(&e));
	return r->frames.at[site];
}

/* From 8 to 32 deep. A function makes its first call half of the time. */
static uint32_t
walk(struct run *r)
{
	static const uint32_t choices[] = {0, 0, 0, 0, 1, 1, 2, 3};
	uint32_t node = 0, function = 0;

	for (uint64_t depth = 8 + roll(r, 25); depth > 0; depth--) {
		uint32_t site =
		    function * SITES + choices[roll(r, PT_COUNT(choices))];

		node = pt_add_node(r->s, node, frame_at(r, site));
		function = (uint32_t)(mix(site) % FUNCTIONS);
	}
	check(pt_section_check(r->s, &e));
	return node;
}

static void
describe(struct run *r)
{
	struct pt_module m = {.path = pt_add_string(r->s, PT_STR("/opt/shop"))};

	r->start = 0x550000000000 + roll(r, 1 << 24) * 0x1000;
	pt_attr_add(&r->text, "build_id", PT_STR("5d41402abc4b2a76b9719d91"));
	pt_attr_add_hex(&r->text, "start", r->start);
	pt_attr_add_hex(&r->text, "limit", r->start + 0x400000);
	m.attrs = pt_add_buf(r->s, &r->text);
	r->module = pt_add_module(r->s, m);
	pt_add_metric(r->s, PT_STR("samples"), PT_STR("count"));
	pt_add_metric(r->s, PT_STR("cpu"), PT_STR("nanoseconds"));
	pt_section_set(r->s, "default", PT_STR("cpu"));
	pt_section_set_int(r->s, "period", PERIOD);
	pt_section_set(r->s, "period_type", PT_STR("cpu"));
	pt_section_set(r->s, "period_unit", PT_STR("nanoseconds"));
	check(pt_section_check(r->s, &e));
}

static int64_t
push_samples(struct run *r, uint64_t stacks, struct pt_sink *writer)
{
	int64_t sum = 0;

	while (stacks > 0) {
		int64_t count = 1 + (int64_t)(roll(r, 4) * roll(r, 4));
		pt_weight values[] = {
		    pt_weight_of(count), pt_weight_of(count * PERIOD)};
		struct pt_sample sample = {.node = walk(r),
		    .time = PT_NO_TIME,
		    .duration = PT_NO_TIME,
		    .values = values};

		if (pt_ids_get(&r->used, sample.node) != 0)
			continue;
		if (pt_ids_set(&r->used, sample.node, 1) == -1)
			check(pt_nomem(&e));
		check(pt_sink_samples(writer, r->s, &sample, 1, &e));
		sum += count;
		stacks--;
	}
	return sum;
}

static int64_t
write_profile(const char *path, uint64_t seed, uint64_t stacks)
{
	struct run r = {
	    .s = pt_section_new(SIZE_MAX, &e), .random = seed << 40};
	struct pt_encode_opts opts = {.out = pt_output_open(path, &e)};
	struct pt_sink *writer = pt_pprof_writer_new(&opts, &e);
	int64_t sum;

	if (r.s == NULL || opts.out == NULL || writer == NULL)
		errx(2, "%s", e.text);
	describe(&r);
	sum = push_samples(&r, stacks, writer);
	check(pt_sink_end(writer, r.s, &e));
	check(pt_output_commit(opts.out, &e));
	pt_sink_free(writer);
	pt_output_close(opts.out);
	pt_section_free(r.s);
	pt_ids_free(&r.frames);
	pt_ids_free(&r.used);
	pt_buf_free(&r.text);
	return sum;
}

int
main(int argc, char *argv[])
{
	uint64_t stacks;
	int64_t samples = 0;

	if (argc < 3 || !pt_parse_uint(pt_cstr(argv[1]), &stacks))
		errx(2, "usage: make-pprof STACKS FILE...");
	for (int i = 2; i < argc; i++)
		samples += write_profile(argv[i], (uint64_t)i, stacks);
	printf("%" PRId64 "\n", samples);
	return 0;
}
