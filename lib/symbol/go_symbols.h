/* The functions of a Go program, from the table that its runtime uses. */
#ifndef PT_SYMBOL_GO_SYMBOLS_H
#define PT_SYMBOL_GO_SYMBOLS_H

#include "symbol/elf_file.h"
#include "symbol/ranges.h"

/* Add them by ELF address, if it is a 64-bit program of Go 1.18 or later. */
void pt_go_add_symbols(
    const struct pt_elf *, size_t max_bytes, struct pt_symbols *);

#endif
