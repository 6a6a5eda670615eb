#include "render/table_markup.h"

#include "base/text.h"
#include "render/svg.h"

/* The most columns of a paragraph of HTML. */
#define HTML_LINE 2000

/* Quote a field as RFC 4180 does, and keep spreadsheets from running it. */
static void
add_csv(struct pt_buf *line, struct pt_str text)
{
	bool formula = text.len > 0 && strchr("=+-@", *text.p) != NULL;
	bool quoted = formula || memchr(text.p, ',', text.len) != NULL ||
	    memchr(text.p, '"', text.len) != NULL ||
	    memchr(text.p, ';', text.len) != NULL;

	pt_buf_repeat(line, '"', quoted);
	pt_buf_repeat(line, '\'', formula);
	for (size_t i = 0; i < text.len; i++)
		pt_buf_repeat(line, text.p[i], text.p[i] == '"' ? 2 : 1);
	pt_buf_repeat(line, '"', quoted);
}

/* No markup, link, mention or end of a cell survives this. */
static void
add_markdown(struct pt_buf *line, struct pt_str text)
{
	for (size_t i = 0; i < text.len; i++) {
		char c = text.p[i];

		if (strchr("<>&@#", c) != NULL) {
			pt_buf_printf(line, "&#%d;", c);
			continue;
		}
		/* A bare address is a link too. */
		if (strchr("\\`*_[]|~$!", c) != NULL ||
		    pt_str_starts(pt_str_from(text, i), "://") ||
		    pt_str_ends(pt_str(text.p, i + 1), "www."))
			pt_buf_char(line, '\\');
		pt_buf_char(line, c);
	}
}

void
pt_style_escape(struct pt_buf *to, enum pt_style style, struct pt_str text,
    struct pt_buf *scratch)
{
	scratch->len = 0;
	switch (style) {
	case PT_TEXT:
		pt_escape(to, text);
		break;
	case PT_TSV:
		pt_escape_tsv(to, text);
		break;
	case PT_CSV:
		pt_sanitize(scratch, text);
		add_csv(to, pt_buf_str(scratch));
		break;
	case PT_JSON:
		pt_quote_json(to, text);
		break;
	case PT_MARKDOWN:
		pt_escape(scratch, text);
		add_markdown(to, pt_buf_str(scratch));
		break;
	case PT_HTML:
		pt_svg_text(to, text, PT_HTML_NAME);
		break;
	}
	to->failed |= scratch->failed;
}

static void
add_classes(struct pt_buf *to, unsigned flags, enum pt_color color)
{
	static const char *const colors[] = {
	    "", "bold", "dim", "red", "green", "yellow"};
	const char *kind = (flags & PT_COLUMN_STRETCH) == PT_COLUMN_STRETCH ?
	    "name" :
	    flags & PT_COLUMN_LEFT ? "left" :
				     "";

	if (*kind != '\0' || color != PT_PLAIN)
		pt_buf_printf(to, " class=\"%s%s%s\"", kind,
		    *kind != '\0' && color != PT_PLAIN ? " " : "",
		    colors[color]);
}

void
pt_html_table_start(
    struct pt_buf *to, const struct pt_column *columns, size_t count)
{
	pt_buf_printf(to, "<div class=\"table\"><table>\n<thead><tr>");
	for (const struct pt_column *c = columns; c < columns + count; c++) {
		pt_buf_printf(to, "<th scope=\"col\"");
		add_classes(to, c->flags, PT_PLAIN);
		pt_buf_char(to, '>');
		pt_svg_text(to, pt_cstr(c->title != NULL ? c->title : c->name),
		    PT_HTML_NAME);
	}
	pt_buf_printf(to, "\n<tbody>\n");
}

void
pt_html_cell_start(struct pt_buf *to, const struct pt_column *column,
    enum pt_color color, const char *number)
{
	pt_buf_printf(to, "<td");
	add_classes(to, column->flags, color);
	if (*number != '\0') {
		pt_buf_printf(to, " data-value=\"");
		pt_svg_text(to, pt_cstr(number), PT_HTML_NAME);
		pt_buf_char(to, '"');
	}
	pt_buf_char(to, '>');
}

void
pt_html_paragraph(struct pt_buf *to, enum pt_color color, struct pt_str text)
{
	pt_buf_printf(to, "<p");
	add_classes(to, 0, color);
	pt_buf_char(to, '>');
	pt_svg_text(to, text, HTML_LINE);
	pt_buf_printf(to, "</p>\n");
}
