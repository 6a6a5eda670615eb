#include "render/member.h"

void
pt_table_thread(struct pt_table *t, const struct pt_roster *r, uint32_t member,
    struct pt_buf *scratch)
{
	pt_table_text(t, pt_roster_name(r, r->at[member].name));
	pt_member_label(scratch, r, member);
	pt_table_text(t, pt_buf_str(scratch));
}

void
pt_table_origin(struct pt_table *t, const struct pt_roster *r, uint32_t member)
{
	const struct pt_str tid = pt_roster_name(r, r->at[member].tid);

	/* A tid is text, because some traces have words there. */
	if (tid.len == 0)
		pt_table_blank(t);
	else
		pt_table_text(t, tid);
	pt_table_text(t, pt_roster_name(r, r->at[member].source));
}

void
pt_member_label(struct pt_buf *text, const struct pt_roster *r, uint32_t member)
{
	const struct pt_member *m = &r->at[member];

	text->len = 0;
	if (r->sections > 1) {
		pt_buf_add(text, pt_roster_name(r, m->source));
		pt_buf_add(text, PT_STR(": "));
	}
	pt_buf_add(text, pt_roster_name(r, m->name));
	if (m->namesake && m->tid != 0)
		pt_buf_printf(text, " (%s)", pt_roster_name(r, m->tid).p);
}
