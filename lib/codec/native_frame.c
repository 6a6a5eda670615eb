#include "codec/native_frame.h"

#include "codec/demangle.h"
#include "model/attrs.h"

void
pt_name_by_module(struct pt_buf *b, struct pt_str path)
{
	const bool is_pseudo =
	    pt_str_starts(path, "[") && pt_str_ends(path, "]");
	const struct pt_str name = is_pseudo ? path : pt_str_basename(path);
	const bool bare = !pt_str_starts(name, "[") || !pt_str_ends(name, "]");

	pt_buf_repeat(b, '[', bare);
	pt_buf_add(b, name.len > 0 ? name : PT_STR("unknown"));
	pt_buf_repeat(b, ']', bare);
}

uint32_t
pt_add_native_frame(struct pt_decoder *d, const struct pt_native_frame *f)
{
	struct pt_section *s = d->section;
	struct pt_frame frame = {.module = f->module,
	    .file = pt_add_string(s, f->file),
	    .line = f->line,
	    .address = f->address};

	if (f->symbol.len == 0) {
		pt_name_by_module(
		    &d->scratch, pt_string(s, pt_module(s, f->module)->path));
		frame.name = pt_add_buf(s, &d->scratch);
	} else {
		frame.name = pt_add_symbol(d, f->symbol);
		if (!pt_str_equal(pt_string(s, frame.name), f->symbol))
			pt_attr_add(
			    &d->scratch, PT_ATTR_SYSTEM_NAME, f->symbol);
	}
	if (f->inlined)
		pt_attr_add_int(&d->scratch, PT_ATTR_INLINE, 1);
	frame.attrs = pt_add_buf(s, &d->scratch);
	return pt_add_frame(s, frame);
}
