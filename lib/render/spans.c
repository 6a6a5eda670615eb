#include "render/spans.h"

#include <stdio.h>

#include "base/text.h"
#include "model/record.h"

#define LEAST_NAME 12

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
pt_table_moment(struct pt_table *t, int64_t time)
{
	char bare[PT_NUMBER_MAX];

	if (time == PT_NO_TIME) {
		pt_table_blank(t);
		return;
	}
	*pt_put_int(bare, time) = '\0';
	pt_table_number(t, pt_exact_time(time).text, bare);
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

void
pt_table_title(struct pt_table *t, const struct pt_report *report,
    struct pt_str name, const char *format, ...)
{
	struct pt_buf escaped = {0}, line = {0};
	size_t room = SIZE_MAX;
	char rest[256];
	va_list args;

	va_start(args, format);
	vsnprintf(rest, sizeof(rest), format, args);
	va_end(args);
	if (report->width > 0)
		room = PT_MAX(report->width, strlen(rest) + LEAST_NAME) -
		    strlen(rest);
	pt_escape(&escaped, name);
	pt_text_fit(&line, pt_buf_str(&escaped), room);
	pt_table_line(t, PT_BOLD, "%s%s", pt_buf_cstr(&line), rest);
	line.failed |= escaped.failed;
	line.len = 0;
	pt_output_drain(report->out, &line); /* only to pass on a failure */
	pt_buf_free(&escaped);
	pt_buf_free(&line);
}

void
pt_table_rest(
    struct pt_table *t, uint64_t count, uint64_t limit, const char *noun)
{
	const uint64_t rest = count - pt_rows_shown(count, limit);

	if (count == 0)
		pt_table_line(t, PT_BOLD, "no %ss", noun);
	else if (rest > 0)
		pt_table_line(t, PT_DIM, "%s more %s%s; -n 0 shows all",
		    pt_human_count(rest).text, noun, pt_plural(rest));
}

int
pt_table_end_with(struct pt_table *t, struct pt_buf *text, struct pt_error *e)
{
	const bool failed = text->failed;

	pt_buf_free(text);
	if (!failed)
		return pt_table_end(t, e);
	pt_table_free(t);
	return pt_nomem(e);
}
