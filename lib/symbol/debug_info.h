/* Inlined calls, files and lines from DWARF. */
#ifndef PT_SYMBOL_DEBUG_INFO_H
#define PT_SYMBOL_DEBUG_INFO_H

#include <elfutils/libdw.h>

#include "symbol/elf_file.h"
#include "symbol/place.h"

struct pt_debug_info;

/*
 * `shared` is that of the file which pt_elf_shared_link names, or NULL. Returns
 * NULL only if memory runs out; what cannot be read is empty.
 */
struct pt_debug_info *pt_debug_info_open(
    struct pt_elf *, const struct pt_debug_info *shared, size_t max_bytes);
void pt_debug_info_close(struct pt_debug_info *);

/* Why answers so far were incomplete, such as "is damaged"; or NULL. */
const char *pt_debug_info_problem(struct pt_debug_info *);

/*
 * Fill the place for an ELF address, or leave it empty. Its strings last until
 * the debug information is closed. Files and lines take most of the time.
 */
void pt_debug_info_find(struct pt_debug_info *, uint64_t address,
    bool with_lines, struct pt_place *);

/* The unwinding rules of .debug_frame, or NULL. */
Dwarf_CFI *pt_debug_info_cfi(struct pt_debug_info *);

#endif
