/*
 * Tables count their own bytes, but not the room that they grow into, nor what
 * the rest of the process holds. So as a count grows, the process is measured.
 */
#ifndef PT_IO_MEMORY_LIMIT_H
#define PT_IO_MEMORY_LIMIT_H

#include "base/array.h"
#include "io/os.h"

/* The process is measured when a count passes a multiple of this power of 2. */
#define PT_MEMORY_STEP ((size_t)256 << 10)
/* Buffers alone take a few MiB, so a lower limit applies only to the counts. */
#define PT_LEAST_MEASURED ((size_t)16 << 20)

/* The program and its libraries, which the measurement leaves out. */
#define PT_PROGRAM_BYTES ((size_t)8 << 20)

static inline bool
pt_process_is_over(size_t limit)
{
	return pt_os_holds_more_than(
	    PT_MAX(limit, PT_LEAST_MEASURED + PT_PROGRAM_BYTES) -
	    PT_PROGRAM_BYTES);
}

/* A count has gone from one value to another: is the process over the limit? */
static inline bool
pt_memory_is_over(size_t before, size_t after, size_t limit)
{
	return before / PT_MEMORY_STEP != after / PT_MEMORY_STEP &&
	    pt_process_is_over(limit);
}

#endif
