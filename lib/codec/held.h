/*
 * Samples of one metric each, held back until a reader knows what the end of
 * its input tells: the names of addresses, or which metrics there are. They
 * take a fixed amount of memory, and the rest go to $TMPDIR.
 */
#ifndef PT_CODEC_HELD_H
#define PT_CODEC_HELD_H

#include "codec/decoder.h"
#include "io/spool.h"

struct pt_held_sample {
	uint32_t stack, metric; /* both numbered as the reader likes */
	uint32_t thread, labels;
	int64_t time, value;
};

static inline void
pt_hold_sample(struct pt_spool *spool, struct pt_held_sample sample)
{
	pt_spool_append(spool, &sample, sizeof(sample));
}

/* Push a sample whose stack is this node and whose metric is this column. */
static inline int
pt_push_held_sample(struct pt_decoder *d, const struct pt_held_sample *held,
    uint32_t node, int column, struct pt_error *e)
{
	struct pt_sample *sample = pt_decoder_sample(d);

	sample->node = node;
	sample->thread = held->thread;
	sample->labels = held->labels;
	sample->time = held->time;
	sample->values[column] = pt_weight_of(held->value);
	return pt_decoder_push(d, e);
}

/* The sample at *offset, which starts at 0 and advances: 1, 0 at the end, -1.
 */
static inline int
pt_next_held_sample(struct pt_spool *spool, uint64_t *offset,
    struct pt_held_sample *sample, struct pt_error *e)
{
	if (*offset == spool->size)
		return pt_spool_check(spool, e) == -1 ? -1 : 0;
	pt_spool_read(spool, *offset, sample, sizeof(*sample));
	*offset += sizeof(*sample);
	return pt_spool_check(spool, e) == -1 ? -1 : 1;
}

#endif
