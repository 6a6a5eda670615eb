/* What the captures of one run share: open files, searches and warnings. */
#ifndef PT_SYMBOL_RUN_H
#define PT_SYMBOL_RUN_H

#include "codec/decoder.h"
#include "symbol/binary.h"
#include "symbol/kept.h"

/* libdw is not safe for threads, so hold the lock to use any of this. */
struct pt_symbol_run {
	pthread_mutex_t lock;
	struct pt_file_cache files;
	struct pt_strings searches;
	struct pt_binary *found; /* by the id of the search */
	size_t found_cap;
	struct pt_strings warned; /* modules whose lack of names was told */
	struct pt_parsed_names *parsed;
};

/* This alone needs no lock. */
struct pt_symbol_run *pt_symbol_run_get(
    const struct pt_decode_opts *, struct pt_error *);

/* The module's files. Each distinct module is searched for once. */
struct pt_binary pt_symbol_run_binary(struct pt_symbol_run *,
    const struct pt_decode_opts *, const struct pt_module_spec *);

/*
 * The names in a bundle's text, which is parsed once for all its captures. They
 * may be read without the lock. Each call needs one of pt_symbol_run_release.
 */
const struct pt_kept_names *pt_symbol_run_names(struct pt_symbol_run *,
    struct pt_str text, uint64_t text_hash, struct pt_error *);
void pt_symbol_run_release(
    struct pt_symbol_run *, const struct pt_kept_names *);

#endif
