/* The kernel that pt is running on. Only Linux has these. */
#ifndef PT_SYMBOL_HOST_H
#define PT_SYMBOL_HOST_H

#include "symbol/elf_file.h"

#define PT_HOST_KALLSYMS "/proc/kallsyms"

bool pt_host_has_build_id(const char *recorded);
bool pt_host_has_release(const char *release);

/* What tells a file from an earlier one with its inode number; 0 if unknown. */
uint32_t pt_host_inode_generation(int fd);

/* Open a copy of this process's vDSO. */
bool pt_host_open_vdso(struct pt_elf *);

#endif
