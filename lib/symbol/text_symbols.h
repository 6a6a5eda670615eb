/* Symbol tables that are text: the kernel's, and those of JIT compilers. */
#ifndef PT_SYMBOL_TEXT_SYMBOLS_H
#define PT_SYMBOL_TEXT_SYMBOLS_H

#include "io/input.h"
#include "symbol/ranges.h"

/*
 * Each fills and finishes the table. Lines of another form are skipped, and so
 * is whatever comes after max_bytes or a failure to read.
 */

/* Lines of "START SIZE NAME". A later line replaces what it overlaps. */
void pt_read_jit_map(struct pt_input *, size_t max_bytes, struct pt_symbols *);

/* The addresses of the symbols that perf locates a kernel by; 0 if absent. */
struct pt_kernel_start {
	uint64_t text, stext;
};

/* Lines of "ADDRESS TYPE NAME". */
void pt_read_kallsyms(struct pt_input *, size_t max_bytes, struct pt_symbols *,
    struct pt_kernel_start *);

#endif
