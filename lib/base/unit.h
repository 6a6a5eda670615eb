/* Units of measure: reading their names, and showing amounts to people. */
#ifndef PT_BASE_UNIT_H
#define PT_BASE_UNIT_H

#include "base/number.h"

/* Amounts of one kind may be added. Readers convert all to base units. */
enum pt_unit {
	PT_UNIT_COUNT, /* any unit that is not known */
	PT_UNIT_TIME,  /* nanoseconds */
	PT_UNIT_BYTES,
};

/* The kind of a unit such as "ms" or "kilobytes", and its base units. */
enum pt_unit pt_unit_parse(struct pt_str name, int64_t *factor);

/* "count", "nanoseconds" or "bytes". */
const char *pt_unit_name(enum pt_unit);

/* An amount with its unit, as in "1.5s" or "4GB", in base units. */
bool pt_parse_amount(struct pt_str, enum pt_unit, int64_t *);

/* Short text, returned by value so that it can sit in a printf. */
struct pt_short {
	char text[PT_NUMBER_MAX + 16];
};

/* "1.23 ms", "45.6 MiB", "1,234,567". */
struct pt_short pt_human(pt_weight, enum pt_unit);

/* The same for plain integers. */
struct pt_short pt_human_time(int64_t nanoseconds);
struct pt_short pt_human_count(uint64_t);

/* A time that pt_parse_amount reads back exactly: "104.996194ms". */
struct pt_short pt_exact_time(int64_t nanoseconds);

#endif
