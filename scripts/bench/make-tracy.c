/*
 * usage: make-tracy [-lt] ZONES FILE
 *
 * Write a game's capture of at least so many zones, as tracy-capture 0.11.1
 * would, and print the answers that it was built to have. The main thread's
 * zones are all inside main, which is still open. -l writes one LZ4 stream in
 * place of four zstd streams, and -t gives every zone a text of its own.
 */
#include <err.h>
#include <inttypes.h>
#include <lz4.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>
#include <zstd.h>

#include "base/array.h"
#include "base/buf.h"
#include "base/bytes.h"
#include "base/number.h"

#define BLOCK 65536
#define ZSTD_STREAMS 4
#define FIRST_TIME 200000000
#define FRAME_TIME 16666667
#define SHARED_TEXTS 64

/* Each thread's zones, in outline. A zone comes fewest to most times. */
static const struct zone {
	const char *name;
	int level;
	uint32_t fewest, most, nanoseconds;
	bool has_text;
} zones[] = {
    {"main", 0, 1, 1, 0, false},
    {"Tick", 1, 1, 1, 900, false},
    {"Input", 2, 1, 1, 3000, false},
    {"Physics", 2, 1, 1, 500, false},
    {"Broadphase", 3, 1, 1, 90000, false},
    {"Island", 3, 10, 30, 300, true},
    {"Solve", 4, 1, 5, 9000, false},
    {"Script", 2, 20, 40, 600, false},
    {"FindPath", 3, 0, 1, 20000, false},
    {"Render", 2, 1, 1, 700, false},
    {"Shadows", 3, 1, 1, 4000, false},
    {"DrawShadow", 4, 40, 80, 5000, false},
    {"Opaque", 3, 1, 1, 4000, false},
    {"DrawMesh", 4, 100, 160, 7000, false},
    {"BindMaterial", 5, 0, 1, 1500, false},
    {"Present", 2, 1, 1, 400000, false},
    {"Job", 1, 8, 16, 400, true},
    {"PopTask", 2, 1, 1, 300, false},
    {"Animate", 2, 2, 8, 12000, false},
};
enum {
	MAIN,
	TICK,
	RENDER = 9,
	JOB = 16,
	NZONES = PT_COUNT(zones),
};

/* The strings are the names of zones, these, and then the texts. */
static const char *const names[] = {
    "Main thread", "Worker 1", "Worker 2", "game.cpp", "Entities"};
enum {
	THREADS = 3,
	FILE_STRING = NZONES + THREADS,
	PLOT_STRING,
	FIRST_TEXT,
};

static struct thread {
	struct pt_buf bytes;
	int64_t now, written; /* the clock, and the file's running time */
	uint64_t zones, roots;
} threads[THREADS];

static struct pt_buf data; /* the capture, unpacked */
static bool own_texts;
static uint64_t counts[NZONES], total, parents, extras, frames;
static int64_t wall, render;

static uint32_t
between(uint32_t low, uint32_t high)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005 + 1442695040888963407;
	return low + (uint32_t)((state >> 32) * (high - low + 1) >> 32);
}

static void
put(struct pt_buf *b, uint64_t value, size_t size)
{
	char bytes[8];

	pt_store64(bytes, value);
	pt_buf_add(b, pt_str(bytes, size));
}

static void
put_text(struct pt_buf *b, const char *text)
{
	put(b, strlen(text), 8);
	pt_buf_add(b, pt_cstr(text));
}

static void
put_time(struct thread *t, int64_t time)
{
	put(&t->bytes, (uint64_t)(time - t->written), 8);
	t->written = time;
}

/* Returns where the number of its children is to go. */
static size_t
start_zone(struct thread *t, size_t index)
{
	put(&t->bytes, index + 1, 2);
	put_time(t, t->now);
	put(&t->bytes, own_texts || zones[index].has_text ? ++extras : 0, 4);
	put(&t->bytes, 0, 4);
	if (t->bytes.failed)
		errx(2, "out of memory");
	counts[index]++;
	t->zones++;
	total++;
	return t->bytes.len - 4;
}

