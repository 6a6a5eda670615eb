#include "render/flame_boxes.h"

#include <stdlib.h>

#include "render/heading.h"
#include "render/svg.h"

/* A side without records has no metric, so it matches any. */
static int
check_metrics(const struct pt_metric_choice *base,
    const struct pt_metric_choice *now, struct pt_error *e)
{
	struct pt_str ours = pt_buf_str(&now->name);
	struct pt_str theirs = pt_buf_str(&base->name);

	if (!base->found || !now->found)
		return 0;
	if (!pt_str_equal(ours, theirs))
		return pt_fatal(e,
		    "the default metric is %.*s, but the base's is %.*s; choose with -m",
		    PT_STR_ARG(ours), PT_STR_ARG(theirs));
	if (base->kind != now->kind)
		return pt_fatal(e,
		    "the unit of %.*s is %s, but in the base it is %s",
		    PT_STR_ARG(ours), pt_unit_name(now->kind),
		    pt_unit_name(base->kind));
	return 0;
}

int
pt_flame_init(struct pt_flame *f, struct pt_tree *tree,
    const struct pt_flame_opts *opts, size_t most_boxes, struct pt_error *e)
{
	const struct pt_metric_choice *base = opts->choices[PT_BASE];
	const struct pt_metric_choice *now = opts->choices[PT_NEW];

	*f = (struct pt_flame){.tree = tree,
	    .opts = opts,
	    .choice = base != NULL && !now->found ? base : now,
	    .differential = base != NULL,
	    .boxes = {.most = most_boxes}};
	if ((base != NULL && check_metrics(base, now, e) == -1) ||
	    pt_flame_layout(tree, &f->boxes, e) == -1)
		return -1;
	f->whole = pt_box_width(&f->boxes.at[0]);
	for (size_t i = 0; i < f->boxes.count; i++)
		if (!pt_weight_fits(f->boxes.at[i].total[PT_NEW]) ||
		    !pt_weight_fits(f->boxes.at[i].total[PT_BASE]))
			return pt_fatal(e, "a total overflows 64 bits");
	return pt_palette_choose(&f->palette, tree, &f->boxes, e);
}

void
pt_flame_free(struct pt_flame *f)
{
	free(f->boxes.at);
	f->boxes.at = NULL;
}

uint32_t
pt_flame_rows(const struct pt_flame *f, double least_width)
{
	uint32_t rows = 1;

	for (size_t i = 0; i < f->boxes.count; i++)
		if (pt_flame_width(f, &f->boxes.at[i]) >= least_width)
			rows = PT_MAX(rows, f->boxes.at[i].row + 1);
	return rows;
}

struct pt_str
pt_flame_name(struct pt_flame *f, const struct pt_box *box)
{
	if (box->row == 0)
		return PT_STR("all");
	if (box->merged == 0)
		return pt_tree_name(f->tree, box->name);
	f->more = pt_name_of_more(box->merged);
	return pt_cstr(f->more.text);
}

const char *
pt_flame_class(const struct pt_box *box)
{
	if (box->merged > 0)
		return " class=\"merged\"";
	if (box->row == 0)
		return " class=\"root\"";
	return box->thread ? " class=\"thread\"" : "";
}

uint32_t
pt_flame_color(const struct pt_flame *f, const struct pt_box *box)
{
	if (f->differential)
		return pt_palette_change(
		    box->total[PT_BASE], box->total[PT_NEW]);
	if (box->merged > 0)
		return 0xe2ded8;
	if (box->row == 0 || box->thread)
		return 0xd3d9e0;
	if (box->total[PT_NEW] < 0)
		return pt_palette_change(0, box->total[PT_NEW]);
	return pt_palette_function(&f->palette, box->name);
}

static void
add_change(struct pt_buf *to, enum pt_unit unit, const pt_weight *sides)
{
	const pt_weight base = sides[PT_BASE], now = sides[PT_NEW];

	pt_buf_printf(
	    to, "%s → %s", pt_human(base, unit).text, pt_human(now, unit).text);
	if (base == now)
		return;
	pt_buf_printf(to, " (%s%s, ", now > base ? "+" : "",
	    pt_human(now - base, unit).text);
	if (base == 0 || now == 0)
		pt_buf_printf(to, "%s)", base == 0 ? "new" : "gone");
	else
		pt_buf_printf(to, "%+.1f%%)",
		    pt_percent(now - base, pt_weight_abs(base)));
}

static void
add_weights(struct pt_buf *to, const struct pt_flame *f, const char *what,
    const pt_weight *sides)
{
	const pt_weight w = sides[PT_NEW];

	pt_buf_printf(to, "\n%s: ", what);
	if (f->differential)
		add_change(to, f->choice->kind, sides);
	else
		pt_buf_printf(to, "%s (%.2f%%)",
		    pt_human(w, f->choice->kind).text,
		    pt_percent(
			w, pt_percent_base(f->choice, f->opts->of_capture)));
}

void
pt_flame_tooltip(struct pt_buf *to, struct pt_flame *f,
    const struct pt_box *box, size_t name_columns)
{
	const uint32_t module = pt_ids_get(&f->tree->modules, box->name);

	pt_svg_text(to, pt_flame_name(f, box), name_columns);
	add_weights(to, f, "total", box->total);
	if (box->merged > 0) {
		pt_buf_printf(to, "\ntoo %s to draw",
		    box->row > PT_FLAME_ROWS ? "deep" : "narrow");
	} else if (box->name != 0 && !box->thread) {
		if (!f->tree->inverted || box->row == 1U + f->tree->by_thread)
			add_weights(to, f, "self", box->self);
		if (module != 0) {
			pt_buf_printf(to, "\nmodule: ");
			pt_svg_text(to, pt_tree_name(f->tree, module), 80);
		}
	}
}

void
pt_flame_summary(struct pt_buf *to, const struct pt_flame *f)
{
	if (!f->choice->found) {
		pt_buf_printf(to, "no records");
		return;
	}
	pt_svg_text(to, pt_buf_str(&f->choice->name), 40);
	pt_buf_printf(to, "%s: ", f->opts->per_run ? " per run" : "");
	if (f->differential)
		add_change(to, f->choice->kind, f->boxes.at[0].total);
	else
		pt_buf_printf(to, "%s", pt_metric_total(f->choice).text);
}

size_t
pt_flame_legend(const struct pt_flame *f, struct pt_flame_key *keys)
{
	static const struct {
		const char *name;
		int base, now;
	} changes[] = {{"gone", 1, 0}, {"less", 4, 3}, {"same", 1, 1},
	    {"more", 3, 4}, {"new", 0, 1}};

	if (f->differential) {
		for (size_t i = 0; i < PT_COUNT(changes); i++)
			keys[i] = (struct pt_flame_key){
			    pt_cstr(changes[i].name),
			    pt_palette_change(changes[i].base, changes[i].now)};
		return PT_COUNT(changes);
	}
	for (size_t i = 0; i < f->palette.count; i++)
		keys[i] = (struct pt_flame_key){
		    pt_tree_name(f->tree, f->palette.modules[i].name),
		    pt_palette_module(&f->palette.modules[i])};
	return f->palette.count;
}
