/* Stable sorts of items. Each needs room for count / 2 spare items. */
#ifndef PT_CODEC_SPANS_SORT_H
#define PT_CODEC_SPANS_SORT_H

#include "codec/spans/list.h"

void pt_span_sort_by_time(
    struct pt_span_item *, size_t count, struct pt_span_item *spare);
/* By time, and the longer first of two that start together. */
void pt_span_sort_parents_first(
    struct pt_span_item *, size_t count, struct pt_span_item *spare);

#endif
