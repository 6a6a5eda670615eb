#include "render/grid.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/text.h"
#include "render/name.h"

#define GAP 2

/* Narrower than this a name says nothing, so the line is left too long. */
#define LEAST_STRETCH 16

/* A column, in the order shown. */
struct slot {
	size_t column, width;
	bool left, stretch;
};

void
pt_grid_add(struct pt_grid *g, enum pt_color color, size_t prefix, bool prose)
{
	if (PT_GROW(g->entries, g->cap, g->count + 1) == -1)
		g->text.failed = true;
	else
		g->entries[g->count++] =
		    (struct pt_grid_entry){g->text.len, prefix, color, prose};
}

void
pt_grid_free(struct pt_grid *g)
{
	pt_buf_free(&g->text);
	free(g->entries);
	*g = (struct pt_grid){0};
}

static struct pt_str
entry_text(const struct pt_grid *g, size_t i)
{
	size_t start = i == 0 ? 0 : g->entries[i - 1].end;

	return pt_str(
	    pt_buf_str(&g->text).p + start, g->entries[i].end - start);
}

static void
order_slots(struct slot *slots, const struct pt_column *columns, size_t count)
{
	for (int last = 0; last <= 1; last++) {
		for (size_t i = 0; i < count; i++) {
			unsigned flags = columns[i].flags;
			bool stretch =
			    (flags & PT_COLUMN_STRETCH) == PT_COLUMN_STRETCH;

			if (stretch == last)
				*slots++ = (struct slot){
				    i, 0, flags & PT_COLUMN_LEFT, stretch};
		}
	}
}

static void
measure(const struct pt_grid *g, struct slot *slots, size_t count)
{
	for (size_t i = 0; i < g->count; i += g->entries[i].prose ? 1 : count) {
		for (size_t k = 0; k < count && !g->entries[i].prose; k++) {
			size_t width =
			    pt_text_width(entry_text(g, i + slots[k].column));

			slots[k].width = PT_MAX(slots[k].width, width);
		}
	}
}

/* Narrow the widest column of words, a step at a time, until all fit. */
static void
squeeze(struct slot *slots, size_t count, size_t room)
{
	size_t used = GAP * (count - 1);

	for (size_t k = 0; k < count; k++) {
		slots[k].width = PT_MIN(slots[k].width, PT_MAX(room, 80));
		used += slots[k].width;
	}
	for (; used > room; used--) {
		struct slot *widest = NULL;
		size_t most = 0;

		for (struct slot *l = slots; l < slots + count; l++) {
			/* The stretch column counts as a third of its width. */
			size_t claim = l->width * (l->stretch ? 1 : 3);

			if (l->left && claim > most &&
			    l->width > LEAST_STRETCH / (l->stretch ? 1 : 2)) {
				widest = l;
				most = claim;
			}
		}
		if (widest == NULL)
			return;
		widest->width--;
	}
}

static void
paint(struct pt_buf *line, const struct pt_report *report, enum pt_color color,
    bool on)
{
	static const char *const codes[] = {"", "1", "2", "31", "32", "33"};

	if (report->color && color != PT_PLAIN)
		pt_buf_printf(line, "\033[%sm", on ? codes[color] : "0");
}

/* Append the cell, and return how much of its column's width is left. */
static size_t
add_cell(struct pt_buf *line, const struct pt_grid *g, size_t i, size_t width)
{
	struct pt_str text = entry_text(g, i);
	struct pt_str prefix = pt_str(text.p, g->entries[i].prefix);
	size_t start = line->len, indent = pt_text_width(prefix), used;

	pt_buf_add(line, prefix);
	pt_name_fit(line, pt_str_from(text, prefix.len),
	    indent == 0 ? width :
			  PT_MAX(width, indent + LEAST_STRETCH / 2) - indent);
	used = pt_text_width(pt_str_from(pt_buf_str(line), start));
	return width - PT_MIN(used, width);
}

static void
add_row(struct pt_buf *line, const struct pt_grid *g, size_t first,
    const struct pt_report *report, const struct slot *slots, size_t count)
{
	size_t owed = 0; /* spaces, written only if something follows them */

	for (const struct slot *l = slots; l < slots + count; l++) {
		size_t i = first + l->column;
		struct pt_str text = entry_text(g, i);

		if (text.len == 0) {
			owed += l->width + GAP;
			continue;
		}
		if (!l->left)
			owed +=
			    l->width - PT_MIN(l->width, pt_text_width(text));
		pt_buf_repeat(line, ' ', owed);
		paint(line, report, g->entries[i].color, true);
		owed = add_cell(line, g, i, l->width);
		owed = GAP + (l->left ? owed : 0);
		paint(line, report, g->entries[i].color, false);
	}
}

void
pt_grid_write(const struct pt_grid *g, const struct pt_report *report,
    const struct pt_column *columns, size_t count)
{
	struct slot *slots = calloc(count + 1, sizeof(*slots));
	struct pt_buf line = {.failed = slots == NULL || g->text.failed};

	if (!line.failed) {
		order_slots(slots, columns, count);
		measure(g, slots, count);
		if (report->width > 0)
			squeeze(slots, count, report->width);
	}
	for (size_t i = 0; i < g->count && !line.failed;) {
		const struct pt_grid_entry *entry = &g->entries[i];

		if (entry->prose) {
			paint(&line, report, entry->color, true);
			pt_buf_add(&line, entry_text(g, i));
			paint(&line, report, entry->color, false);
		} else {
			add_row(&line, g, i, report, slots, count);
		}
		i += entry->prose ? 1 : count;
		pt_buf_char(&line, '\n');
		pt_output_drain(report->out, &line);
	}
	pt_output_drain(report->out, &line);
	pt_buf_free(&line);
	free(slots);
}
