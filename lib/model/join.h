/* A transform that makes one section of many, for writers of one capture. */
#ifndef PT_MODEL_JOIN_H
#define PT_MODEL_JOIN_H

#include "model/record.h"

/*
 * Records pass on as they come. Threads stay apart, metrics are united by
 * name, and times stay relative to their own capture's start. The joined
 * section has the first one's attrs, with the longest duration and the sum of
 * the runs, and without a format, period or program that another lacks. It ends
 * at finish.
 */
struct pt_sink *pt_join_new(struct pt_sink *next, struct pt_error *);

#endif
