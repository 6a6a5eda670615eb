/* One ELF file, mapped into memory: what it is, and what it holds. */
#ifndef PT_SYMBOL_ELF_FILE_H
#define PT_SYMBOL_ELF_FILE_H

#include <gelf.h>

#include "base/buf.h"

/* The longest build id that is kept, in hexadecimal digits. */
#define PT_BUILD_ID_MAX 128

struct pt_elf {
	Elf *elf;
	char *image; /* its bytes, unless they are mapped from a file */
	GElf_Ehdr header;
	char build_id[PT_BUILD_ID_MAX + 1]; /* in hexadecimal, or "" */
	GElf_Phdr *segments;                /* those of type PT_LOAD */
	size_t nsegments;
	bool has_code; /* false for a separate debug file */
	bool has_symtab, has_dwarf;
	bool has_descriptor;
	int fd;
};

/* Where dwz has put the DWARF that several files have in common. */
struct pt_shared_link {
	const char *path;
	char build_id[PT_BUILD_ID_MAX + 1];
};

/*
 * Both give false unless it is a program or library, or has DWARF. The first
 * takes over fd.
 */
bool pt_elf_open(struct pt_elf *, int fd);
/* Takes over the bytes, which are from malloc. */
bool pt_elf_adopt(struct pt_elf *, char *image, size_t size);
void pt_elf_close(struct pt_elf *);

/*
 * A file with DWARF stays open until this is called, because libdw learns from
 * the descriptor in which folder to look for .dwo files.
 */
void pt_elf_close_descriptor(struct pt_elf *);

/* False if the file has no .gnu_debugaltlink. */
bool pt_elf_shared_link(const struct pt_elf *, struct pt_shared_link *);

/* The section after this one (after NULL, the first), or NULL. */
Elf_Scn *pt_elf_next_section(
    const struct pt_elf *, Elf_Scn *, GElf_Shdr *, const char **name);
/* The bytes of the named section; none if it is absent. */
struct pt_str pt_elf_section(const struct pt_elf *, const char *name);

/* The ELF address of the code at this file offset; false if there is none. */
bool pt_elf_address(const struct pt_elf *, uint64_t offset, uint64_t *address);

/*
 * The same for a debug file, which does not have the program's file offsets.
 * They follow from a mapping that is just as long as the code segment.
 */
bool pt_elf_address_by_mapping(const struct pt_elf *, uint64_t mapping_offset,
    uint64_t mapping_size, uint64_t offset, uint64_t *address);

/* Append the bytes as hexadecimal digits. */
void pt_add_hex_bytes(struct pt_buf *, struct pt_str bytes);

/* The GNU build id in a run of notes in this machine's byte order, or none. */
struct pt_str pt_build_id_of_notes(struct pt_str notes);

/* Whether a file's build id is the recorded one, which perf pads or cuts. */
bool pt_build_id_matches(const char *recorded, const char *actual);

#endif
