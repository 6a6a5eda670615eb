#include "render/html/page.h"

#include <ctype.h>

#include "base/text.h"
#include "render/svg.h"
#include "render/table_markup.h"

/* A name in a sentence gets this many columns. */
#define NAME_COLUMNS 100
/* A command that names thousands of files is cut. */
#define COMMAND_BYTES ((size_t)256 << 10)

void
pt_page_text(struct pt_page *p, struct pt_str text)
{
	pt_svg_text(&p->html, text, PT_HTML_NAME);
}

void
pt_page_name(struct pt_page *p, struct pt_str name)
{
	PT_PUT(p, "<code>");
	pt_svg_text(&p->html, name, NAME_COLUMNS);
	PT_PUT(p, "</code>");
}

void
pt_page_sentences(struct pt_page *p, const char *before, struct pt_buf *text,
    const char *after)
{
	/* After an opening tag a sentence starts; after words it goes on. */
	const bool starts = pt_str_ends(pt_cstr(before), ">");
	struct pt_str rest = pt_buf_str(text), line;

	while (pt_str_split(&rest, '\n', &line) && line.len > 0) {
		const bool capital = starts && *line.p >= 'a' && *line.p <= 'z';

		PT_PUT(p, "%s", before);
		if (capital)
			pt_buf_char(&p->html, (char)toupper(*line.p));
		pt_svg_whole_text(&p->html, pt_str_from(line, capital));
		PT_PUT(p, "%s%s\n", pt_str_ends(line, ".") ? "" : ".", after);
	}
	p->html.failed |= text->failed;
	pt_buf_free(text);
}

void
pt_page_metric(struct pt_page *p)
{
	static const char *const words[][2] = {{"wall", "time"},
	    {"cpu", "processor time"}, {"cpu-clock", "processor time"},
	    {"samples", "samples"}, {"inuse_space", "memory in use"},
	    {"alloc_space", "allocated memory"}, {"Ir", "instructions"}};
	const struct pt_str name = pt_buf_str(&p->digest->choice.name);

	for (size_t i = 0; i < PT_COUNT(words); i++) {
		if (pt_str_is(name, words[i][0])) {
			PT_PUT(p, "%s", words[i][1]);
			return;
		}
	}
	pt_page_name(p, name);
}

void
pt_page_start_finding(
    struct pt_page *p, const char *tone, const char *id, const char *topic)
{
	PT_PUT(
	    p, "<li class=\"%s\"><a href=\"#%s\">%s</a><p>", tone, id, topic);
}

void
pt_page_end_finding(struct pt_page *p)
{
	PT_PUT(p, "</p></li>\n");
}

const struct pt_report *
pt_page_report(struct pt_page *p)
{
	pt_output_drain(p->report.out, &p->html);
	return &p->report;
}

void
pt_words_add(struct pt_buf *line, const struct pt_buf *words)
{
	pt_buf_repeat(line, ' ', line->len > 0 && words->len > 0);
	pt_buf_add(line, pt_buf_str(words));
	line->failed |= words->failed;
}

struct pt_buf
pt_page_start_command(
    const struct pt_page *p, const char *tool, const struct pt_buf *own)
{
	struct pt_buf line = {0};

	pt_buf_add(&line, pt_cstr(tool));
	if (own != NULL)
		pt_words_add(&line, own);
	pt_words_add(&line, &p->content->words->options);
	return line;
}

void
pt_page_command(struct pt_page *p, struct pt_buf *line)
{
	const struct pt_str kept =
	    pt_utf8_cut(pt_buf_str(line), pt_page_limit(p, COMMAND_BYTES));

	PT_PUT(p, "<p class=\"command\"><span>%s%s</span> <code>",
	    kept.len < line->len ? "Start of a long command" : "Command",
	    p->content->words->reads_pipe ? ", at the end of the same pipe" :
					    "");
	pt_svg_whole_text(&p->html, kept);
	PT_PUT(p, "%s</code></p>\n", kept.len < line->len ? PT_ELLIPSIS : "");
	p->html.failed |= line->failed;
	pt_buf_free(line);
}
