/* The tables that follow the samples in a .ptrace that is being written. */
#ifndef PT_FORMAT_PTRACE_TABLES_H
#define PT_FORMAT_PTRACE_TABLES_H

#include "format/ptrace/ptrace.h"

/*
 * Set section; the rest starts as zeros. Say what the samples use, then settle,
 * then ask for indices and write. Running out of memory shows at the settling.
 */
struct pt_ptrace_tables {
	const struct pt_section *section;
	/* The caller counts the samples, and settling counts the rest. */
	uint64_t counts[PT_PTRACE_TABLES];
	uint64_t cut; /* names, once written */

	struct pt_ids frame_of, function_of; /* by node, and by frame */
	struct pt_ids function_named;        /* by string */
	struct pt_ids module_of, modules;    /* to rows from 1, and back */
	struct pt_ids thread_of, threads; /* likewise; some rows stay empty */
	struct pt_ids path, index_of;     /* the latter sorts the frames */
	struct pt_keys frames, functions;
	struct pt_strings codes;
	struct pt_map code_of; /* by hash */
	struct pt_ids code_at; /* by code: 1 + its offset in the blob */
	struct pt_buf blob, scratch;
	bool failed;
};

/* Keep the bytes of a line "code HASH BYTES". Other lines are skipped. */
void pt_ptrace_keep_code(struct pt_ptrace_tables *, struct pt_str line);

void pt_ptrace_use_stack(struct pt_ptrace_tables *, uint32_t node);
void pt_ptrace_use_thread(struct pt_ptrace_tables *, uint32_t thread);
/* The index of a function of that name. Ask after all stacks are in. */
uint32_t pt_ptrace_use_name(struct pt_ptrace_tables *, uint32_t string);
int pt_ptrace_settle(struct pt_ptrace_tables *, struct pt_error *);

/* Fill in the frame, function, address and thread of a sample's record. */
void pt_ptrace_place_sample(const struct pt_ptrace_tables *, uint32_t node,
    uint32_t thread, char *record);

void pt_ptrace_write_tables(struct pt_ptrace_tables *, struct pt_output *);
void pt_ptrace_tables_free(struct pt_ptrace_tables *);

#endif
