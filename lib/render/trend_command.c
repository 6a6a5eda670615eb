#include "render/trend_command.h"

#include "base/shell.h"

/* A side takes points until it has this many runs, or this many points. */
#define ENOUGH_RUNS 10
#define MOST_POINTS 5

/* The points from start up to, but without, end. */
struct side {
	size_t start, end;
};

static size_t
first_run(const struct pt_trend *t, size_t point)
{
	return point < t->npoints ? t->points[point].first : t->runs->count;
}

/* Keep the first or the last few points of the range. */
static struct side
trim(const struct pt_trend *t, struct side all, bool keep_first)
{
	struct side s = {
	    keep_first ? all.start : all.end, keep_first ? all.start : all.end};

	while (s.end - s.start < PT_MIN(all.end - all.start, MOST_POINTS) &&
	    first_run(t, s.end) - first_run(t, s.start) < ENOUGH_RUNS) {
		s.start -= !keep_first;
		s.end += keep_first;
	}
	return s;
}

/* Frames are many and noisy, so they keep the whole of each level. */
static void
choose_sides(const struct pt_trend *t, const struct pt_trend_change *c,
    struct side sides[2])
{
	const bool frames = t->runs->opts.group_by == PT_GROUP_BY_FRAME;
	const size_t part = PT_MAX((c->end - c->at) / (frames ? 10 : 3), 1);
	const bool drift = c->kind == PT_DRIFT;

	sides[0] = drift ? (struct side){c->at, c->at + part} :
			   (struct side){c->from, c->at};
	sides[1] = drift ? (struct side){c->end - part, c->end} :
			   (struct side){c->at, c->end};
	if (frames)
		return;
	sides[0] = trim(t, sides[0], drift);
	sides[1] = trim(t, sides[1], !drift);
}

static void
add_words(struct pt_buf *line, struct pt_str words)
{
	pt_buf_repeat(line, ' ', words.len > 0);
	pt_buf_add(line, words);
}

static bool
holds(const char *path, const char *source)
{
	const size_t len = strlen(path);

	return strncmp(path, source, len) == 0 &&
	    (source[len] == '\0' || source[len] == '(');
}

/* Add the files that hold the side's runs; false unless they hold just those.
 */
static bool
add_files(struct pt_buf *line, const struct pt_trend *t, struct side s,
    const struct pt_paths *paths)
{
	const size_t first = first_run(t, s.start), end = first_run(t, s.end);
	size_t found = 0;

	for (const struct pt_path *path = paths->at;
	     path < paths->at + paths->count; path++) {
		size_t inside = 0, all = 0;

		for (size_t i = first; i < end; i++)
			inside += holds(
			    path->name, pt_runs_source(t->runs, t->order[i]));
		for (size_t i = 0; i < t->runs->count && inside > 0; i++)
			all += holds(path->name, pt_runs_source(t->runs, i));
		if (all > inside || (inside > 0 && path->entry != NULL))
			return false;
		if (inside > 0)
			pt_shell_word(line, path->name);
		found += inside;
	}
	return found == end - first;
}

static void
add_label(struct pt_buf *line, const struct pt_trend *t, size_t point)
{
	struct pt_buf word = {0};
	struct pt_short room;

	pt_buf_printf(&word, "%s=", t->runs->opts.label);
	pt_buf_add(&word, pt_trend_point_name(t, point, &room));
	pt_shell_word(line, "-l");
	pt_shell_word(line, pt_buf_cstr(&word));
	line->failed |= word.failed;
	pt_buf_free(&word);
}

static void
add_filtered(struct pt_buf *line, const struct pt_trend *t, struct side s,
    const struct pt_trend_inputs *in)
{
	const struct pt_run *first =
	    &t->runs->at[t->order[first_run(t, s.start)]];
	const struct pt_run *last =
	    &t->runs->at[t->order[first_run(t, s.end - 1)]];

	pt_buf_printf(line, " <(pt-filter");
	add_words(line, in->reading);
	if (t->runs->opts.group_by == PT_GROUP_BY_FRAME)
		pt_buf_printf(line, " --since %s --until %s",
		    pt_exact_time(first->start).text,
		    pt_exact_time(last->start + last->time).text);
	else
		for (size_t point = s.start; point < s.end; point++)
			add_label(line, t, point);
	for (size_t i = 0; i < in->count; i++)
		pt_shell_word(line, in->operands[i]);
	pt_buf_char(line, ')');
}

/* Name each side's files. False, with the line spoiled, if that cannot be done.
 */
static bool
add_plain_sides(struct pt_buf *line, const struct pt_trend *t,
    const struct side sides[2], const struct pt_trend_inputs *in)
{
	add_words(line, in->reading);
	for (const struct side *s = sides; s < sides + 2; s++) {
		if (s > sides)
			pt_shell_word(line, "--vs");
		if (t->group_names == NULL &&
		    !add_files(line, t, *s, in->paths))
			return false;
		for (size_t i = s->start; i < s->end && t->group_names != NULL;
		     i++)
			pt_shell_word(line, t->group_names[t->points[i].group]);
	}
	return true;
}

void
pt_trend_command(struct pt_buf *line, const struct pt_trend *t,
    const struct pt_trend_change *c, const struct pt_trend_inputs *in)
{
	struct side sides[2];
	size_t start;

	for (size_t i = 0; i < in->count; i++)
		if (strcmp(in->operands[i], "-") == 0 ||
		    pt_str_starts(pt_cstr(in->operands[i]), "/dev/"))
			return;
	choose_sides(t, c, sides);
	pt_buf_printf(line, "pt-diff");
	add_words(line, in->comparing);
	start = line->len;
	if (t->runs->opts.group_by == PT_GROUP_BY_FRAME ||
	    !add_plain_sides(line, t, sides, in)) {
		line->len = start;
		add_filtered(line, t, sides[0], in);
		add_filtered(line, t, sides[1], in);
	}
	pt_buf_char(line, '\n');
}
