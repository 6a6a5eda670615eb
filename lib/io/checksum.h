/* The size and XXH128 checksum of a file. */
#ifndef PT_IO_CHECKSUM_H
#define PT_IO_CHECKSUM_H

#include "io/input.h"

#define PT_CHECKSUM_DIGITS 32

struct pt_checksum {
	uint64_t size;
	uint64_t high, low;
};

/* A sum in the making. */
struct pt_checksummer {
	struct XXH3_state_s *state;
	uint64_t size;
};

/* Start from {0}, or start again. */
int pt_checksummer_start(struct pt_checksummer *, struct pt_error *);
void pt_checksummer_add(struct pt_checksummer *, struct pt_str);
struct pt_checksum pt_checksummer_result(const struct pt_checksummer *);
void pt_checksummer_free(struct pt_checksummer *);

struct pt_checksum pt_checksum_of(struct pt_str);

/* Consume the rest of the input and compute its checksum. */
int pt_checksum_input(
    struct pt_input *, struct pt_checksum *, struct pt_error *);

/* The checksum as xxhsum spells it. Parsing leaves the size alone. */
void pt_checksum_format(struct pt_checksum, char text[PT_CHECKSUM_DIGITS + 1]);
bool pt_checksum_parse(struct pt_str, struct pt_checksum *);

/* Equal checksums imply equal sizes. */
static inline bool
pt_checksum_equal(struct pt_checksum a, struct pt_checksum b)
{
	return a.high == b.high && a.low == b.low;
}

#endif
