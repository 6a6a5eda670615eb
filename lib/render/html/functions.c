/* The table of functions. */
#include <stdlib.h>

#include "render/heading.h"
#include "render/html/sections.h"
#include "render/table_markup.h"

/* The table has this many of the first rows in each order that it sorts by. */
#define ROWS_OF_AN_ORDER 300
/* As in report.css: the rows that show until the reader asks for all. */
#define FIRST_ROWS 15

static int
mark_first_rows(struct pt_page *p, enum pt_flat_sort sort, bool *shown)
{
	struct pt_flat_order order = {.flat = p->by_self.flat, .sort = sort};
	const int status = pt_flat_order_make(&order, p->e);

	for (size_t i = 0;
	     i < PT_MIN(order.nrows, pt_page_limit(p, ROWS_OF_AN_ORDER)); i++)
		shown[order.rows[i] - order.flat->rows] = true;
	pt_flat_order_free(&order);
	return status;
}

/* The amount, and its share with a bar behind it. */
static void
put_weight_cells(struct pt_page *p, pt_weight weight)
{
	const struct pt_metric_choice *choice = &p->digest->choice;
	const double share = pt_percent(weight, pt_percent_base(choice, false));
	char bare[PT_NUMBER_MAX];

	*pt_put_weight(bare, weight) = '\0';
	PT_PUT(p,
	    "<td data-value=\"%s\">%s<td class=\"share\" data-value=\"%s\" style=\"--share:%.1f%%\">%.1f%%",
	    bare, pt_human(weight, choice->kind).text, bare,
	    share < 0 ? -share : share, share);
}

static void
put_row(struct pt_page *p, const struct pt_flat_row *row)
{
	const struct pt_flat *flat = p->by_self.flat;

	PT_PUT(p, "<tr><td class=\"name\">");
	pt_page_text(p, pt_flat_key(flat, row, 0));
	put_weight_cells(p, row->self);
	put_weight_cells(p, row->total);
	if (p->shows_calls)
		PT_PUT(p, "<td data-value=\"%lld\">%s", (long long)row->calls,
		    pt_human(pt_weight_of(row->calls), PT_UNIT_COUNT).text);
	if (flat->has_modules) {
		PT_PUT(p, "<td class=\"left dim\">");
		pt_page_text(p, pt_flat_module(flat, row));
	}
	PT_PUT(p, "\n");
}

static void
put_titles(struct pt_page *p)
{
	struct pt_column columns[7] = {{"function", NULL, PT_COLUMN_STRETCH},
	    {"self", NULL, 0}, {"self %", NULL, 0}, {"total", NULL, 0},
	    {"total %", NULL, 0}};
	size_t count = 5;

	if (p->shows_calls)
		columns[count++] = (struct pt_column){"calls", NULL, 0};
	if (p->by_self.flat->has_modules)
		columns[count++] =
		    (struct pt_column){"module", NULL, PT_COLUMN_LEFT};
	pt_html_table_start(&p->html, columns, count);
}

static void
put_table(struct pt_page *p, const bool *shown)
{
	const struct pt_metric_choice *choice = &p->digest->choice;
	const struct pt_flat_order *order = &p->by_self;
	pt_weight cut_self = 0;
	size_t count = 0;

	put_titles(p);
	for (size_t i = 0; i < order->nrows; i++) {
		if (shown[order->rows[i] - order->flat->rows]) {
			put_row(p, order->rows[i]);
			count++;
		} else {
			cut_self += pt_weight_abs(order->rows[i]->self);
		}
	}
	PT_PUT(p, PT_HTML_TABLE_END);
	if (count > FIRST_ROWS)
		PT_PUT(p,
		    "<label class=\"more\"><input type=\"checkbox\"> Show all %s rows</label>\n",
		    pt_human_count(count).text);
	if (count < order->nrows)
		PT_PUT(p,
		    "<p class=\"dim\">To keep this file small, %s lesser functions are left out. Their self comes to %s (%.1f%%).</p>\n",
		    pt_human_count(order->nrows - count).text,
		    pt_human(cut_self, choice->kind).text,
		    pt_percent(cut_self, pt_percent_base(choice, false)));
}

int
pt_page_functions(struct pt_page *p)
{
	const struct pt_page_words *words = p->content->words;
	bool *shown = calloc(p->by_self.flat->count, sizeof(*shown));
	struct pt_buf line;

	if (shown == NULL)
		return pt_nomem(p->e);
	for (size_t i = 0;
	     i < PT_MIN(p->by_self.nrows, pt_page_limit(p, ROWS_OF_AN_ORDER));
	     i++)
		shown[p->by_self.rows[i] - p->by_self.flat->rows] = true;
	if (mark_first_rows(p, PT_SORT_TOTAL, shown) == -1 ||
	    (p->shows_calls &&
		mark_first_rows(p, PT_SORT_CALLS, shown) == -1)) {
		free(shown);
		return -1;
	}
	PT_PUT(p, "<p class=\"lead\"><b>Self</b> counts the ");
	pt_page_metric(p);
	PT_PUT(p,
	    " in a function's own code. <b>Total</b> adds everything that it calls.%s</p>\n",
	    p->content->gate != NULL ? " These are sums over the new runs." :
				       "");
	put_table(p, shown);
	free(shown);
	line = pt_page_start_command(p, "pt-top -n 0", &words->filter_frame);
	pt_words_add(&line, &words->inputs);
	pt_page_command(p, &line);
	return 0;
}
