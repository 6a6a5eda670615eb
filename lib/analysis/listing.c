#include "analysis/listing.h"

#include <stdlib.h>

#include "model/attrs.h"

/* Ids of names. */
struct block_key {
	uint32_t function, file;
};

/* What pt_listing_end needs. */
struct grouping {
	struct pt_listing *l;
	const struct pt_listing_sums *sums[PT_SIDES];
	/* From a function and the base name of a file to its new block. */
	struct pt_map by_basename;
};

static int
make_key(struct pt_listing *l, struct pt_str function, struct pt_str file,
    struct block_key *key)
{
	if (pt_strings_add(&l->names, function, &key->function) == -1)
		return -1;
	return pt_strings_add(&l->names, file, &key->file);
}

static int
note_start_lines(struct pt_listing *l, const struct pt_section *s)
{
	for (uint32_t id = 1; id <= s->frames.count; id++) {
		const struct pt_frame *f = pt_frame(s, id);
		const int64_t line =
		    pt_attr_int(pt_string(s, f->attrs), PT_ATTR_START_LINE, 0);
		struct block_key key;

		if (line <= 0 || line > INT32_MAX)
			continue;
		if (make_key(l, pt_string(s, f->name), pt_string(s, f->file),
			&key) == -1 ||
		    pt_map_put(&l->sides[l->side].start_lines,
			pt_pair(key.function, key.file), (uint32_t)line) == -1)
			return -1;
	}
	return 0;
}

static int
add_sums(struct pt_listing_sums *sums, const struct pt_section *s,
    const struct pt_cells *cells, struct pt_error *e)
{
	if (pt_flat_add(&sums->lines, s, cells, e) == -1)
		return -1;
	return pt_flat_add(&sums->blocks, s, cells, e);
}

/* Sum the cells again, each weighed by how much of the event it stands for. */
static int
add_event_sums(struct pt_listing *l, const struct pt_section *s,
    const struct pt_cells *cells, struct pt_error *e)
{
	struct pt_cells weighed = *cells;
	struct pt_sampled_event event;
	struct pt_cell *at;
	int status;

	pt_sample_rates_add(&l->rates, s, l->choice);
	if (!pt_sampled_event(s, l->choice, &event))
		return 0;
	if ((at = calloc(cells->count + 1, sizeof(*at))) == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < cells->count; i++) {
		at[i] = cells->at[i];
		at[i].weight = pt_sampled_event_weight(&event, &at[i]);
	}
	weighed.at = at;
	weighed.ncovers = 0;
	status = add_sums(&l->sides[l->side].event_sums, s, &weighed, e);
	free(at);
	return status;
}

static int
take_cells(void *context, struct pt_section *s, const struct pt_cells *cells,
    struct pt_error *e)
{
	struct pt_listing *l = context;

	if (add_sums(&l->sides[l->side].sums, s, cells, e) == -1 ||
	    (l->has_base && pt_section_runs(s) > 0 &&
		add_event_sums(l, s, cells, e) == -1))
		return -1;
	return !cells->more && note_start_lines(l, s) == -1 ? pt_nomem(e) : 0;
}

struct pt_stack_totals_opts
pt_listing_totals_opts(struct pt_listing *l, struct pt_metric_choice *choice)
{
	struct pt_stack_totals_opts opts;

	l->choice = choice;
	l->by_line = (struct pt_by){{{.kind = PT_KEY_LINE}}, 1};
	l->by_block = (struct pt_by){
	    {{.kind = PT_KEY_FUNCTION}, {.kind = PT_KEY_FILE}}, 2};
	for (size_t side = 0; side < PT_SIDES; side++)
		l->sides[side].sums = l->sides[side].event_sums =
		    (struct pt_listing_sums){
			{.by = &l->by_line}, {.by = &l->by_block}};
	opts = pt_by_totals_opts(&l->by_line, choice);
	opts.done = take_cells;
	opts.context = l;
	/* A capture's rate of sampling is known only at its end. */
	opts.in_parts = !l->has_base;
	if (l->has_base)
		opts.calls_column = pt_sampled_event_column;
	return opts;
}

