/* Values on stacks, collected a metric at a time and pushed as whole samples.
 */
#ifndef PT_CODEC_CALLGRAPH_RECORDS_H
#define PT_CODEC_CALLGRAPH_RECORDS_H

#include "codec/decoder.h"

/* {0} is empty; free `at`. */
struct pt_graph_records {
	struct pt_graph_record {
		int64_t value;
		uint32_t thread, node, column;
	} * at;
	size_t count, cap;
};

int pt_graph_records_add(struct pt_graph_records *, struct pt_decoder *,
    struct pt_graph_record, struct pt_error *);

/* Push one sample for each distinct thread and stack. */
int pt_graph_records_push(
    struct pt_graph_records *, struct pt_decoder *, struct pt_error *);

#endif
