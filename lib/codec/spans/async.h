/*
 * Async slices, such as requests in flight. Their begins and ends pair by id,
 * even across threads, and a slice nests only in one with the same id. They lie
 * on async tracks of the thread on which they began.
 */
#ifndef PT_CODEC_SPANS_ASYNC_H
#define PT_CODEC_SPANS_ASYNC_H

#include "codec/spans/build.h"

struct pt_async_item {
	struct pt_span_item item; /* a begin, an end or a whole slice */
	uint64_t id;
	uint32_t process; /* any number that tells processes apart */
	uint32_t thread;  /* of the section, by the time that it is pushed */
	size_t order;     /* in the file; set by pt_async_list_add */
};

/* {0} is empty. */
struct pt_async_list {
	struct pt_async_item *items;
	size_t count, cap;
};

int pt_async_list_add(struct pt_decoder *, struct pt_async_list *,
    struct pt_async_item, struct pt_error *);

/*
 * Make each begin a slice, and drop the ends. A slice that was still running
 * ends at `last`.
 */
int pt_async_pair(
    struct pt_span_builder *, struct pt_async_list *, int64_t last);

/* Push whole slices, with their self times in the column of the metric. */
int pt_async_push(struct pt_span_builder *, struct pt_async_list *, int column);

#endif
