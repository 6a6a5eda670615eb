/*
 * The names that a bundle keeps: every answer that the binaries gave while its
 * captures were read, so that they can be given again when the binaries are
 * gone. pt-bundle(5) defines the text. Captures of one build share answers.
 */
#ifndef PT_SYMBOL_KEPT_H
#define PT_SYMBOL_KEPT_H

#include "base/array.h"
#include "base/buf.h"
#include "base/hash.h"
#include "symbol/place.h"

/* {0} is empty. Like a FILE it remembers failure, which printing reports. */
struct pt_kept_names {
	struct pt_strings strings;  /* symbols and files */
	struct pt_strings binaries; /* what tells each from the others */
	struct pt_strings modules;  /* a capture's key, a NUL, and a module */
	struct pt_ids binary_of_module;
	struct pt_keys questions;
	struct pt_strings answers;
	struct pt_ids answer_of_question;
	struct pt_buf scratch;
	bool failed;
};

/* Add to empty names what the text holds. An error starts with "line N". */
int pt_kept_parse(
    struct pt_kept_names *, struct pt_str text, struct pt_error *);
/* Append the text, which is empty if no module was noted. */
int pt_kept_print(
    const struct pt_kept_names *, struct pt_buf *, struct pt_error *);
void pt_kept_free(struct pt_kept_names *);

/*
 * Note the binary that named a capture's module, and return its id. With an
 * empty identity the id is 0, which says that none was found.
 */
uint32_t pt_kept_add_module(struct pt_kept_names *, const char *capture,
    struct pt_str module, struct pt_str identity);
void pt_kept_add_place(struct pt_kept_names *, uint32_t binary,
    uint64_t address, const struct pt_place *);
void pt_kept_add_rule(struct pt_kept_names *, uint32_t binary, uint64_t address,
    struct pt_str rule);

/* Threads may call these three at once. The first is false if not noted. */
bool pt_kept_find_module(const struct pt_kept_names *, const char *capture,
    struct pt_str module, uint32_t *binary);
void pt_kept_find_place(const struct pt_kept_names *, uint32_t binary,
    uint64_t address, struct pt_place *);
struct pt_str pt_kept_find_rule(
    const struct pt_kept_names *, uint32_t binary, uint64_t address);

#endif
