#include "codec/thread.h"

#include "model/attrs.h"

uint32_t
pt_decoder_thread(struct pt_decoder *d, struct pt_thread_spec spec)
{
	struct pt_thread row = {.name = pt_add_string(d->section, spec.name)};

	if (spec.tid.p != NULL)
		pt_attr_add(&d->scratch, PT_ATTR_TID, spec.tid);
	if (spec.pid.p != NULL)
		pt_attr_add(&d->scratch, PT_ATTR_PID, spec.pid);
	if (spec.process.p != NULL)
		pt_attr_add(&d->scratch, PT_ATTR_PROCESS, spec.process);
	row.attrs = pt_add_buf(d->section, &d->scratch);
	return pt_add_thread(d->section, row);
}
