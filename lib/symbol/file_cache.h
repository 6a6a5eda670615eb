/*
 * The files that hold names, each opened once however many paths lead to it.
 * A table is read when it is first needed. Nothing here takes a lock.
 */
#ifndef PT_SYMBOL_FILE_CACHE_H
#define PT_SYMBOL_FILE_CACHE_H

#include <sys/stat.h>

#include "symbol/debug_info.h"
#include "symbol/text_symbols.h"

enum pt_symbol_file_kind {
	PT_FILE_ELF,
	PT_FILE_KALLSYMS,
	PT_FILE_JIT_MAP,
};

struct pt_symbol_file {
	bool usable;
	char *path; /* the first that led to it */
	struct stat stat;
	uint32_t generation; /* of its inode, or 0 if unknown */
	struct pt_elf elf;   /* all zeros for a text file */
	struct pt_kernel_start kernel_start;

	size_t max_bytes;
	struct pt_symbols symbols, plt;
	struct pt_debug_info *debug_info;
	struct pt_symbol_file *shared; /* has the rest of its DWARF; or NULL */
	Dwarf_CFI *eh_frame;
	bool has_all_symbols; /* known once the symbols are read */
	bool read_symbols, read_plt, read_debug_info, read_eh_frame;
};

/* {0} is empty; set max_bytes, the most that one file's tables may take. */
struct pt_file_cache {
	size_t max_bytes;
	struct pt_keys identities;
	struct pt_symbol_file **files; /* by the id of their identity, less 1 */
	size_t cap;
};

/* NULL unless it is a regular file that can be read. It may not be usable. */
struct pt_symbol_file *pt_file_cache_open(
    struct pt_file_cache *, const char *path, enum pt_symbol_file_kind);
/* This process's own vDSO, or NULL. */
struct pt_symbol_file *pt_file_cache_vdso(struct pt_file_cache *);
void pt_file_cache_free(struct pt_file_cache *);

const struct pt_symbols *pt_symbol_file_functions(struct pt_symbol_file *);
/* `functions` names the targets of indirect functions. */
const struct pt_symbols *pt_symbol_file_plt(
    struct pt_symbol_file *, const struct pt_symbols *functions);
/* These two may be NULL. */
struct pt_debug_info *pt_symbol_file_debug_info(struct pt_symbol_file *);
Dwarf_CFI *pt_symbol_file_eh_frame(struct pt_symbol_file *);

#endif
