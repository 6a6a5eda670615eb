#include "render/html/document.h"

#include "render/embed.h"
#include "render/html/sections.h"

extern const char pt_page_style[], pt_page_script[], pt_page_script_hash[];
PT_EMBED("pt_page_style", "lib/render/html/report.css");
PT_EMBED("pt_page_script", "lib/render/html/report.js");
/* The script's SHA-256 in base64, which scripts/report.mk makes. */
PT_EMBED("pt_page_script_hash", "report.js.sha256");

/* A larger page is made again, with half the limits in every section. */
#define MOST_BYTES 3000000
#define MOST_HALVINGS 6

struct section {
	const char *id, *title;
	int (*write)(struct pt_page *);
	bool has_data;
};

/* The policy allows no request, and no script but our own. */
static void
put_head(struct pt_page *p)
{
	PT_PUT(p,
	    "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
	    "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; "
	    "style-src 'unsafe-inline'; script-src 'sha256-%s'; img-src data:; "
	    "base-uri 'none'; form-action 'none'\">\n"
	    "<meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n"
	    "<link rel=\"icon\" href=\"data:,\">\n<title>",
	    pt_page_script_hash);
	pt_page_text(p, pt_cstr(p->content->title));
	PT_PUT(p, "</title>\n<style>\n%s</style>\n</head>\n<body>\n",
	    pt_page_style);
}

static void
put_header(struct pt_page *p, const struct section *sections, size_t count)
{
	PT_PUT(p, "<header>\n<p>Performance report</p>\n<h1>");
	pt_page_text(p, pt_cstr(p->content->title));
	PT_PUT(p, "</h1>\n</header>\n<nav aria-label=\"Sections\">\n");
	for (const struct section *s = sections; s < sections + count; s++)
		if (s->has_data)
			PT_PUT(p, "<a href=\"#%s\">%s</a>\n", s->id, s->title);
	PT_PUT(p, "</nav>\n");
}

static int
put_document(struct pt_page *p)
{
	const struct pt_page_content *c = p->content;
	const struct pt_digest *d = p->digest;
	const struct pt_listing *listing = d->opts.listing;
	const struct section sections[] = {
	    {"findings", "Findings", pt_page_findings, true},
	    {"comparison", "Comparison", pt_page_comparison, c->gate != NULL},
	    {"change", "Where it changed", pt_page_change,
		c->gate != NULL && d->change.nstacks > 0},
	    {"trends", "Trends", pt_page_trends, c->trend != NULL},
	    {"functions", "Functions", pt_page_functions, p->by_self.nrows > 0},
	    {"flame", "Flame graph", pt_page_flame, d->choice.seen > 0},
	    {"frames", "Frame times", pt_page_frame_times, p->shows_frames},
	    {"worst", "Worst frames", pt_page_worst_frames,
		pt_page_slow_frames(p) > 0},
	    {"source", "Source", pt_page_source,
		listing != NULL && listing->nblocks > 0},
	};

	put_head(p);
	put_header(p, sections, PT_COUNT(sections));
	PT_PUT(p, "<main>\n");
	for (size_t i = 0; i < PT_COUNT(sections); i++) {
		if (!sections[i].has_data)
			continue;
		PT_PUT(p, "<section id=\"%s\">\n<h2>%s</h2>\n", sections[i].id,
		    sections[i].title);
		if (sections[i].write(p) == -1)
			return -1;
		PT_PUT(p, "</section>\n");
	}
	PT_PUT(p,
	    "</main>\n<footer>Made by pt-report %s. This file is complete, and loads nothing else.</footer>\n"
	    "<script>%s</script>\n</body>\n</html>\n",
	    c->version, pt_page_script);
	pt_output_flush(pt_page_report(p)->out);
	return pt_output_check(p->report.out, p->e);
}

static int
make_to_fit(struct pt_page *p, struct pt_buf *file)
{
	while (put_document(p) == 0) {
		if (file->len < MOST_BYTES || p->halvings == MOST_HALVINGS)
			return 0;
		file->len = 0;
		p->halvings++;
	}
	return -1;
}

int
pt_document_write(struct pt_output *out, const struct pt_page_content *content,
    struct pt_error *e)
{
	struct pt_buf file = {0};
	struct pt_page page = {.content = content,
	    .digest = content->digest,
	    .by_self = {.flat = &content->digest->functions},
	    .report = {.out = pt_output_memory(&file, e), .style = PT_HTML},
	    .shows_calls = pt_flat_shows_calls(
		&content->digest->functions, &content->digest->choice),
	    .shows_frames = pt_page_has_frames(content->digest),
	    .e = e};
	int status = -1;

	if (page.report.out != NULL &&
	    pt_flat_order_make(&page.by_self, e) == 0 &&
	    make_to_fit(&page, &file) == 0) {
		pt_output_drain(out, &file);
		status = pt_output_check(out, e);
	}
	pt_output_close(page.report.out);
	pt_flat_order_free(&page.by_self);
	pt_buf_free(&page.html);
	pt_buf_free(&file);
	return status;
}
