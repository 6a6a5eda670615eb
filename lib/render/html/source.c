/* The hot lines of the hottest functions whose source the user has offered. */
#include <stdlib.h>

#include "render/html/sections.h"
#include "render/listing.h"

#define LISTED_FUNCTIONS 5
#define LISTED_LINES 250 /* that have weight; each brings its context */
#define CONTEXT_LINES 2

/* Some of a listing's blocks, in its order. */
struct excerpt {
	struct pt_listing listing;
	uint64_t nfunctions;
	bool lacks_room; /* for a block that has source */
};

/* The hottest code is often in a library, whose source is not at hand. */
static int
choose_blocks(struct pt_page *p, struct excerpt *x)
{
	const struct pt_listing *all = p->digest->opts.listing;
	struct pt_listing *l = &x->listing;
	size_t room = pt_page_limit(p, LISTED_LINES);

	for (const struct pt_listing_block *b = all->blocks;
	     b < all->blocks + all->nblocks; b++) {
		const bool is_new = l->nblocks == 0 ||
		    !pt_str_equal(
			l->blocks[l->nblocks - 1].function, b->function);
		const struct pt_source_file *file;

		if (is_new && x->nfunctions == LISTED_FUNCTIONS)
			break;
		if ((file = pt_source_files_find(
			 p->content->sources, b->file, p->e)) == NULL)
			return -1;
		if (file->path == NULL)
			continue;
		x->lacks_room |= b->nlines > room;
		if (b->nlines > room)
			continue;
		room -= b->nlines;
		x->nfunctions += is_new;
		l->blocks[l->nblocks++] = *b;
	}
	return 0;
}

static int
put_excerpt(struct pt_page *p, const struct excerpt *x)
{
	/* A page that is made again has given its warnings. */
	const struct pt_listing_opts opts = {.limit = x->nfunctions,
	    .context = CONTEXT_LINES,
	    .sources = p->content->sources,
	    .diag = p->halvings == 0 ? p->content->diag : NULL};

	PT_PUT(p,
	    "<p class=\"lead\">The most costly functions whose source was found, and the lines on which they spend their ");
	pt_page_metric(p);
	PT_PUT(p, ".</p>\n");
	if (x->lacks_room)
		PT_PUT(p,
		    "<p class=\"dim\">To keep this file small, functions with many lines are left out.</p>\n");
	if (x->nfunctions > 0)
		return pt_listing_write(pt_page_report(p), &x->listing,
		    &p->digest->choice, &opts, p->e);
	if (!x->lacks_room) {
		PT_PUT(p, "<p>No source was found for any function.</p>\n");
		pt_warn(opts.diag,
		    "found no source for any function under --source-dir; pt-list says where it looks");
	}
	return 0;
}

int
pt_page_source(struct pt_page *p)
{
	const struct pt_page_words *words = p->content->words;
	const struct pt_listing *all = p->digest->opts.listing;
	struct excerpt x = {
	    .listing = {.blocks = calloc(all->nblocks, sizeof(*all->blocks)),
		.nfunctions = all->nfunctions}};
	struct pt_buf line;
	int status =
	    x.listing.blocks == NULL ? pt_nomem(p->e) : choose_blocks(p, &x);

	if (status == 0)
		status = put_excerpt(p, &x);
	free(x.listing.blocks);
	if (status == -1)
		return -1;
	line = pt_page_start_command(p, "pt-list", &words->sources);
	pt_words_add(&line, &words->filter_frame);
	pt_words_add(&line, &words->inputs);
	pt_page_command(p, &line);
	return 0;
}
