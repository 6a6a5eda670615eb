/* The table of functions, and the source of the hottest ones. */
#include <stdlib.h>

#include "render/heading.h"
#include "render/html/sections.h"
#include "render/listing.h"
#include "render/table_markup.h"

/* The table has this many of the first rows in each order that it sorts by. */
#define ROWS_OF_AN_ORDER 300
/* As in report.css: the rows that show until the reader asks for all. */
#define FIRST_ROWS 15

#define LISTED_FUNCTIONS 5
#define LISTED_LINES 250 /* that have weight; each brings its context */
#define CONTEXT_LINES 2

static int
mark_first_rows(struct pt_page *p, enum pt_flat_sort sort, bool *shown)
{
	struct pt_flat_order order = {.flat = p->by_self.flat, .sort = sort};
	const int status = pt_flat_order_make(&order, p->e);

	for (size_t i = 0; i < PT_MIN(order.nrows, ROWS_OF_AN_ORDER); i++)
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
	if (p->digest->choice.has_calls)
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

	if (p->digest->choice.has_calls)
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
	for (size_t i = 0; i < PT_MIN(p->by_self.nrows, ROWS_OF_AN_ORDER); i++)
		shown[p->by_self.rows[i] - p->by_self.flat->rows] = true;
	if (mark_first_rows(p, PT_SORT_TOTAL, shown) == -1 ||
	    (p->digest->choice.has_calls &&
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

/* How many of the first functions fit in the report. */
static uint64_t
functions_to_list(const struct pt_listing *l)
{
	uint64_t count = 0;
	size_t lines = 0;

	for (size_t i = 0; i < l->nblocks && count < LISTED_FUNCTIONS; i++) {
		if ((lines += l->blocks[i].nlines) > LISTED_LINES)
			break;
		count += i + 1 == l->nblocks ||
		    !pt_str_equal(
			l->blocks[i].function, l->blocks[i + 1].function);
	}
	return count;
}

int
pt_page_source(struct pt_page *p)
{
	const struct pt_page_words *words = p->content->words;
	const struct pt_listing *listing = p->digest->opts.listing;
	const struct pt_listing_opts opts = {
	    .limit = functions_to_list(listing),
	    .context = CONTEXT_LINES,
	    .sources = p->content->sources,
	    .diag = p->content->diag};
	struct pt_buf line;

	PT_PUT(p,
	    "<p class=\"lead\">The lines on which the most costly functions spend their ");
	pt_page_metric(p);
	PT_PUT(p, ".</p>\n");
	if (opts.limit == 0)
		PT_PUT(p,
		    "<p>The first function has too many lines for this file; the command below lists them.</p>\n");
	else if (pt_listing_write(pt_page_report(p), listing,
		     &p->digest->choice, &opts, p->e) == -1)
		return -1;
	line = pt_page_start_command(p, "pt-list", &words->sources);
	pt_words_add(&line, &words->filter_frame);
	pt_words_add(&line, &words->inputs);
	pt_page_command(p, &line);
	return 0;
}
