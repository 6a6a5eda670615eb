#include "render/frametime_meanwhile.h"

#include <math.h>
#include <stdio.h>

#include "render/frametime.h"
#include "render/thread_name.h"

/* Prose has at most this many lines of each kind. */
#define LINES_OF_A_KIND 3

static pt_weight
weight_of(double time)
{
	return (pt_weight)time * PT_WEIGHT_ONE;
}

struct pt_short
pt_meanwhile_value(const struct pt_meanwhile *row, double value)
{
	struct pt_short text;

	if (row->kind != PT_MEANWHILE_COUNTER)
		return pt_human(weight_of(value), PT_UNIT_TIME);
	if (value >= 0 && value < 1e15 && value == floor(value))
		return pt_human_count((uint64_t)value);
	snprintf(text.text, sizeof(text.text), "%.6g", value);
	return text;
}

struct pt_meanwhile_amount
pt_meanwhile_spell(const struct pt_frametimes *f,
    const struct pt_meanwhile *row, struct pt_buf *text)
{
	const struct pt_thread_table *names = &f->thread_table;
	const struct pt_str name = pt_thread_table_name(names, row->name);
	struct pt_short usual = {""};
	struct pt_meanwhile_amount amount;

	pt_thread_label_in_capture(text, names, row->thread_row);
	pt_buf_add(text, PT_STR(": "));
	if (row->kind == PT_MEANWHILE_WAIT)
		pt_buf_add(text,
		    name.len > 0 ? PT_STR("switched out to ") :
				   PT_STR("switched out"));
	pt_buf_add(text, name);
	if (row->kind == PT_MEANWHILE_COUNTER ||
	    (row->kind == PT_MEANWHILE_WORK && row->usual > 0))
		snprintf(usual.text, sizeof(usual.text), ", usually %.30s",
		    pt_meanwhile_value(row, row->usual).text);
	snprintf(amount.text, sizeof(amount.text), " %s%.30s%s",
	    row->kind == PT_MEANWHILE_COUNTER ? "= " : "",
	    pt_meanwhile_value(row, row->value).text, usual.text);
	return amount;
}

static void
write_line(struct pt_table *t, const struct pt_frametimes *f,
    const struct pt_meanwhile *row, const char *lead, struct pt_buf *text)
{
	struct pt_meanwhile_amount amount;

	text->len = 0;
	amount = pt_meanwhile_spell(f, row, text);
	pt_table_title(t, lead, pt_buf_str(text), "%s", amount.text);
}

void
pt_table_meanwhile(struct pt_table *t, const struct pt_frametimes *f,
    const struct pt_frametime *frame)
{
	size_t counts[PT_MEANWHILE_COUNTER + 1] = {0}, rest = 0;
	struct pt_buf text = {0};

	for (size_t i = 0; i < frame->nmeanwhile; i++) {
		const struct pt_meanwhile *row =
		    &f->meanwhile[frame->first_meanwhile + i];

		if (++counts[row->kind] > LINES_OF_A_KIND)
			rest++;
		else
			write_line(t, f, row,
			    i == 0 ? "  meanwhile  " : "             ", &text);
	}
	if (rest > 0)
		pt_table_line(t, PT_DIM,
		    "             %s more; --meanwhile shows all",
		    pt_human_count(rest).text);
	pt_table_free_text(t, &text);
}

static void
write_value(struct pt_table *t, const struct pt_meanwhile *row, double value)
{
	char bare[PT_NUMBER_MAX];

	if (row->kind != PT_MEANWHILE_COUNTER) {
		pt_table_amount(t, weight_of(value), PT_UNIT_TIME);
		return;
	}
	*pt_put_real(bare, value, false) = '\0';
	pt_table_number(t, pt_meanwhile_value(row, value).text, bare);
}

int
pt_meanwhile_write(const struct pt_report *report,
    const struct pt_frametimes *f, struct pt_error *e)
{
	static const char *const kinds[] = {"work", "wait", "counter"};
	const struct pt_thread_table *names = &f->thread_table;
	const struct pt_column columns[] = {
	    {"frame", NULL, 0},
	    {"start", NULL, PT_COLUMN_MACHINE_ONLY},
	    {"duration", NULL, 0},
	    {"kind", NULL, PT_COLUMN_LEFT},
	    PT_THREAD_COLUMNS(PT_COLUMN_LEFT),
	    {"name", NULL, PT_COLUMN_STRETCH},
	    {"value", NULL, 0},
	    {"usual", NULL, 0},
	    PT_ORIGIN_COLUMNS(names),
	};
	struct pt_table *t =
	    pt_table_new(report, columns, PT_COUNT(columns), e);
	struct pt_buf label = {0};
	size_t count = 0;

	if (t == NULL)
		return -1;
	pt_frametimes_heading(t, f);
	for (size_t k = 0; k < f->nkept; k++) {
		const struct pt_frametime *frame = &f->kept[k];

		for (size_t i = 0; i < frame->nmeanwhile; i++, count++) {
			const struct pt_meanwhile *row =
			    &f->meanwhile[frame->first_meanwhile + i];

			pt_table_count(t, (int64_t)frame->number);
			pt_table_time(t, frame->start);
			pt_table_time(t, frame->duration);
			pt_table_text(t, pt_cstr(kinds[row->kind]));
			pt_table_thread(t, names, row->thread_row, &label);
			pt_table_text(
			    t, pt_thread_table_name(names, row->name));
			write_value(t, row, row->value);
			write_value(t, row, row->usual);
			pt_table_origin(t, names, row->thread_row);
		}
	}
	if (count == 0 && f->total > 0)
		pt_table_line(t, PT_PLAIN,
		    "nothing unusual went on during the worst frames");
	return pt_table_end_with(t, &label, e);
}
