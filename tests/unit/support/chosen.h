/* A fuzzer's bytes as choices. Past their end, each choice is 0. */
#ifndef TESTS_UNIT_SUPPORT_CHOSEN_H
#define TESTS_UNIT_SUPPORT_CHOSEN_H

#include "base/array.h"
#include "base/buf.h"

#define ONE_OF(bytes, array) (array)[choose(bytes, PT_COUNT(array))]

/* Each takes what it uses off the bytes. */
unsigned choose(struct pt_str *bytes, unsigned count);
bool rarely(struct pt_str *bytes);
/* Small, or now and then at an edge of 32 or 64 bits; never INT64_MIN. */
int64_t choose_number(struct pt_str *bytes);

/*
 * Append a well-formed stream with any times, nesting and weights. Its
 * functions include a and b, and some have names that need escaping.
 */
void choose_stream(struct pt_buf *, struct pt_str bytes);

#endif
