/* Inlined calls, files and lines from DWARF. */
#ifndef PT_SYMBOL_DEBUG_INFO_H
#define PT_SYMBOL_DEBUG_INFO_H

#include <elfutils/libdw.h>

#include "symbol/elf_file.h"
#include "symbol/place.h"

struct pt_debug_info;

/* NULL if the file has none, or if that unpacks to more than max_bytes. */
struct pt_debug_info *pt_debug_info_open(struct pt_elf *, size_t max_bytes);
void pt_debug_info_close(struct pt_debug_info *);

/*
 * Fill the place for an ELF address, or leave it empty. Its strings last until
 * the debug information is closed.
 */
void pt_debug_info_find(
    struct pt_debug_info *, uint64_t address, struct pt_place *);

/* The unwinding rules of .debug_frame, or NULL. */
Dwarf_CFI *pt_debug_info_cfi(struct pt_debug_info *);

#endif