/*
 * The id of the block, or 0 on failure. The base may have been built in another
 * folder, so its files also match the new side's by their base names.
 */
static uint32_t
find_block(struct grouping *g, enum pt_side side, struct pt_str function,
    struct pt_str file, int64_t *start_line)
{
	struct pt_listing *l = g->l;
	struct block_key key, loose;
	uint32_t id;

	if (pt_str_is(file, "[no file]"))
		file = PT_STR("");
	if (make_key(l, function, file, &key) == -1 ||
	    make_key(l, function, pt_str_basename(file), &loose) == -1)
		return 0;
	*start_line = pt_map_get(
	    &l->sides[side].start_lines, pt_pair(key.function, key.file));
	id = pt_keys_find(&l->block_keys, &key, sizeof(key));
	if (id == 0 && side == PT_BASE)
		id = pt_map_get(
		    &g->by_basename, pt_pair(loose.function, loose.file));
	if (id != 0)
		return id;
	if (pt_keys_add(&l->block_keys, &key, sizeof(key), &id) == -1 ||
	    PT_GROW_ZERO(l->blocks, l->blocks_cap, (size_t)id + 1) == -1 ||
	    (side == PT_NEW &&
		pt_map_put(&g->by_basename, pt_pair(loose.function, loose.file),
		    id) == -1))
		return 0;
	l->blocks[id] = (struct pt_listing_block){
	    .function = pt_strings_get(&l->names, key.function),
	    .file = pt_strings_get(&l->names, key.file),
	    .start_line = *start_line};
	return id;
}

static int
add_blocks(struct grouping *g, enum pt_side side)
{
	struct pt_listing *l = g->l;
	const struct pt_flat *flat = &g->sums[side]->blocks;

	for (size_t i = 0; i < flat->count; i++) {
		const struct pt_flat_row *row = &flat->rows[i];
		int64_t start_line;
		const uint32_t id =
		    find_block(g, side, pt_flat_key(flat, row, 0),
			pt_flat_key(flat, row, 1), &start_line);

		if (id == 0)
			return -1;
		l->blocks[id].weights.self[side] += row->self;
		l->blocks[id].weights.total[side] += row->total;
		l->self[side] += row->self;
	}
	return 0;
}

static int
add_lines(struct grouping *g, enum pt_side side)
{
	struct pt_listing *l = g->l;
	const struct pt_flat *flat = &g->sums[side]->lines;

	for (size_t i = 0; i < flat->count; i++) {
		const struct pt_flat_row *row = &flat->rows[i];
		const struct pt_flat_location *at =
		    &flat->locations[row->frame_key];
		struct pt_listing_line line = {
		    .number =
			at->line > 0 && at->line <= INT32_MAX ? at->line : 0};
		int64_t start_line;

		if (row->self == 0 && row->total == 0)
			continue;
		line.block = find_block(g, side,
		    pt_strings_get(&flat->names, at->function),
		    pt_strings_get(&flat->names, at->file), &start_line);
		if (line.block == 0 ||
		    PT_GROW(l->lines, l->lines_cap, l->nlines + 1) == -1)
			return -1;
		/* Edits above a function move it, so the base's lines follow.
		 */
		if (start_line > 0 && line.number >= start_line &&
		    l->blocks[line.block].start_line > 0)
			line.number +=
			    l->blocks[line.block].start_line - start_line;
		line.weights.self[side] = row->self;
		line.weights.total[side] = row->total;
		l->lines[l->nlines++] = line;
	}
	return 0;
}

static int
by_position(const void *left, const void *right)
{
	const struct pt_listing_line *a = left, *b = right;

	if (a->block != b->block)
		return a->block < b->block ? -1 : 1;
	return PT_ORDER(a->number, b->number);
}

