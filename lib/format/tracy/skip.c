/* The tables that pt has no records for. They are walked and counted. */
#include <stdlib.h>

#include "format/tracy/reader.h"

/* Tracy writes a list of context switches for each of so many processors. */
#define PROCESSORS 256
/* Cycles, instructions, cache references and misses, branches and misses. */
#define HARDWARE_COUNTERS 6

/* Skip a list whose items are some bytes and a list. Count the inner items. */
static uint64_t
skip_lists(struct pt_tracy *t, size_t head, size_t size, const char *what)
{
	uint64_t left = pt_cursor_u64(&t->c, what), total = 0;

	while (pt_tracy_next(t, &left)) {
		pt_tracy_skip(t, head, what);
		total += pt_tracy_skip_list(t, size, what);
	}
	return total;
}

/* Skip bytes that follow their 32-bit length. */
static void
skip_blob(struct pt_tracy *t, const char *what)
{
	pt_tracy_skip(t, pt_cursor_u32(&t->c, what), what);
}

/* Packages hold dies, from 0.11.2; those hold cores, and those threads. */
void
pt_tracy_skip_processors(struct pt_tracy *t)
{
	const char *const what = "the list of processors";
	uint64_t packages = pt_cursor_u64(&t->c, what);

	while (pt_tracy_next(t, &packages)) {
		uint64_t dies = 1;

		if (pt_tracy_since(t, 11, 2)) {
			pt_tracy_skip(t, 4, what);
			dies = pt_cursor_u64(&t->c, what);
		}
		while (pt_tracy_next(t, &dies)) {
			pt_tracy_skip(t, 4, what);
			skip_lists(t, 4, 4, what);
		}
	}
}

void
pt_tracy_skip_sections(struct pt_tracy *t)
{
	const char *const what = "the sections";

	if (pt_tracy_since(t, 13, 5)) {
		t->left_out[PT_TRACY_SECTIONS] = skip_lists(t, 2, 15, what);
		pt_tracy_skip_list(t, 5, what);
	} else if (pt_tracy_since(t, 13, 4)) {
		t->left_out[PT_TRACY_SECTIONS] =
		    pt_tracy_skip_list(t, 15, what);
	}
}

void
pt_tracy_skip_locks(struct pt_tracy *t)
{
	uint64_t left = pt_cursor_u64(&t->c, "the number of locks");

	while (pt_tracy_next(t, &left)) {
		pt_tracy_skip(t, 27, "a lock");
		pt_tracy_skip_list(t, 8, "a lock's threads");
		t->left_out[PT_TRACY_LOCK_EVENTS] +=
		    pt_tracy_skip_list(t, 12, "a lock's events");
	}
}

/* A GPU zone is its start, a list of children, and its end. */
static void
skip_gpu_zones(struct pt_tracy *t)
{
	const char *const what = "a GPU zone";
	const size_t end_bytes = pt_tracy_since(t, 12, 4) ? 18 : 16;
	uint64_t left = pt_cursor_u64(&t->c, what), *siblings = NULL;
	size_t depth = 0, cap = 0;

	while (!t->c.failed && (left > 0 || depth > 0)) {
		if (left == 0) {
			pt_tracy_skip(t, end_bytes, what);
			left = siblings[--depth];
		} else if (PT_TRACY_GROW(t, siblings, cap, depth + 1)) {
			siblings[depth++] = left - 1;
			pt_tracy_skip(t, 23, what);
			left = pt_cursor_u64(&t->c, what);
			t->left_out[PT_TRACY_GPU_ZONES]++;
		}
	}
	free(siblings);
}

void
pt_tracy_skip_gpu(struct pt_tracy *t)
{
	const bool has_notes = pt_tracy_since(t, 12, 4);
	uint64_t contexts;

	pt_tracy_skip(t, 16, "the number of GPU zones");
	contexts = pt_cursor_u64(&t->c, "the number of GPU contexts");
	while (pt_tracy_next(t, &contexts)) {
		uint64_t threads;

		pt_tracy_skip(t, 33, "a GPU context");
		if (has_notes)
			pt_tracy_skip_list(t, 11, "the names of GPU notes");
		threads = pt_cursor_u64(&t->c, "a GPU context's threads");
		while (pt_tracy_next(t, &threads)) {
			pt_tracy_skip(t, 8, "a GPU context's threads");
			skip_gpu_zones(t);
		}
		if (has_notes)
			skip_lists(t, 2, 16, "the GPU notes");
	}
}

