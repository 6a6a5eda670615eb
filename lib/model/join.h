/* A transform that makes one section of many, for writers of one capture. */
#ifndef PT_MODEL_JOIN_H
#define PT_MODEL_JOIN_H

#include "model/record.h"

/*
 * Records are passed on as they come. Threads stay apart, metrics are matched
 * by name, and times stay relative to their own capture's start. The attrs are
 * a merge's, but with the first capture's source and start, and the longest
 * duration. The joined section ends at finish.
 */
struct pt_sink *pt_join_new(struct pt_sink *next, struct pt_error *);

/* Before finish: mark the joined section as lacking part of the input. */
void pt_join_mark_incomplete(struct pt_sink *join);

#endif
