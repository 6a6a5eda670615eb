/*
 * usage: make-perf BYTES FILE
 *
 * Write about so much perf script text, of a server whose stacks are random
 * walks of a call graph, and print how many samples and frames it has. Most
 * samples have a stack that no other has, if only by its leaf's address.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/hash.h"
#include "base/number.h"

#define LEVELS 32
#define WIDTH 128 /* functions on each level */
#define THREADS 16

static const char *const modules[] = {"/opt/shop/bin/shop-server",
    "/opt/shop/lib/libstorage.so.3", "/opt/shop/lib/libtransport.so.1",
    "/usr/lib/x86_64-linux-gnu/libstdc++.so.6.0.30"};
static const char *const nouns[] = {"Session", "RequestRouter", "Cache<Key>",
    "ConnectionPool", "std::vector<Row, std::allocator<Row> >", "Ledger",
    "(anonymous namespace)::Parser", "Index"};
static const char *const verbs[] = {
    "handle", "lookup", "serialize", "flush", "visit", "update", "decode"};

struct call {
	uint32_t function, offset;
};

/* The next of a fixed sequence of random numbers. */
static uint64_t
draw(uint64_t *counter)
{
	++*counter;
	return pt_hash(counter, sizeof(*counter));
}

/* Each function has a usual callee, and others that are ever rarer. */
static size_t
walk(uint64_t *counter, struct call stack[LEVELS])
{
	size_t depth = 8 + draw(counter) % (LEVELS - 7);
	uint32_t function = 0;

	for (size_t level = 0; level < depth; level++) {
		uint64_t dice = draw(counter), site;
		uint32_t choice = dice % 12 != 0 ?
		    0 :
		    1 + (uint32_t)__builtin_ctzll(dice >> 32 | 8);

		stack[level] = (struct call){function, 0x20 + 0x35 * choice};
		site = pt_pair(function, choice);
		function = (uint32_t)(level + 1) * WIDTH +
		    (uint32_t)(pt_hash(&site, sizeof(site)) % WIDTH);
	}
	stack[depth - 1].offset = (uint32_t)(draw(counter) % 24) * 7;
	return depth;
}

static int
put_frame(FILE *out, struct call call)
{
	const uint32_t f = call.function;

	return fprintf(out, "\t%16x shop::%s::%s%u+0x%x (%s)\n",
	    0x4000 + f * 0x400 + call.offset, nouns[f % PT_COUNT(nouns)],
	    verbs[f % PT_COUNT(verbs)], f, call.offset,
	    modules[f / 9 % PT_COUNT(modules)]);
}

int
main(int argc, char *argv[])
{
	uint64_t bytes, counter = 0, samples = 0, frames = 0, time = 5000000000;
	FILE *out;

	if (argc != 3 || !pt_parse_uint(pt_cstr(argv[1]), &bytes))
		errx(2, "usage: make-perf BYTES FILE");
	if ((out = fopen(argv[2], "w")) == NULL)
		err(2, "%s", argv[2]);
	for (int64_t left = (int64_t)bytes; left > 0 && !ferror(out);
	     samples++) {
		struct call stack[LEVELS];
		size_t depth = walk(&counter, stack);
		uint64_t thread = draw(&counter) % THREADS;

		time += draw(&counter) % 500;
		left -= fprintf(out,
		    "worker %" PRIu64 " 31000/%" PRIu64 " [%03" PRIu64
		    "] %5" PRIu64 ".%06" PRIu64 ": %10" PRIu64 " cycles: \n",
		    thread, 31001 + thread, thread % 8, time / 1000000,
		    time % 1000000, 900000 + time % 200000);
		frames += depth;
		while (depth > 0)
			left -= put_frame(out, stack[--depth]);
		left -= fprintf(out, "\n");
	}
	if (ferror(out) || fclose(out) == EOF)
		err(2, "%s", argv[2]);
	printf("%" PRIu64 " %" PRIu64 "\n", samples, frames);
	return 0;
}
