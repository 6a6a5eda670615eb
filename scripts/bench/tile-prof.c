/*
 * usage: tile-prof BLOCKS RECORDING FILE
 *
 * Make a real easy_profiler recording long: repeat each thread's records,
 * shifted in time, until there are at least so many, and print the number of
 * copies. One block, "Whole run", is put around the first thread, which is the
 * worst case for a reader that streams. The recording must be of version 2.1,
 * without context switches.
 */
#include <err.h>
#include <inttypes.h>
#include <stdio.h>

#include "base/number.h"
#include "format/easyprof/easyprof.h"
#include "io/input.h"

#define WRAPPER "Whole run"
#define WRAPPER_SIZE (PT_EASYPROF_NAME + sizeof(WRAPPER))

/* Where the header has its fields, and where a descriptor has its kind. */
enum {
	VERSION = 4,
	BEGIN = 24,
	END = 32,
	MEMORY = 40,
	RECORDS = 56,
	DESCRIPTORS = 60,
	THREADS = 64,
	BOOKMARKS = 68,
	HEADER_SIZE = 72,
	KIND = 12
};

struct tiler {
	struct pt_input *in;
	FILE *out;
	uint64_t copies, begin, step; /* the times are in ticks */
};

static char *
take(struct tiler *t, size_t size)
{
	struct pt_error e;

	if (pt_input_take(t->in, size, "a record", &e) == NULL)
		errx(2, "%s", e.text);
	return t->in->p - size;
}

/* Take a 16-bit size, and return the bytes that it counts. */
static char *
take_record(struct tiler *t)
{
	return take(t, pt_load16(take(t, 2)));
}

static void
put(struct tiler *t, const char *start, const char *end)
{
	if (start < end && fwrite(start, (size_t)(end - start), 1, t->out) != 1)
		err(2, "cannot write");
}

static void
tile_thread(struct tiler *t, bool wrapped)
{
	char *const start = take(t, 8), *first;
	uint32_t count;

	take_record(t);
	if (pt_load32(take(t, 4)) != 0)
		errx(2, "the recording has context switches");
	count = pt_load32(take(t, 4));
	first = t->in->p;
	pt_store32(first - 4, (uint32_t)(count * t->copies + wrapped));
	put(t, start, first);
	while (count-- > 0)
		if (pt_load16(take_record(t) - 2) < PT_EASYPROF_NAME)
			errx(2, "a block is too short");
	for (uint64_t copy = 0; copy < t->copies; copy++) {
		put(t, first, t->in->p);
		for (char *p = first + 2; p < t->in->p;
		     p += pt_load16(p - 2) + 2) {
			pt_store64(p + PT_EASYPROF_BEGIN,
			    pt_load64(p + PT_EASYPROF_BEGIN) + t->step);
			pt_store64(p + PT_EASYPROF_END,
			    pt_load64(p + PT_EASYPROF_END) + t->step);
		}
	}
}

static void
put_wrapper(struct tiler *t, uint32_t descriptor)
{
	char record[2 + WRAPPER_SIZE], *p = record + 2;

	pt_store16(record, WRAPPER_SIZE);
	pt_store64(p + PT_EASYPROF_BEGIN, t->begin);
	pt_store64(p + PT_EASYPROF_END, t->begin + t->step * t->copies);
	pt_store32(p + PT_EASYPROF_ID, descriptor);
	memcpy(p + PT_EASYPROF_NAME, WRAPPER, sizeof(WRAPPER));
	put(t, record, record + sizeof(record));
}

static void
tile(struct tiler *t, uint64_t blocks)
{
	char *const header = take(t, HEADER_SIZE);
	const uint32_t records = pt_load32(header + RECORDS);
	uint32_t block = 0; /* a descriptor for the wrapper */

	if (pt_load32(header + VERSION) < PT_EASYPROF_VERSION(2, 1, 0) ||
	    records == 0 || blocks > INT32_MAX)
		errx(
		    2, "the recording is old or empty, or BLOCKS is too large");
	t->copies = (blocks + records - 1) / records;
	t->begin = pt_load64(header + BEGIN);
	t->step = 2 * (pt_load64(header + END) - t->begin);
	pt_store64(header + END, t->begin + t->step * t->copies);
	pt_store64(header + MEMORY,
	    pt_load64(header + MEMORY) * t->copies + WRAPPER_SIZE);
	pt_store32(header + RECORDS, (uint32_t)(records * t->copies + 1));
	pt_store16(header + BOOKMARKS, 0);
	for (uint32_t i = 0; i < pt_load32(header + DESCRIPTORS); i++)
		if (take_record(t)[KIND] == PT_EASYPROF_BLOCK)
			block = i;
	put(t, header, t->in->p);
	for (uint32_t i = 0; i < pt_load32(header + THREADS); i++) {
		tile_thread(t, i == 0);
		if (i == 0)
			put_wrapper(t, block);
	}
	fputs(PT_EASYPROF_MAGIC, t->out);
}

int
main(int argc, char *argv[])
{
	struct tiler t = {0};
	struct pt_error e;
	uint64_t blocks;

	if (argc != 4 || !pt_parse_uint(pt_cstr(argv[1]), &blocks))
		errx(2, "usage: tile-prof BLOCKS RECORDING FILE");
	if ((t.in = pt_input_open(argv[2], NULL, &e)) == NULL ||
	    pt_input_slurp(t.in, SIZE_MAX, &e) == -1)
		errx(2, "%s", e.text);
	if ((t.out = fopen(argv[3], "w")) == NULL)
		err(2, "%s", argv[3]);
	tile(&t, blocks);
	if (fclose(t.out) == EOF)
		err(2, "%s", argv[3]);
	pt_input_close(t.in);
	printf("%" PRIu64 "\n", t.copies);
	return 0;
}
