#include "codec/spans/nested.h"

#include <stdlib.h>

#include "base/varint.h"

/* How many spans wait in memory. They go to the spool together, as a chunk. */
#define WAITING_SPANS 16384

/*
 * In a chunk, a span is varints: its node, its labels, its start less that of
 * the span before, its duration plus 1, and its self time. A span that was
 * still open has 0 for the duration, and then room for this structure.
 */
struct patch {
	int64_t duration, self;
};
#define SPAN_BYTES_MAX (4 * PT_VARINT_MAX + sizeof(struct patch))

struct chunk_header {
	size_t bytes, spans;
};

int
pt_nested_thread(struct pt_nested *n, uint32_t thread, struct pt_error *e)
{
	if (PT_GROW(n->levels, n->levels_cap, 2) == -1 ||
	    PT_GROW(n->waiting, n->waiting_cap, WAITING_SPANS) == -1)
		return pt_nomem(e);
	n->levels[0] = (struct pt_nested_level){0};
	n->thread = thread;
	n->now = -PT_NESTED_MAX_TIME;
	n->keeps_order = !n->d->sink->ignores_order;
	return 0;
}

static int
spill(struct pt_nested *n, struct pt_error *e)
{
	const uint64_t offset = n->spool.size + sizeof(struct chunk_header);
	char *const bytes =
	    pt_buf_reserve(&n->chunk, n->nwaiting * SPAN_BYTES_MAX);
	char *p = bytes;
	struct chunk_header header = {.spans = n->nwaiting};
	uint64_t previous = 0;

	if (bytes == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < header.spans; i++) {
		const struct pt_nested_span span = n->waiting[i];

		p = pt_varint_put(p, span.node);
		p = pt_varint_put(p, span.labels);
		p = pt_varint_put(p, (uint64_t)span.start - previous);
		p = pt_varint_put(p, (uint64_t)(span.duration + 1));
		previous = (uint64_t)span.start;
		if (span.duration >= 0) {
			p = pt_varint_put(p, (uint64_t)span.self);
			continue;
		}
		n->levels[++n->spilled_depth].position =
		    offset + (uint64_t)(p - bytes);
		memset(p, 0, sizeof(struct patch));
		p += sizeof(struct patch);
	}
	header.bytes = (size_t)(p - bytes);
	pt_spool_append(&n->spool, &header, sizeof(header));
	pt_spool_append(&n->spool, bytes, header.bytes);
	n->nwaiting = 0;
	return pt_spool_check(&n->spool, e);
}

int
pt_nested_make_room(struct pt_nested *n, struct pt_error *e)
{
	if (PT_DECODER_GROW(n->d, n->levels, n->levels_cap, n->depth + 2, e) ==
	    -1)
		return -1;
	return n->nwaiting < n->waiting_cap ? 0 : spill(n, e);
}

static inline int
push_span(struct pt_nested *n, struct pt_nested_span span, struct pt_error *e)
{
	const struct pt_sample sample = {.node = span.node,
	    .thread = n->thread,
	    .labels = span.labels,
	    .time = span.start,
	    .duration = span.duration};

	return pt_decoder_span(n->d, sample, span.self, e);
}

static int
push_chunk(struct pt_nested *n, const char *p, size_t spans, struct pt_error *e)
{
	uint64_t start = 0;

	while (spans-- > 0) {
		struct pt_nested_span span;
		struct patch patch;

		span.node = (uint32_t)pt_varint_take(&p);
		span.labels = (uint32_t)pt_varint_take(&p);
		span.start = (int64_t)(start += pt_varint_take(&p));
		span.duration = (int64_t)pt_varint_take(&p) - 1;
		if (span.duration >= 0) {
			span.self = (int64_t)pt_varint_take(&p);
		} else {
			memcpy(&patch, p, sizeof(patch));
			p += sizeof(patch);
			span.duration = patch.duration;
			span.self = patch.self;
		}
		if (push_span(n, span, e) == -1)
			return -1;
	}
	return 0;
}

static int
push_spilled(struct pt_nested *n, struct pt_error *e)
{
	for (uint64_t offset = 0; offset < n->spool.size;) {
		struct chunk_header header;

		/* The buffer has held each of these chunks before. */
		pt_spool_read(&n->spool, offset, &header, sizeof(header));
		offset += sizeof(header);
		pt_spool_read(&n->spool, offset, n->chunk.p, header.bytes);
		offset += header.bytes;
		if (pt_spool_check(&n->spool, e) == -1 ||
		    push_chunk(n, n->chunk.p, header.spans, e) == -1)
			return -1;
	}
	pt_spool_clear(&n->spool);
	return 0;
}

int
pt_nested_settle(
    struct pt_nested *n, int64_t duration, int64_t self, struct pt_error *e)
{
	const uint64_t position = n->levels[n->depth + 1].position;
	const size_t count = n->nwaiting;

	if (n->depth < n->spilled_depth) {
		const struct patch patch = {duration, self};

		pt_spool_write(&n->spool, position, &patch, sizeof(patch));
		if (--n->spilled_depth > 0)
			return 0;
		if (push_spilled(n, e) == -1)
			return -1;
	} else {
		n->waiting[position].duration = duration;
		n->waiting[position].self = self;
	}
	n->nwaiting = 0;
	for (size_t i = 0; i < count; i++)
		if (push_span(n, n->waiting[i], e) == -1)
			return -1;
	return 0;
}

int
pt_nested_leave_all(struct pt_nested *n, struct pt_error *e)
{
	while (n->depth > 0)
		if (pt_nested_leave(n, n->now, e) == -1)
			return -1;
	return 0;
}

void
pt_nested_free(struct pt_nested *n)
{
	free(n->levels);
	free(n->waiting);
	pt_spool_free(&n->spool);
	pt_buf_free(&n->chunk);
}
