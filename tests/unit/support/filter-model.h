/*
 * A simple, slow model of pt-filter. Time is a few hundred ticks, a function
 * is a letter, and a stack is a string.
 */
#ifndef TESTS_UNIT_SUPPORT_FILTER_MODEL_H
#define TESTS_UNIT_SUPPORT_FILTER_MODEL_H

#include "transform/filter.h"

#define MODEL_TICKS 200
#define MODEL_FUNCTIONS "abcdef"
#define MODEL_HIDDEN '#'

struct model_span {
	char thread, label; /* 'p' to 'r', and 'u' or 'v' */
	char stack[16];
	int start, end, wall, calls;
};

/* By thread, and then in the stream's order. */
struct model {
	struct model_span at[2000];
	int count;
};

/* Each function's module and file, as letters. */
char model_module(char function);
char model_file(char function);

/* Trees of spans, with ties, gaps and instants at either end of a span. */
void model_generate(struct model *);

/* A stable sort by thread and start. */
void model_sort(struct model *);

/* Patterns are single letters, and a rename is /x/y/. */
void model_filter(struct model *, const struct pt_filter_opts *);

#endif
