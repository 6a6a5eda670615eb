/* The size and XXH128 checksum of a file. */
#ifndef PT_IO_SUM_H
#define PT_IO_SUM_H

#include "io/input.h"

#define PT_SUM_DIGITS 32

struct pt_sum {
	uint64_t size;
	uint64_t high, low;
};

/* A sum in the making. */
struct pt_summer {
	struct XXH3_state_s *state;
	uint64_t size;
};

/* Start from {0}, or start again. */
int pt_summer_start(struct pt_summer *, struct pt_error *);
void pt_summer_add(struct pt_summer *, struct pt_str);
struct pt_sum pt_summer_sum(const struct pt_summer *);
void pt_summer_free(struct pt_summer *);

struct pt_sum pt_sum_of(struct pt_str);

/* Consume and sum all that is left. */
int pt_sum_input(struct pt_input *, struct pt_sum *, struct pt_error *);

/* The checksum as xxhsum spells it. Parsing leaves the size alone. */
void pt_sum_format(struct pt_sum, char text[PT_SUM_DIGITS + 1]);
bool pt_sum_parse(struct pt_str, struct pt_sum *);

/* Whether the checksums are equal, which settles the sizes too. */
static inline bool
pt_sum_equal(struct pt_sum a, struct pt_sum b)
{
	return a.high == b.high && a.low == b.low;
}

#endif
