/* What a capture says of a module, which is all there is to find it by. */
#ifndef PT_SYMBOL_MODULE_H
#define PT_SYMBOL_MODULE_H

#include "symbol/ranges.h"

enum pt_module_kind {
	PT_MODULE_FILE,
	PT_MODULE_VDSO,
	PT_MODULE_JIT, /* its path is that of a perf map */
	PT_MODULE_KERNEL,
	/* A loadable module or BPF program. The other fields are the kernel's.
	 */
	PT_MODULE_KERNEL_EXTENSION,
};

/* What the addresses in a file count from. Kernel and JIT ones are absolute. */
enum pt_address_base {
	PT_FILE_OFFSET,
	PT_ELF_ADDRESS,
	PT_IMAGE_OFFSET, /* from where the file's first byte was loaded */
	/* An ELF address if the program is linked there, else a file offset. */
	PT_ADDRESS_OR_OFFSET,
};

/* No string is NULL; an unknown one is "". */
struct pt_module_spec {
	enum pt_module_kind kind;
	enum pt_address_base base;
	const char *path;
	const char *build_id; /* lowercase hexadecimal */
	/* The part of the file that was mapped; the size is 0 if unknown. */
	uint64_t mapping_offset, mapping_size;

	/*
	 * Without a build id, only the user's --symbols are searched, unless
	 * this says that the capture was probably recorded on this machine.
	 */
	bool is_local;
	/* A local file that changed after this second is another build. */
	int64_t recorded_at;
	/* So is one whose inode differs from this. Both are 0 if unknown. */
	uint64_t inode, generation;

	const char *kernel_release;
	/* Where one symbol of the kernel was, usually _text; 0 if unknown. */
	const char *kernel_symbol;
	uint64_t kernel_address;

	/* Names that the capture itself holds, or NULL. It outlives the
	 * symbolizer.
	 */
	const struct pt_symbols *carried;
};

/* Whether it is the path of a JIT compiler's map, such as /tmp/perf-12.map. */
static inline bool
pt_is_jit_map(struct pt_str path)
{
	return pt_str_starts(pt_str_basename(path), "perf-") &&
	    pt_str_ends(path, ".map");
}

#endif
