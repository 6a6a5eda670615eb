#include "render/thread_name.h"

void
pt_table_thread(struct pt_table *t, const struct pt_thread_table *r,
    uint32_t thread_row, struct pt_buf *scratch)
{
	pt_table_text(t, pt_thread_table_name(r, r->at[thread_row].name));
	pt_thread_label(scratch, r, thread_row);
	pt_table_text(t, pt_buf_str(scratch));
}

void
pt_table_origin(
    struct pt_table *t, const struct pt_thread_table *r, uint32_t thread_row)
{
	const struct pt_str tid =
	    pt_thread_table_name(r, r->at[thread_row].tid);

	/* A tid is text, because some traces have words there. */
	if (tid.len == 0)
		pt_table_blank(t);
	else
		pt_table_text(t, tid);
	pt_table_text(t, pt_thread_table_name(r, r->at[thread_row].source));
}

void
pt_thread_label(
    struct pt_buf *text, const struct pt_thread_table *r, uint32_t thread_row)
{
	const struct pt_thread_info *m = &r->at[thread_row];

	text->len = 0;
	if (r->sections > 1) {
		pt_buf_add(text, pt_thread_table_name(r, m->source));
		pt_buf_add(text, PT_STR(": "));
	}
	pt_thread_label_in_capture(text, r, thread_row);
}

void
pt_thread_label_in_capture(
    struct pt_buf *text, const struct pt_thread_table *r, uint32_t thread_row)
{
	const struct pt_thread_info *m = &r->at[thread_row];

	pt_buf_add(text, pt_thread_table_name(r, m->name));
	if (m->name_is_shared && m->tid != 0)
		pt_buf_printf(text, " (%s)", pt_thread_table_name(r, m->tid).p);
}
