/*
 * Naming the addresses of one capture. Most readers need none of this: see
 * symbol/stage.h.
 *
 * A module is named from the user's --symbols, else from what its bundle keeps,
 * else from this machine's files, and else from the symbols that the capture
 * carries. Nothing here uses the network. A file that is missing or damaged
 * costs its names and is no failure; the section remembers a lack of memory.
 */
#ifndef PT_SYMBOL_SYMBOLIZER_H
#define PT_SYMBOL_SYMBOLIZER_H

#include "codec/decoder.h"
#include "symbol/module.h"
#include "symbol/place.h"

struct pt_symbolizer;

/* It adds to the decoder's present section. */
struct pt_symbolizer *pt_symbolizer_new(struct pt_decoder *, struct pt_error *);
void pt_symbolizer_free(struct pt_symbolizer *);

/*
 * Find the module's files, and return an id for it; 0 names nothing. `row` is
 * the module in the section.
 */
uint32_t pt_symbolizer_module(
    struct pt_symbolizer *, const struct pt_module_spec *, uint32_t row);

struct pt_address {
	uint32_t module; /* from pt_symbolizer_module */
	bool is_leaf;    /* the sample was taken there */
	/* As the spec says. For a caller it must lie within the call. */
	uint64_t lookup;
	uint64_t shown; /* what the frames get as their address */
};

/*
 * Add the frames of an address to the section, outermost first, and return how
 * many they are: 0 if it has no name. Callers cache the result.
 */
size_t pt_symbolizer_frames(
    struct pt_symbolizer *, struct pt_address, uint32_t frames[PT_MAX_INLINED]);

/* The rule for pt_unwind_step, which may be empty. It lasts as the symbolizer
 * does.
 */
struct pt_str pt_symbolizer_rule(
    struct pt_symbolizer *, uint32_t module, uint64_t address);

/* Give one warning for the modules that lacked names, once in a run for each.
 */
void pt_symbolizer_warn(struct pt_symbolizer *);

#endif