/* Returns its duration. */
static int64_t
add_zone(struct thread *t, size_t index) // NOLINT(misc-no-recursion)
{
	const struct zone *zone = &zones[index];
	const int64_t start = t->now;
	const size_t count_at = start_zone(t, index);
	uint32_t children = 0;

	for (size_t i = index + 1; i < NZONES && zones[i].level > zone->level;
	     i++) {
		if (zones[i].level != zone->level + 1)
			continue;
		for (uint32_t n = between(zones[i].fewest, zones[i].most);
		     n > 0; n--, children++) {
			t->now += between(20, 60);
			add_zone(t, i);
		}
	}
	pt_store32(t->bytes.p + count_at, children);
	parents += children > 0;
	t->now += between(zone->nanoseconds * 3 / 4, zone->nanoseconds * 5 / 4);
	put_time(t, t->now);
	if (index == RENDER)
		render += t->now - start;
	return t->now - start;
}

static void
play(uint64_t wanted)
{
	size_t count_at;

	threads[0].now = FIRST_TIME;
	threads[0].roots = parents = 1;
	count_at = start_zone(&threads[0], MAIN);
	for (; total < wanted; frames++) {
		for (struct thread *t = threads; t < threads + THREADS; t++)
			t->now = FIRST_TIME + (int64_t)frames * FRAME_TIME +
			    between(100, 90000);
		add_zone(&threads[0], TICK);
		for (struct thread *t = threads + 1; t < threads + THREADS; t++)
			for (uint32_t n =
				 between(zones[JOB].fewest, zones[JOB].most);
			     n > 0; n--, t->roots++)
				wall += add_zone(t, JOB);
	}
	pt_store32(threads[0].bytes.p + count_at, (uint32_t)frames);
	put_time(&threads[0], -1);
	wall += threads[0].now - FIRST_TIME;
}

static void
put_header_and_frames(void)
{
	pt_buf_add(&data, PT_STR("tracy\0\13\1"));
	pt_buf_repeat(&data, 0, 24);
	put(&data, FIRST_TIME + frames * FRAME_TIME, 8);
	pt_buf_repeat(&data, 0, 3 * 8 + 18);
	put_text(&data, "game");
	put_text(&data, "game");
	pt_buf_repeat(&data, 0, 4 * 8 + 28);
	put(&data, 1, 8); /* frame set */
	put(&data, 0, 8);
	put(&data, 1, 1);
	put(&data, frames + 3, 8);
	for (uint64_t i = 0; i < frames + 3; i++) {
		put(&data, i < 2 ? 0 : i == 2 ? FIRST_TIME : FRAME_TIME, 8);
		put(&data, UINT32_MAX, 4);
	}
}

/* A string's handle and key are both its position plus 1. */
static void
put_strings(void)
{
	const uint64_t count = FIRST_TEXT + (own_texts ? extras : SHARED_TEXTS);

	put(&data, count, 8);
	for (uint64_t i = 0; i < count; i++) {
		char text[32];

		snprintf(text, sizeof(text), "entity %" PRIu64, i - FIRST_TEXT);
		put(&data, i + 1, 8);
		put_text(&data,
		    i < NZONES         ? zones[i].name :
			i < FIRST_TEXT ? names[i - NZONES] :
					 text);
	}
	put(&data, FIRST_TEXT, 8);
	for (uint64_t i = 1; i <= FIRST_TEXT; i++) {
		put(&data, i, 8);
		put(&data, i, 8);
	}
	put(&data, THREADS, 8);
	for (uint64_t tid = 1; tid <= THREADS; tid++) {
		put(&data, tid, 8);
		put(&data, NZONES + tid, 8);
	}
	put(&data, 0, 8);
	put(&data, THREADS + 1, 8);
	for (uint64_t tid = 0; tid <= THREADS; tid++)
		put(&data, tid, 8);
	put(&data, 0, 8);
}

static void
put_locations_and_extras(void)
{
	const uint64_t by_key = 2;

	put(&data, NZONES, 8);
	for (uint64_t key = 1; key <= NZONES; key++) {
		put(&data, key, 8);
		pt_buf_repeat(&data, 0, 9);
		put(&data, key, 8);
		put(&data, by_key, 1);
		put(&data, FILE_STRING + 1, 8);
		put(&data, by_key, 1);
		put(&data, 10 * key, 8); /* the line, and no color */
	}
	put(&data, NZONES + 1, 8);
	for (uint64_t key = 0; key <= NZONES; key++)
		put(&data, key, 8);
	put(&data, 0, 8);
	put(&data, NZONES, 8);
	for (size_t i = 0; i < NZONES; i++) {
		put(&data, i + 1, 2);
		put(&data, counts[i], 8);
	}
	pt_buf_repeat(&data, 0, 24); /* GPU counts, locks and messages */
	put(&data, extras + 1, 8);
	pt_buf_repeat(&data, 0, 12);
	for (uint64_t i = 0; i < extras; i++) {
		put(&data, 0, 3);
		put(&data,
		    FIRST_TEXT + 1 +
			(own_texts ? i : between(0, SHARED_TEXTS - 1)),
		    3);
		put(&data, 0, 6);
	}
}

