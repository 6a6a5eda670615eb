#include "model/record.h"

#include <stdlib.h>

void *
pt_sink_new(const struct pt_sink_ops *ops, size_t size, struct pt_error *e)
{
	struct pt_sink *sink = calloc(1, size);

	if (sink == NULL)
		pt_nomem(e);
	else
		sink->ops = ops;
	return sink;
}