/* Join the two sides of each line, and give the lines to their blocks. */
static void
join_lines(struct pt_listing *l)
{
	size_t count = 0;

	if (l->nlines > 1)
		qsort(l->lines, l->nlines, sizeof(*l->lines), by_position);
	for (size_t i = 0; i < l->nlines; i++) {
		const struct pt_listing_line *line = &l->lines[i];
		struct pt_listing_block *block = &l->blocks[line->block];

		if (count == 0 ||
		    by_position(&l->lines[count - 1], line) != 0) {
			if (block->nlines++ == 0)
				block->lines = &l->lines[count];
			l->lines[count++] = *line;
			continue;
		}
		for (size_t side = 0; side < PT_SIDES; side++) {
			struct pt_listing_weights *to =
			    &l->lines[count - 1].weights;

			to->self[side] += line->weights.self[side];
			to->total[side] += line->weights.total[side];
		}
	}
	l->nlines = count;
}

/* 1, 0 or -1. */
static int
is_wanted(const struct pt_listing *l, struct pt_str name, struct pt_error *e)
{
	int found = l->npatterns == 0;

	for (size_t i = 0; i < l->npatterns && found == 0; i++)
		found = pt_pattern_match(l->patterns[i], name, e);
	return found;
}

/* Move the blocks that are to be listed to the start of the array. */
static int
select_blocks(struct pt_listing *l, struct pt_error *e)
{
	for (uint32_t id = 1; id <= l->block_keys.count; id++) {
		const struct pt_listing_block *b = &l->blocks[id];
		const int wanted = is_wanted(l, b->function, e);

		if (wanted == -1)
			return -1;
		if (wanted && b->nlines > 0 &&
		    b->lines[b->nlines - 1].number > 0)
			l->blocks[l->nblocks++] = *b;
		else if (wanted)
			l->self_without_lines += b->weights.self[PT_NEW];
	}
	return 0;
}

static pt_weight
magnitude(const pt_weight sides[PT_SIDES])
{
	return pt_weight_abs(sides[PT_NEW] - sides[PT_BASE]);
}

static int
larger_first(pt_weight a, pt_weight b)
{
	return (a < b) - (a > b);
}

static int
by_rank(const void *left, const void *right)
{
	const struct pt_listing_block *a = left, *b = right;
	int order = larger_first(a->function_self, b->function_self);

	if (order == 0)
		order = larger_first(a->function_total, b->function_total);
	if (order == 0)
		order = pt_str_compare(a->function, b->function);
	if (order == 0)
		order = larger_first(
		    magnitude(a->weights.total), magnitude(b->weights.total));
	return order != 0 ? order : pt_str_compare(a->file, b->file);
}

/* With no ranks set yet, the first sort brings a function's blocks together. */
static void
rank_blocks(struct pt_listing *l)
{
	struct pt_listing_block *b = l->blocks;

	if (l->nblocks == 0)
		return;
	qsort(b, l->nblocks, sizeof(*b), by_rank);
	for (size_t first = 0, end = 0; first < l->nblocks; l->nfunctions++) {
		pt_weight self = 0, total = 0;

		for (; end < l->nblocks &&
		     pt_str_equal(b[first].function, b[end].function);
		     end++) {
			self += magnitude(b[end].weights.self);
			total += magnitude(b[end].weights.total);
		}
		for (; first < end; first++) {
			b[first].function_self = self;
			b[first].function_total = total;
		}
	}
	qsort(b, l->nblocks, sizeof(*b), by_rank);
}

