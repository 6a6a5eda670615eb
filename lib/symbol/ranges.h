/* A map from ranges of addresses to ids, and symbol tables built on it. */
#ifndef PT_SYMBOL_RANGES_H
#define PT_SYMBOL_RANGES_H

#include "base/hash.h"

/*
 * {0} is empty. Add all ranges, finish, and then look addresses up. Where
 * ranges overlap, the one that was added last wins. If memory runs out, the map
 * finds nothing.
 */
struct pt_ranges {
	struct pt_range {
		uint64_t low, high;
		uint32_t id, order;
	} * added;
	size_t nadded, added_cap;

	/* Each piece lasts until the next one starts. */
	struct pt_range_piece {
		uint64_t start;
		uint32_t id;
	} * pieces;
	size_t npieces;
	bool failed;
};

/* From low up to, but not including, high. The id is not 0. */
void pt_ranges_add(
    struct pt_ranges *, uint64_t low, uint64_t high, uint32_t id);
void pt_ranges_finish(struct pt_ranges *);
/* The id, or 0. */
uint32_t pt_ranges_find(const struct pt_ranges *, uint64_t address);
void pt_ranges_free(struct pt_ranges *);

/* The same, with a copy of a name for each range. */
struct pt_symbols {
	struct pt_ranges ranges;
	struct pt_strings names;
};

void pt_symbols_add(
    struct pt_symbols *, uint64_t address, uint64_t size, struct pt_str name);
void pt_symbols_free(struct pt_symbols *);

/* The name, or "". The table's ranges must be finished. */
static inline struct pt_str
pt_symbols_find(const struct pt_symbols *table, uint64_t address)
{
	return pt_strings_get(
	    &table->names, pt_ranges_find(&table->ranges, address));
}

#endif