static void
put_threads(void)
{
	put(&data, total, 8);
	put(&data, parents, 8);
	put(&data, THREADS, 8);
	for (size_t i = 0; i < THREADS; i++) {
		put(&data, i + 1, 8);
		put(&data, threads[i].zones, 8);
		pt_buf_repeat(&data, 0, 13);
		put(&data, threads[i].roots, 4);
		pt_buf_add(&data, pt_buf_str(&threads[i].bytes));
		pt_buf_free(&threads[i].bytes);
		pt_buf_repeat(&data, 0, 24); /* messages and samples */
	}
}

static void
put_plot_and_rest(void)
{
	pt_buf_repeat(&data, 0, 24); /* the GPU */
	put(&data, 1, 8);
	put(&data, 0, 8);
	put(&data, PLOT_STRING + 1, 8);
	pt_buf_repeat(&data, 0, 24);
	put(&data, frames, 8);
	for (uint64_t i = 0; i < frames; i++) {
		const double value = between(900, 1100);
		uint64_t bits;

		memcpy(&bits, &value, sizeof(bits));
		put(&data, i == 0 ? FIRST_TIME : FRAME_TIME, 8);
		put(&data, bits, 8);
	}
	put(&data, 1, 8); /* the default memory pool, and empty tables */
	pt_buf_repeat(&data, 0, 72 + 4 + 8 * (6 + 256 + 9));
}

static void
write_blocks(FILE *out, bool lz4)
{
	static char packed[2 * BLOCK];
	ZSTD_CStream *streams[ZSTD_STREAMS];
	LZ4_stream_t lz4_stream;

	fprintf(out, "tr\xfdP%c%c", lz4 ? 0 : 1, lz4 ? 1 : ZSTD_STREAMS);
	LZ4_initStream(&lz4_stream, sizeof(lz4_stream));
	for (size_t i = 0; i < ZSTD_STREAMS; i++)
		streams[i] = ZSTD_createCStream();
	for (size_t at = 0; at < data.len; at += BLOCK) {
		ZSTD_inBuffer in = {
		    data.p + at, PT_MIN(BLOCK, data.len - at), 0};
		ZSTD_outBuffer block = {packed + 4, sizeof(packed) - 4, 0};

		if (lz4)
			block.pos = (size_t)LZ4_compress_fast_continue(
			    &lz4_stream, in.src, block.dst, (int)in.size,
			    (int)block.size, 1);
		else if (ZSTD_compressStream2(
			     streams[at / BLOCK % ZSTD_STREAMS], &block, &in,
			     ZSTD_e_flush) != 0)
			errx(2, "zstd failed");
		pt_store32(packed, (uint32_t)block.pos);
		fwrite(packed, 1, 4 + block.pos, out);
	}
	for (size_t i = 0; i < ZSTD_STREAMS; i++)
		ZSTD_freeCStream(streams[i]);
}

int
main(int argc, char *argv[])
{
	bool lz4 = false;
	uint64_t wanted;
	FILE *out;
	int ch;

	while ((ch = getopt(argc, argv, "lt")) == 'l' || ch == 't')
		*(ch == 'l' ? &lz4 : &own_texts) = true;
	if (ch != -1 || argc - optind != 2 ||
	    !pt_parse_uint(pt_cstr(argv[optind]), &wanted))
		errx(2, "usage: make-tracy [-lt] ZONES FILE");
	play(wanted);
	if (own_texts && FIRST_TEXT + extras >= 1 << 24)
		errx(2, "Tracy cannot number so many texts");
	put_header_and_frames();
	put_strings();
	put_locations_and_extras();
	put_threads();
	put_plot_and_rest();
	if (data.failed)
		errx(2, "out of memory");
	if ((out = fopen(argv[optind + 1], "w")) == NULL)
		err(2, "%s", argv[optind + 1]);
	write_blocks(out, lz4);
	if (ferror(out) || fclose(out) == EOF)
		err(2, "%s", argv[optind + 1]);
	printf("zones=%" PRIu64 " frames=%" PRIu64 " wall=%" PRId64
	       " render=%" PRId64 " bytes=%zu\n",
	    total, frames, wall, render, data.len);
	return 0;
}
