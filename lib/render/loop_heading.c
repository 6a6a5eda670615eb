#include "render/loop_heading.h"

void
pt_table_loop_heading(struct pt_table *t, const struct pt_loop_heading *h)
{
	struct pt_buf name = {0};

	if (h->frames == 0) {
		pt_table_line(t, PT_BOLD, "no frames");
		return;
	}
	if (h->kind != PT_LOOP_OF_SPANS)
		pt_buf_add(&name, PT_STR("the marks "));
	pt_buf_add(&name, h->name);
	if (h->kind != PT_LOOP_OF_MARKS) {
		pt_buf_add(&name, PT_STR(" on "));
		pt_buf_add(&name, h->thread);
	}
	if (h->names_differ)
		pt_buf_add(&name, PT_STR(" and others"));
	pt_table_title(t, "main loop: ", pt_buf_str(&name), ", %s frame%s%s",
	    pt_human_count(h->frames).text, pt_plural(h->frames),
	    h->captures > 1 ? " in all" : "");
	pt_table_free_text(t, &name);
}
