/*
 * The spool holds blocks, each after its length. A record is its kind and then
 * varints, to keep it small: a queue may hold a whole capture.
 */
#include "transform/record_queue.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/varint.h"

#define BLOCK_BYTES ((size_t)64 << 10)

/* The kinds of record other than events. */
enum {
	SAMPLE,
	SAMPLE_WITH_ATTRS
};

/* Rotated, so that PT_NO_TIME takes one byte. */
static inline char *
put_time(char *p, int64_t time)
{
	return pt_varint_put(p, (uint64_t)time << 1 | (uint64_t)time >> 63);
}

static inline int64_t
take_time(const char **p)
{
	uint64_t n = pt_varint_take(p);

	return (int64_t)(n >> 1 | n << 63);
}

/* With a NUL after it. */
static void
add_text(struct pt_buf *block, struct pt_str text)
{
	char len[PT_VARINT_MAX];

	pt_buf_add(
	    block, pt_str(len, (size_t)(pt_varint_put(len, text.len) - len)));
	pt_buf_add(block, text);
	pt_buf_char(block, '\0');
}

static struct pt_str
take_text(const char **p)
{
	size_t len = pt_varint_take(p);

	*p += len + 1;
	return pt_str(*p - len - 1, len);
}

static void
save_block(struct pt_record_queue *t)
{
	pt_spool_append(&t->spool, &t->block.len, sizeof(t->block.len));
	pt_spool_append(&t->spool, t->block.p, t->block.len);
	t->block.len = 0;
}

/* Room for a record's numbers, or NULL. */
static char *
start_record(struct pt_record_queue *t, size_t numbers)
{
	if (t->block.len >= BLOCK_BYTES)
		save_block(t);
	return pt_buf_reserve(&t->block, numbers * PT_VARINT_MAX);
}

void
pt_record_queue_sample(struct pt_record_queue *t, const struct pt_sample *r,
    size_t nvalues, uint64_t tag)
{
	char *p = start_record(t, 8 + 2 * nvalues);

	if (p == NULL)
		return;
	*p++ = r->attrs == NULL ? SAMPLE : SAMPLE_WITH_ATTRS;
	p = pt_varint_put(p, r->node);
	p = pt_varint_put(p, r->thread);
	p = pt_varint_put(p, r->labels);
	p = put_time(p, r->time);
	p = put_time(p, r->duration);
	p = pt_varint_put(p, nvalues);
	for (size_t i = 0; i < nvalues; i++) {
		p = pt_varint_put(p, (uint64_t)r->values[i]);
		p = pt_varint_put(
		    p, (uint64_t)((pt_uint128)r->values[i] >> 64));
	}
	t->block.len = (size_t)(pt_varint_put(p, tag) - t->block.p);
	if (r->attrs != NULL)
		add_text(&t->block, pt_cstr(r->attrs));
}

/* Gives its tag. Metrics that are newer than the sample are 0. */
static uint64_t
take_sample(const char **p, struct pt_sample *r, size_t nmetrics)
{
	const bool has_attrs = *(*p)++ == SAMPLE_WITH_ATTRS;
	uint64_t nvalues, tag;

	r->node = (uint32_t)pt_varint_take(p);
	r->thread = (uint32_t)pt_varint_take(p);
	r->labels = (uint32_t)pt_varint_take(p);
	r->time = take_time(p);
	r->duration = take_time(p);
	nvalues = pt_varint_take(p);
	for (size_t i = 0; i < nmetrics; i++) {
		pt_uint128 low = i < nvalues ? pt_varint_take(p) : 0;
		pt_uint128 high = i < nvalues ? pt_varint_take(p) : 0;

		r->values[i] = (pt_weight)(high << 64 | low);
	}
	tag = pt_varint_take(p);
	r->attrs = has_attrs ? take_text(p).p : NULL;
	return tag;
}

void
pt_record_queue_event(struct pt_record_queue *t, const struct pt_event *event)
{
	char *p = start_record(t, 5);

	if (p == NULL)
		return;
	*p++ = (char)event->kind;
	p = pt_varint_put(p, event->node);
	p = pt_varint_put(p, event->thread);
	p = put_time(p, event->time);
	t->block.len = (size_t)(put_time(p, event->duration) - t->block.p);
	add_text(&t->block, event->type);
	add_text(&t->block, event->text);
	add_text(&t->block, event->attrs);
}

static struct pt_event
take_event(const char **p)
{
	struct pt_event event = {.kind = (enum pt_event_kind) * (*p)++};

	event.node = (uint32_t)pt_varint_take(p);
	event.thread = (uint32_t)pt_varint_take(p);
	event.time = take_time(p);
	event.duration = take_time(p);
	event.type = take_text(p);
	event.text = take_text(p);
	event.attrs = take_text(p);
	return event;
}

int
pt_record_queue_check(const struct pt_record_queue *t, struct pt_error *e)
{
	return t->block.failed ? pt_nomem(e) : pt_spool_check(&t->spool, e);
}

/* Push the samples that come next in the block, as one batch. */
static int
flush_samples(struct pt_record_queue *t, const char **p, struct pt_section *s,
    struct pt_sink *sink, struct pt_error *e)
{
	const char *end = t->block.p + t->block.len;
	struct pt_sample batch[PT_BATCH], *r = batch;

	if (PT_GROW(t->values, t->values_cap, PT_BATCH * s->nmetrics + 1) == -1)
		return pt_nomem(e);
	for (; r < batch + PT_BATCH && *p < end && **p <= SAMPLE_WITH_ATTRS;
	     r++) {
		uint64_t tag;

		r->values = t->values + (size_t)(r - batch) * s->nmetrics;
		tag = take_sample(p, r, s->nmetrics);
		if (tag != 0 && t->revise(t, s, r, tag, e) == -1)
			return -1;
	}
	return pt_sink_samples(sink, s, batch, (size_t)(r - batch), e);
}

static int
flush_block(struct pt_record_queue *t, struct pt_section *s,
    struct pt_sink *sink, struct pt_error *e)
{
	int status = pt_record_queue_check(t, e);

	for (const char *p = t->block.p;
	     status == 0 && (size_t)(p - t->block.p) < t->block.len;) {
		struct pt_event event;

		if (*p <= SAMPLE_WITH_ATTRS) {
			status = flush_samples(t, &p, s, sink, e);
		} else {
			event = take_event(&p);
			status = pt_sink_event(sink, s, &event, e);
		}
	}
	return status;
}

int
pt_record_queue_flush(struct pt_record_queue *t, struct pt_section *s,
    struct pt_sink *sink, struct pt_error *e)
{
	size_t *len = &t->block.len;

	if (*len > 0)
		save_block(t);
	/* The buffer has held each block before, so it has the room. */
	for (uint64_t at = 0; at < t->spool.size; at += sizeof(*len) + *len) {
		pt_spool_read(&t->spool, at, len, sizeof(*len));
		pt_spool_read(&t->spool, at + sizeof(*len), t->block.p, *len);
		if (flush_block(t, s, sink, e) == -1)
			return -1;
	}
	*len = 0;
	pt_spool_clear(&t->spool);
	return pt_record_queue_check(t, e);
}

void
pt_record_queue_free(struct pt_record_queue *t)
{
	pt_spool_free(&t->spool);
	pt_buf_free(&t->block);
	free(t->values);
}
