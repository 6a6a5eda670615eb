#include "codec/track.h"

#include "model/attrs.h"

uint32_t
pt_decoder_track(
    struct pt_decoder *d, uint32_t thread, uint32_t number, bool async)
{
	struct pt_section *s = d->section;
	struct pt_thread row = s->threads[thread];

	pt_attrs_append(&d->scratch, pt_string(s, row.attrs));
	pt_attr_add_uint(&d->scratch, PT_ATTR_TRACK, number);
	if (async)
		pt_attr_add_int(&d->scratch, PT_ATTR_ASYNC, 1);
	row.attrs = pt_add_buf(s, &d->scratch);
	return pt_add_thread(s, row);
}
