/* The functions in the symbol tables of an ELF file, and its PLT entries. */
#ifndef PT_SYMBOL_ELF_SYMBOLS_H
#define PT_SYMBOL_ELF_SYMBOLS_H

#include "symbol/elf_file.h"
#include "symbol/ranges.h"

/*
 * Fill and finish the table, by ELF address. Returns false if the file has only
 * the symbols that it exports. A table of more than max_bytes is left out.
 */
bool pt_elf_read_symbols(
    const struct pt_elf *, size_t max_bytes, struct pt_symbols *);

/* Fill and finish a table of names such as "malloc@plt". */
void pt_elf_read_plt(const struct pt_elf *, size_t max_bytes,
    const struct pt_symbols *functions, struct pt_symbols *plt);

bool pt_elf_is_in_plt(const struct pt_elf *, uint64_t address);

/* The address of the symbol of this name and any type, or 0. */
uint64_t pt_elf_symbol_address(const struct pt_elf *, const char *name);

#endif
