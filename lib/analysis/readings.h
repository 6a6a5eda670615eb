/* A counter's values over time. Each is in force until the next. */
#ifndef PT_ANALYSIS_READINGS_H
#define PT_ANALYSIS_READINGS_H

#include "base/array.h"
#include "base/number.h"

struct pt_reading {
	int64_t time;
	double value;
};

/* {0} is empty. The owner frees at. */
struct pt_readings {
	struct pt_reading *at;
	size_t count, cap;
	bool disordered;
};

/* The values that were in force for a quarter, half and three quarters. */
struct pt_quartiles {
	double low, median, high;
};

/* In any order. Returns -1 if memory runs out. */
int pt_readings_add(struct pt_readings *, int64_t time, double value);
/* Call this before the functions below. */
void pt_readings_sort(struct pt_readings *);

/* The index of the reading in force at a time, or 0 if none is yet. */
size_t pt_readings_search(const struct pt_readings *, int64_t time);

/* Of the time from one moment to another. There must be a reading. */
struct pt_quartiles pt_readings_quartiles(
    const struct pt_readings *, int64_t from, int64_t to);

#endif
