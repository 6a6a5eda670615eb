/* The files that were found for a module, and the questions that they answer.
 */
#ifndef PT_SYMBOL_BINARY_H
#define PT_SYMBOL_BINARY_H

#include "symbol/file_cache.h"
#include "symbol/module.h"

struct pt_binary {
	/* The program itself, for its segments and .eh_frame; or NULL. */
	struct pt_symbol_file *code;
	/* The file with the most names, which may be that one; or NULL. */
	struct pt_symbol_file *names;
	bool from_user;    /* some of it came from --symbols */
	bool by_path_only; /* it is at the recorded path, with no id to check */
	uint64_t kernel_shift; /* add it to a recorded address of the kernel */

	/* For messages: a file that was turned down, and why; or NULL. */
	const char *rejected, *reason;
	bool is_other_file; /* the reason is that its inode differs */
};

/* Fill the place for an address, which is as the spec says. */
void pt_binary_find(const struct pt_binary *, const struct pt_module_spec *,
    uint64_t address, bool with_lines, struct pt_place *);

/* Append the rule that unwinds from an address, if there is one. */
void pt_binary_rule(const struct pt_binary *, const struct pt_module_spec *,
    uint64_t address, struct pt_buf *rule);

#endif
