/* The finding on the functions that cost the most. */
#include "analysis/tree_callers.h"
#include "model/loop_names.h"
#include "render/heading.h"
#include "render/html/sections.h"

#define NAMED 3

/* Wall time counts idle threads too, but their waiting is no cost to cut. */
static bool
is_waiting(const struct pt_page *p, const struct pt_flat_row *row)
{
	const struct pt_str name = pt_flat_key(p->by_self.flat, row, 0);

	return pt_str_is(name, "(idle)") || /* as V8 samples it */
	    (pt_str_is(pt_buf_str(&p->digest->choice.name), "wall") &&
		pt_name_hint(name) == PT_HINT_IDLE);
}

/* Fill in the first rows by self, without waiting unless there is no other. */
static size_t
find_hottest(const struct pt_page *p, const struct pt_flat_row **hottest)
{
	const struct pt_flat_row *const *rows = p->by_self.rows;
	size_t count = 0;

	hottest[0] = rows[0];
	for (size_t i = 0;
	     i < p->by_self.nrows && rows[i]->self != 0 && count < NAMED; i++)
		if (!is_waiting(p, rows[i]))
			hottest[count++] = rows[i];
	return PT_MAX(count, 1);
}

static void
put_function(struct pt_page *p, const char *lead, const struct pt_flat_row *row)
{
	PT_PUT(p, "%s", lead);
	pt_page_name(p, pt_flat_key(p->by_self.flat, row, 0));
}

static void
put_cost(struct pt_page *p, const struct pt_flat_row *row)
{
	const struct pt_metric_choice *choice = &p->digest->choice;
	const bool is_change = choice->diff_base > 0;
	const bool of_samples = pt_str_is(pt_buf_str(&choice->name), "samples");

	put_function(p, "", row);
	PT_PUT(p, " %s the most: <b>%s%s%s</b>, which is %.1f%% of %s",
	    is_change ? "changed" : "costs",
	    pt_human(row->self, choice->kind).text, of_samples ? " sample" : "",
	    of_samples && row->self != PT_WEIGHT_ONE ? "s" : "",
	    pt_percent(row->self, pt_percent_base(choice, false)),
	    is_change      ? "the base's " :
		of_samples ? "all " :
			     "the ");
	pt_page_metric(p);
	PT_PUT(p, "%s.", p->content->gate != NULL ? " in the new runs" : "");
}

/* Such a row is all the code of a module that has no symbols. */
static bool
is_nameless(const struct pt_flat *flat, const struct pt_flat_row *row)
{
	const struct pt_str name = pt_flat_key(flat, row, 0),
			    module = pt_flat_module(flat, row);

	return module.len > 0 && name.len == module.len + 2 &&
	    name.p[0] == '[' && pt_str_ends(name, "]") &&
	    pt_str_equal(pt_str(name.p + 1, module.len), module);
}

static void
put_callers(struct pt_page *p, const struct pt_flat_row *row)
{
	const struct pt_tree *tree = &p->digest->tree;
	const struct pt_main_callers callers =
	    pt_tree_main_callers(tree, pt_flat_key(p->by_self.flat, row, 0));

	if (callers.count == 0)
		return;
	pt_page_start_finding(p, "", "flame", "Called from");
	PT_PUT(p, "%s", callers.has_all ? "All" : "Most");
	put_function(p, " of the cost of ", row);
	PT_PUT(p, " comes through ");
	for (size_t i = callers.count; i-- > 0;) {
		pt_page_name(p, pt_tree_name(tree, callers.names[i]));
		PT_PUT(p, "%s", i > 0 ? " › " : ".");
	}
	pt_page_end_finding(p);
}

void
pt_page_hottest(struct pt_page *p)
{
	const struct pt_metric_choice *choice = &p->digest->choice;
	const struct pt_flat_row *rows[NAMED];
	const size_t count = find_hottest(p, rows);

	pt_page_start_finding(p, "", "functions",
	    choice->diff_base > 0 ? "Largest change" : "Largest cost");
	put_cost(p, rows[0]);
	for (size_t i = 1; i < count; i++) {
		put_function(p,
		    i > 1         ? " and " :
			count > 2 ? " Next are " :
				    " Next is ",
		    rows[i]);
		PT_PUT(p, " (%.1f%%)%s",
		    pt_percent(rows[i]->self, pt_percent_base(choice, false)),
		    i + 1 == count ? "." : "");
	}
	if (rows[0] != p->by_self.rows[0]) {
		put_function(p, " Waiting, as in ", p->by_self.rows[0]);
		PT_PUT(p, ", is not ranked.");
	}
	for (size_t i = 0; i < count; i++) {
		if (is_nameless(p->by_self.flat, rows[i])) {
			put_function(p, " A name such as ", rows[i]);
			PT_PUT(p,
			    " stands for all the code in that file whose function names were not found.");
			break;
		}
	}
	pt_page_end_finding(p);
	/* Without whole stacks, a chain of callers would be a guess. */
	if (!choice->overview.estimated &&
	    !is_nameless(p->by_self.flat, rows[0]))
		put_callers(p, rows[0]);
}
