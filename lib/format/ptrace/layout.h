/* Finding the tables of a .ptrace, in each layout that there has been. */
#ifndef PT_FORMAT_PTRACE_LAYOUT_H
#define PT_FORMAT_PTRACE_LAYOUT_H

#include "format/ptrace/ptrace.h"

/* The first modules lack a start and a limit, and padding at the end. */
#define PT_PTRACE_OLD_MODULE_SIZE 604

/* The pointers are into the input's buffer, and last until its next read. */
struct pt_ptrace_layout {
	uint32_t version;
	const uint8_t *bytes;
	const uint8_t *session; /* NULL in the earliest files */
	struct pt_ptrace_extent {
		const uint8_t *at;
		uint32_t count;
		size_t size; /* of a record */
	} tables[PT_PTRACE_TABLES];
};

/* The size of the header, or 0 if these are not the first bytes of one. */
size_t pt_ptrace_header_size(struct pt_str head);

/*
 * Consume the whole trace, and check that each table is inside it. What
 * follows is the tail of an older trace that this one was written over.
 */
int pt_ptrace_load(
    struct pt_decoder *, struct pt_ptrace_layout *, struct pt_error *);

#endif
