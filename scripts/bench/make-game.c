/*
 * usage: make-game BLOCKS FILE
 *
 * Write an easy_profiler capture of at least so many blocks, shaped like
 * tests/data/game.prof, and print the answers that it was built to have.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/number.h"

#define FREQUENCY 2596094000
#define FIRST_TICK ((uint64_t)1 << 41)

/* Each thread's tree, in outline. A block comes least to most times. */
static const struct site {
	int depth;
	const char *name;
	uint32_t least, most, ticks;
	enum {
		BLOCK,
		EVENT,
		VALUE,
		NAMED
	} kind;
} sites[] = {
    {0, "Frame", 1, 1, 9000, BLOCK},
    {1, "entities", 1, 1, 0, VALUE},
    {1, "Update", 1, 1, 6000, BLOCK},
    {2, "pollInput", 1, 1, 4000, BLOCK},
    {3, "Keyboard", 1, 1, 4000, BLOCK},
    {3, "Key pressed", 0, 1, 0, EVENT},
    {2, "updateAI", 1, 1, 9000, BLOCK},
    {3, "game.cpp:17", 2, 4, 12000, NAMED},
    {4, "findPath", 0, 1, 90000, BLOCK},
    {5, "allocate", 1, 1, 3000, BLOCK},
    {2, "Particles", 1, 1, 60000, BLOCK},
    {1, "Render", 1, 1, 8000, BLOCK},
    {2, "cullObjects", 1, 1, 150000, BLOCK},
    {2, "sortDrawKeys", 1, 1, 10000, BLOCK},
    {3, "sortDrawKeys", 1, 2, 10000, BLOCK},
    {4, "sortDrawKeys", 0, 2, 10000, BLOCK},
    {2, "Opaque pass", 1, 1, 5000, BLOCK},
    {3, "drawMesh", 5, 11, 40000, BLOCK},
    {4, "bindMaterial", 1, 1, 11000, BLOCK},
    {2, "Bloom", 1, 1, 90000, BLOCK},
    {1, "Present", 1, 1, 80000, BLOCK},
    {0, "Step", 1, 1, 5000, BLOCK},
    {1, "Broad phase", 1, 1, 40000, BLOCK},
    {1, "Narrow phase", 1, 1, 110000, BLOCK},
    {1, "Solver", 1, 1, 150000, BLOCK},
    {2, "Iteration", 2, 6, 9000, BLOCK},
    {0, "Animate", 1, 1, 5000, BLOCK},
    {1, "Blend poses", 1, 2, 85000, BLOCK},
    {1, "Solve IK", 1, 2, 40000, BLOCK},
    {0, "Audio thread loop", 1, 1, 1000, BLOCK},
    {1, "Mix", 1, 1, 30000, BLOCK},
    {2, "Resample", 2, 4, 20000, BLOCK},
};

/* wrapper is the block round the whole thread, or -1. */
static const struct thread {
	const char *name;
	uint32_t percent;
	int root, wrapper;
} threads[] = {
    {"Main", 66, 0, -1},
    {"Physics", 12, 21, -1},
    {"Job", 6, 26, -1},
    {"Job", 6, 26, -1},
    {"Audio", 10, 30, 29},
};

static FILE *out;
static uint64_t now, last_tick, blocks, records, record_bytes;
static uint64_t wall, render_wall, frames;

static uint32_t
random_upto(uint32_t most)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005 + 1442695040888963407;
	return (uint32_t)((state >> 32) * ((uint64_t)most + 1) >> 32);
}

static uint64_t
nanoseconds(uint64_t ticks)
{
	return (uint64_t)((pt_uint128)ticks * 1000000000 / FREQUENCY);
}

static void
put(uint64_t value, size_t size)
{
	uint8_t bytes[8];

	pt_store64(bytes, value);
	fwrite_unlocked(bytes, size, 1, out);
}

static void
put_string(const char *s)
{
	fwrite_unlocked(s, strlen(s) + 1, 1, out);
}

