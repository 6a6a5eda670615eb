#include "view/draw_parts.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "render/table.h"
#include "view/search.h"

#define FULL_BLOCK 0x2588 /* the next seven characters are ever narrower */

/* A narrower box drops a name's namespace, and cuts off the end of the rest. */
#define ROOM_FOR_BOTH_ENDS 28

struct pt_pen
pt_view_pen(const struct pt_view *v, struct pt_canvas *c, int row)
{
	return pt_pen(c, PT_VIEW_HEADING_ROWS + row, 0,
	    row >= 0 && row < v->height ? v->columns : 0);
}

void
pt_pen_start_row(
    struct pt_pen *pen, struct pt_look look, struct pt_target target)
{
	pen->look = look;
	pen->target = target;
	pt_pen_fill(pen, ' ');
}

struct pt_look
pt_pen_tinted(const struct pt_pen *pen, uint32_t ink, uint8_t attributes)
{
	if (pen->look.paper != PT_INK_DEFAULT)
		return pen->look;
	return (struct pt_look){.ink = ink, .attributes = attributes};
}

void
pt_pen_cell(struct pt_pen *pen, int width, const char *text, uint32_t ink,
    uint8_t attributes)
{
	const struct pt_look look = pen->look;

	pen->look = pt_pen_tinted(pen, ink, attributes);
	pt_pen_right(pen, width, text);
	pen->look = look;
}

uint32_t
pt_heat_ink(double percent)
{
	const enum pt_color heat = pt_heat(fabs(percent));

	return heat == PT_RED ? PT_INK_RED :
	    heat == PT_YELLOW ? PT_INK_YELLOW :
				PT_INK_DEFAULT;
}

uint32_t
pt_change_ink(pt_weight change)
{
	return change > 0 ? PT_INK_RED :
	    change < 0    ? PT_INK_GREEN :
			    PT_INK_DEFAULT;
}

/* A count is written in full. Room is left for a sign and a fraction. */
int
pt_amount_width(pt_weight largest, enum pt_unit unit)
{
	const int needed =
	    (int)strlen(pt_human(pt_weight_abs(largest), unit).text) + 3;

	return unit == PT_UNIT_TIME ? PT_AMOUNT_WIDTH :
				      PT_MAX(needed, PT_AMOUNT_WIDTH);
}

struct pt_short
pt_signed_amount(pt_weight amount, enum pt_unit unit)
{
	struct pt_short s;

	snprintf(s.text, sizeof(s.text), "%s%.50s", amount > 0 ? "+" : "",
	    pt_human(amount, unit).text);
	return s;
}

void
pt_pen_percent(struct pt_pen *pen, double percent, bool heat)
{
	struct pt_short s;

	snprintf(s.text, sizeof(s.text), "%.1f%%", percent);
	pt_pen_cell(pen, PT_PERCENT_WIDTH, s.text,
	    heat ? pt_heat_ink(percent) : PT_INK_DEFAULT, 0);
}

void
pt_pen_meter(struct pt_pen *pen, int width, double part, uint32_t ink)
{
	struct pt_pen bar = pt_pen_take(pen, width);
	int eighths = (int)lround(fmin(fabs(part), 1) * (width - 2) * 8);

	pt_pen_take(&bar, 2);
	bar.look.ink = ink;
	for (; eighths > 0; eighths -= 8) {
		const struct pt_pen cell = pt_pen_take(&bar, 1);

		pt_pen_fill(
		    &cell, (uint32_t)(FULL_BLOCK + 8 - PT_MIN(eighths, 8)));
	}
}

void
pt_pen_function(struct pt_pen *pen, const struct pt_view *v, struct pt_str name)
{
	const struct pt_look look = pen->look;

	if (pt_search_matches(&v->search, name) && look.paper == PT_INK_DEFAULT)
		pen->look = PT_LOOK_MATCH;
	pt_pen_name(pen, name);
	pen->look = look;
}

/* "run(int)" for "game::Job::run(int)", and "Get" for "net/http.Get". */
static struct pt_str
unqualified(struct pt_str name)
{
	size_t start = 0;
	int depth = 0;

	for (size_t i = 0; i + 1 < name.len; i++) {
		const char c = name.p[i];

		depth += (c == '<' || c == '(' || c == '[') -
		    (depth > 0 && (c == '>' || c == ')' || c == ']'));
		if (depth == 0 && c == ' ')
			break;
		if (depth == 0 && (c == '.' || c == ':' || c == '/') &&
		    (isalpha((unsigned char)name.p[i + 1]) ||
			name.p[i + 1] == '_'))
			start = i + 1;
	}
	return pt_str_from(name, start);
}

void
pt_pen_label(struct pt_pen *pen, struct pt_str name)
{
	const size_t room = (size_t)PT_MAX(pen->end - pen->x, 0);

	if (name.len > room && room < ROOM_FOR_BOTH_ENDS)
		pt_pen_text(pen, unqualified(name));
	else
		pt_pen_name(pen, name);
}

void
pt_pen_subject(struct pt_pen *pen, struct pt_str name, struct pt_buf *details)
{
	const int end = pen->end;

	pt_pen_start_row(pen, PT_LOOK_STRONG, (struct pt_target){0});
	pt_pen_take(pen, 1);
	pen->end =
	    PT_MAX(end - (int)pt_text_width(pt_buf_str(details)), end / 4);
	pt_pen_name(pen, name);
	pen->end = end;
	pen->look = PT_LOOK_PLAIN;
	pt_pen_text(pen, pt_buf_str(details));
	pen->canvas->failed |= details->failed;
	pt_buf_free(details);
}

void
pt_draw_notice(const struct pt_view *v, struct pt_canvas *c, const char *text)
{
	struct pt_str rest = pt_cstr(text);

	for (int row = v->height / 3; rest.len > 0 && row < v->height; row++) {
		const struct pt_str line =
		    pt_text_take_line(&rest, PT_MIN(v->columns, 70));
		struct pt_pen pen = pt_view_pen(v, c, row);

		pt_pen_take(&pen, (v->columns - (int)pt_text_width(line)) / 2);
		pt_pen_text(&pen, line);
	}
}

void
pt_draw_nothing(const struct pt_view *v, struct pt_canvas *c)
{
	pt_draw_notice(v, c,
	    v->query.nactions > 0 ?
		"Nothing is left. Press u to undo the last filter." :
		"There is nothing to show.");
}
