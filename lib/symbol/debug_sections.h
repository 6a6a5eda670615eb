/* Getting the DWARF sections of an ELF file ready for libdw. */
#ifndef PT_SYMBOL_DEBUG_SECTIONS_H
#define PT_SYMBOL_DEBUG_SECTIONS_H

#include "symbol/elf_file.h"

/* {0} is empty. The file refers to these bytes, so they must outlive its DWARF.
 */
struct pt_debug_sections {
	void **unpacked;
	size_t count, cap;
};

/*
 * Hide the sections that a profile does not need, and unpack the rest out of
 * the budget. Returns NULL, or what is wrong with them.
 */
const char *pt_debug_sections_load(
    struct pt_debug_sections *, struct pt_elf *, size_t *budget);
void pt_debug_sections_free(struct pt_debug_sections *);

#endif
