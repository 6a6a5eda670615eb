/*
 * Unwinding a copy of a stack, one frame at a time, on x86-64 and arm64.
 *
 * The call frame information for an address is compiled to a rule: a short
 * program that needs nothing more of the binary, so that it can be cached and
 * kept in a bundle. pt-bundle(5) describes its bytes.
 */
#ifndef PT_SYMBOL_UNWIND_H
#define PT_SYMBOL_UNWIND_H

#include <elfutils/libdw.h>

#include "base/buf.h"

#define PT_REGISTERS 32

/* DWARF's numbers for some registers. */
enum {
	PT_X86_FP = 6,
	PT_X86_SP = 7,
	PT_X86_PC = 16,
	PT_ARM64_FP = 29,
	PT_ARM64_LR = 30,
	PT_ARM64_SP = 31,
};

struct pt_unwinder {
	unsigned machine;                 /* EM_X86_64 or EM_AARCH64 */
	uint64_t registers[PT_REGISTERS]; /* by DWARF's numbers */
	uint64_t pc;
	/* False if pc is a return address, so that the call is before it. */
	bool exact;
	struct pt_str stack; /* little-endian bytes from stack_start up */
	uint64_t stack_start;
};

/* Append the rule for an ELF address. False if the table has none. */
bool pt_unwind_compile(
    Dwarf_CFI *, unsigned machine, uint64_t address, struct pt_buf *rule);

/* The rule for code that keeps a frame pointer, as JIT compilers' code does. */
struct pt_str pt_unwind_frame_pointer_rule(unsigned machine);

/* The rule for code that has not touched the stack since it was called. */
struct pt_str pt_unwind_entry_rule(unsigned machine);

/*
 * Move to the caller. False at the outermost frame, at the end of the copy, and
 * for a rule that is empty or damaged.
 */
bool pt_unwind_step(struct pt_unwinder *, struct pt_str rule);

#endif