static void
put_record(int id, uint64_t begin)
{
	static const char *const names[] = {
	    "Think: goblin", "Think: dragon", "Think: 騎士", "Think: archer"};
	const char *name = sites[id].kind == NAMED ? names[random_upto(3)] : "";
	size_t size = sites[id].kind == VALUE ? 38 : 21 + strlen(name);

	put(size, 2);
	put(begin, 8);
	put(now, 8);
	put((uint64_t)id, 4);
	put_string(name);
	if (sites[id].kind == VALUE) {
		put(0x00060004 << 8, 5); /* one i32 */
		put(0, 8);
		put(1000 + frames % 37, 4);
	}
	blocks += sites[id].kind != VALUE;
	records++;
	record_bytes += size;
}

/* Write one call with all under it, and return its nanoseconds. */
static uint64_t
call(int id)
{
	const uint64_t begin = now += 50 + random_upto(200);
	const int depth = sites[id].depth;
	uint64_t duration;

	for (int i = id + 1; i < (int)PT_COUNT(sites) && sites[i].depth > depth;
	     i++) {
		const struct site *s = &sites[i];

		for (uint32_t n = s->depth > depth + 1 ?
			 0 :
			 s->least + random_upto(s->most - s->least);
		     n > 0; n--)
			call(i);
	}
	now += sites[id].ticks / 2 + random_upto(sites[id].ticks);
	/* A hitch now and then. */
	if (random_upto(20000) == 0)
		now += (uint64_t)sites[id].ticks * 100;
	put_record(id, begin);
	duration = nanoseconds(now) - nanoseconds(begin);
	render_wall += strcmp(sites[id].name, "Render") == 0 ? duration : 0;
	frames += id == 0;
	return duration;
}

static void
put_thread(size_t index, uint64_t all_blocks)
{
	const struct thread *t = &threads[index];
	const uint64_t first = records;
	const uint64_t goal = blocks + (all_blocks * t->percent + 99) / 100;
	uint64_t sum = 0;
	long count_at;

	put(1000 + index, 8);
	put(strlen(t->name) + 1, 2);
	put_string(t->name);
	put(0, 4);
	count_at = ftell(out);
	put(0, 4);
	for (now = FIRST_TICK; blocks < goal;)
		sum += call(t->root);
	if (t->wrapper != -1) {
		now += 100;
		put_record(t->wrapper, FIRST_TICK);
		sum = nanoseconds(now) - nanoseconds(FIRST_TICK);
	}
	wall += sum;
	last_tick = PT_MAX(last_tick, now);
	fseek(out, count_at, SEEK_SET);
	put(records - first, 4);
	fseek(out, 0, SEEK_END);
}

static void
put_header(void)
{
	uint64_t bytes = 0;

	for (size_t i = 0; i < PT_COUNT(sites); i++)
		bytes += 16 + strlen(sites[i].name) + 1 + sizeof("game.cpp");
	fputs("ysaE", out);
	put(0x02010000, 4);
	put(1000, 8);
	put(FREQUENCY, 8);
	put(FIRST_TICK, 8);
	put(last_tick, 8);
	put(record_bytes, 8);
	put(bytes, 8);
	put(records, 4);
	put(PT_COUNT(sites), 4);
	put(PT_COUNT(threads), 8);
	for (size_t i = 0; i < PT_COUNT(sites); i++) {
		static const uint8_t types[] = {1, 0, 2, 1};

		put(16 + strlen(sites[i].name) + 1 + sizeof("game.cpp"), 2);
		put(i, 4);
		put(10 + i, 4);
		put(0xffffecb3, 4);
		put(types[sites[i].kind], 1);
		put(1, 1);
		put(strlen(sites[i].name) + 1, 2);
		put_string(sites[i].name);
		put_string("game.cpp");
	}
}

int
main(int argc, char *argv[])
{
	uint64_t wanted;

	if (argc != 3 || !pt_parse_uint(pt_cstr(argv[1]), &wanted))
		errx(2, "usage: make-game BLOCKS FILE");
	if ((out = fopen(argv[2], "w")) == NULL)
		err(2, "%s", argv[2]);
	put_header();
	for (size_t i = 0; i < PT_COUNT(threads); i++)
		put_thread(i, wanted);
	fputs("ysaE", out);
	/* Again, now that its counts are known. */
	fseek(out, 0, SEEK_SET);
	put_header();
	if (ferror(out) || fclose(out) == EOF)
		err(2, "%s", argv[2]);
	printf("blocks=%" PRIu64 " frames=%" PRIu64 " wall=%" PRIu64
	       " render_wall=%" PRIu64 "\n",
	    blocks, frames, wall, render_wall);
	return 0;
}
