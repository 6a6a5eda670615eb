#include "codec/callgraph/records.h"

#include <stdlib.h>

int
pt_graph_records_add(struct pt_graph_records *records, struct pt_decoder *d,
    struct pt_graph_record record, struct pt_error *e)
{
	if (record.value == 0)
		return 0;
	if (PT_DECODER_GROW(
		d, records->at, records->cap, records->count + 1, e) == -1)
		return -1;
	records->at[records->count++] = record;
	return 0;
}

static int
by_stack(const void *left, const void *right)
{
	const struct pt_graph_record *a = left, *b = right;
	const uint64_t x = pt_pair(a->thread, a->node),
		       y = pt_pair(b->thread, b->node);

	return PT_ORDER(x, y);
}

int
pt_graph_records_push(
    struct pt_graph_records *records, struct pt_decoder *d, struct pt_error *e)
{
	const struct pt_graph_record *at = records->at;

	if (records->count > 1)
		qsort(records->at, records->count, sizeof(*at), by_stack);
	for (size_t i = 0; i < records->count;) {
		const struct pt_graph_record *first = &at[i];
		struct pt_sample *sample = pt_decoder_sample(d);

		sample->thread = first->thread;
		sample->node = first->node;
		for (; i < records->count && by_stack(first, &at[i]) == 0; i++)
			sample->values[at[i].column] +=
			    pt_weight_of(at[i].value);
		if (pt_decoder_push(d, e) == -1)
			return -1;
	}
	return 0;
}