void
pt_tracy_skip_memory(struct pt_tracy *t)
{
	uint64_t pools = pt_cursor_u64(&t->c, "the number of memory pools");

	pt_tracy_skip(t, 8, "the number of allocations");
	while (pt_tracy_next(t, &pools)) {
		pt_tracy_skip(t, 8, "a memory pool");
		t->left_out[PT_TRACY_ALLOCATIONS] +=
		    pt_tracy_skip_list(t, 42, "the allocations");
		/* Two counts before the allocations, and four totals after. */
		pt_tracy_skip(t, 16 + 32, "the allocations");
	}
}

static void
skip_frame_images(struct pt_tracy *t)
{
	const char *const what = "a frame image";
	uint64_t left;

	skip_blob(t, "the dictionary of frame images");
	left = pt_cursor_u64(&t->c, "the number of frame images");
	t->left_out[PT_TRACY_FRAME_IMAGES] = left;
	while (pt_tracy_next(t, &left)) {
		const uint64_t width = pt_cursor_u16(&t->c, what);
		const uint64_t height = pt_cursor_u16(&t->c, what);

		/* A flag, and then half a byte for each pixel. */
		pt_tracy_skip(t, 1 + width * height / 2, what);
	}
}

static void
skip_scheduling(struct pt_tracy *t)
{
	const char *const what = "the context switches";

	t->left_out[PT_TRACY_CONTEXT_SWITCHES] =
	    skip_lists(t, 8, pt_tracy_since(t, 11, 3) ? 36 : 35, what);
	pt_tracy_skip(t, 8, what);
	for (int i = 0; i < PROCESSORS; i++)
		pt_tracy_skip_list(t, 18, what);
	pt_tracy_skip_list(t, 16, "the processes of threads");
	pt_tracy_skip_list(t, 24, "the running times of threads");
}

static void
skip_symbols(struct pt_tracy *t)
{
	uint64_t left;

	pt_tracy_skip(t, 16, "the symbols");
	pt_tracy_skip_list(t, 32, "the symbols");
	left = pt_cursor_u64(&t->c, "the machine code");
	while (pt_tracy_next(t, &left)) {
		pt_tracy_skip(t, 8, "the machine code");
		skip_blob(t, "the machine code");
	}
	pt_tracy_skip_list(t, 16, "the symbols of addresses");
}

static void
skip_hardware_samples(struct pt_tracy *t)
{
	const char *const what = "the hardware samples";
	uint64_t left = pt_cursor_u64(&t->c, what);

	while (pt_tracy_next(t, &left)) {
		pt_tracy_skip(t, 8, what);
		for (int i = 0; i < HARDWARE_COUNTERS; i++)
			t->left_out[PT_TRACY_HARDWARE_SAMPLES] +=
			    pt_tracy_skip_list(t, 8, what);
	}
}

void
pt_tracy_skip_rest(struct pt_tracy *t)
{
	uint64_t files;

	pt_tracy_skip_list(t, 9, "the application's notes");
	skip_frame_images(t);
	skip_scheduling(t);
	skip_symbols(t);
	skip_hardware_samples(t);
	files = pt_cursor_u64(&t->c, "the number of source files");
	while (pt_tracy_next(t, &files)) {
		skip_blob(t, "a source file's name");
		skip_blob(t, "a source file");
	}
}

void
pt_tracy_warn_left_out(const struct pt_tracy *t)
{
	static const struct {
		const char *name, *plural_ending;
	} nouns[PT_TRACY_OMISSIONS] = {
	    [PT_TRACY_GPU_ZONES] = {"GPU zone", "s"},
	    [PT_TRACY_LOCK_EVENTS] = {"lock event", "s"},
	    [PT_TRACY_ALLOCATIONS] = {"memory allocation", "s"},
	    [PT_TRACY_CONTEXT_SWITCHES] = {"context switch", "es"},
	    [PT_TRACY_WAIT_STACKS] = {"wait stack", "s"},
	    [PT_TRACY_HARDWARE_SAMPLES] = {"hardware sample", "s"},
	    [PT_TRACY_VSYNC_MARKS] = {"vsync mark", "s"},
	    [PT_TRACY_SECTIONS] = {"section", "s"},
	    [PT_TRACY_FRAME_IMAGES] = {"frame image", "s"},
	};
	struct pt_buf list = {0};

	for (size_t i = 0; i < PT_TRACY_OMISSIONS; i++)
		if (t->left_out[i] > 0)
			pt_buf_printf(&list, "%s%" PRIu64 " %s%s",
			    list.len > 0 ? ", " : "", t->left_out[i],
			    nouns[i].name,
			    t->left_out[i] > 1 ? nouns[i].plural_ending : "");
	if (list.len > 0)
		pt_decoder_warn(t->d, "left out %s", pt_buf_cstr(&list));
	pt_buf_free(&list);
}