int
pt_listing_end(struct pt_listing *l, struct pt_error *e)
{
	struct grouping g = {.l = l};
	const int by_event =
	    l->has_base ? pt_sample_rates_check(&l->rates, l->choice, e) : 0;
	bool failed;

	if (by_event == -1)
		return -1;
	if (by_event) {
		l->choice->kind = l->rates.kind;
		l->choice->name.len = 0;
		pt_buf_add(&l->choice->name, pt_buf_str(&l->rates.event));
	}
	for (size_t side = 0; side < PT_SIDES; side++)
		g.sums[side] = by_event ? &l->sides[side].event_sums :
					  &l->sides[side].sums;
	failed = add_blocks(&g, PT_NEW) == -1 || add_lines(&g, PT_NEW) == -1 ||
	    add_blocks(&g, PT_BASE) == -1 || add_lines(&g, PT_BASE) == -1;
	pt_map_free(&g.by_basename);
	if (failed)
		return pt_nomem(e);
	join_lines(l);
	if (select_blocks(l, e) == -1)
		return -1;
	rank_blocks(l);
	return 0;
}

void
pt_listing_free(struct pt_listing *l)
{
	for (size_t side = 0; side < PT_SIDES; side++) {
		pt_flat_free(&l->sides[side].sums.lines);
		pt_flat_free(&l->sides[side].sums.blocks);
		pt_flat_free(&l->sides[side].event_sums.lines);
		pt_flat_free(&l->sides[side].event_sums.blocks);
		pt_map_free(&l->sides[side].start_lines);
	}
	pt_sample_rates_free(&l->rates);
	pt_strings_free(&l->names);
	pt_keys_free(&l->block_keys);
	free(l->lines);
	free(l->blocks);
}

/* All before the last dot, or nothing. */
static struct pt_str
qualifier(struct pt_str name)
{
	while (name.len > 0 && name.p[--name.len] != '.')
		continue;
	return name;
}

/* A file that matches only by the tail of its path may be another class's. */
static bool
is_in_package(const struct pt_source_file *file, struct pt_str package)
{
	for (int64_t n = 1; (uint64_t)n <= file->nlines; n++) {
		struct pt_str line = pt_source_line(file, n);

		if (!pt_str_starts(line, "package "))
			continue;
		line = pt_str_from(line, strlen("package "));
		return pt_str_equal(
		    pt_str(line.p, strcspn(line.p, "; \r\n")), package);
	}
	return package.len == 0;
}

const struct pt_source_file *
pt_listing_source(const struct pt_listing_block *b,
    struct pt_source_files *files, struct pt_error *e)
{
	static const char *const endings[] = {".java", ".kt"};
	const struct pt_str class = qualifier(b->function);
	const struct pt_source_file *file = NULL;
	struct pt_buf path = {0};
	size_t stem;
	bool found = false;

	if (b->file.len > 0 || class.len == 0)
		return pt_source_files_find(files, b->file, e);
	/* A nested class is in the file of its outermost one. */
	for (size_t i = 0; i < class.len && class.p[i] != '$'; i++)
		pt_buf_char(
		    &path, (char)(class.p[i] == '.' ? '/' : class.p[i]));
	stem = path.len;
	for (size_t i = 0; i < PT_COUNT(endings) && !found; i++) {
		path.len = stem;
		pt_buf_add(&path, pt_cstr(endings[i]));
		file = pt_source_files_find(files, pt_buf_str(&path), e);
		found = file == NULL ||
		    (file->path != NULL &&
			is_in_package(file, qualifier(class)));
	}
	pt_buf_free(&path);
	return found ? file : pt_source_files_find(files, b->file, e);
}

static bool
holds_code(struct pt_str line)
{
	while (line.len > 0 && (line.p[0] == ' ' || line.p[0] == '\t'))
		line = pt_str_from(line, 1);
	return line.len > 0 && !pt_str_starts(line, "//");
}

int64_t
pt_listing_stale_line(
    const struct pt_listing_block *b, const struct pt_source_file *file)
{
	/* A script's top level is put on line 1, whatever that holds. */
	for (size_t i = 0; file->path != NULL && i < b->nlines; i++)
		if (b->lines[i].number > 1 &&
		    b->lines[i].weights.total[PT_NEW] != 0 &&
		    !holds_code(pt_source_line(file, b->lines[i].number)))
			return b->lines[i].number;
	return 0;
}
