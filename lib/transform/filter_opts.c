#include "transform/filter_opts.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/shell.h"

#define VALUE(kind, field) \
	offsetof(struct pt_filter_opts, field), PT_FLAG_##kind
#define PATTERNS(option) VALUE(TEXTS, patterns[PT_FILTER_##option])

const struct pt_filter_flag pt_filter_flags[] = {
    {"frame-no", "N|worst", VALUE(FRAME_NO, frame_no), 0,
	"keep one frame of the main loop, on all threads"},
    {"frame", "PAT", VALUE(FRAME, frame), 0,
	"with --frame-no, these spans are the frames"},
    {"since", "TIME", VALUE(TIME, since), 0,
	"keep what is at TIME or later, as in 1.5s"},
    {"until", "TIME", VALUE(TIME, until), 0, "keep what is before TIME"},
    {"during", "PAT", PATTERNS(DURING), 0,
	"keep what ran while a matching span was open"},
    {"thread", "PAT", PATTERNS(THREAD), 't',
	"keep these threads, by name, TID or PID/TID"},
    {"exclude-thread", "PAT", PATTERNS(EXCLUDE_THREAD), 0,
	"drop these threads"},
    {"label", "KEY=VALUE", PATTERNS(LABEL), 'l',
	"keep samples whose label has this whole value"},
    {"exclude-label", "KEY=VALUE", PATTERNS(EXCLUDE_LABEL), 0,
	"drop samples that have this label"},
    {"exclude", "PAT", PATTERNS(EXCLUDE), 'x',
	"drop stacks with a matching function"},
    {"module", "PAT", PATTERNS(MODULE), 0,
	"keep stacks with a frame in a matching module"},
    {"file", "PAT", PATTERNS(FILE), 0,
	"keep stacks with a frame in a matching source file"},
    {"exclude-module", "PAT", PATTERNS(EXCLUDE_MODULE), 0,
	"drop stacks with a frame in a matching module"},
    {"function", "PAT", PATTERNS(FUNCTION), 'f',
	"keep the subtrees under matching functions"},
    {"keep-callers", NULL, VALUE(SWITCH, keep_callers), 'k',
	"with -f, keep the frames above them too"},
    {"slower-than", "TIME", VALUE(TIME, slower_than), 0,
	"keep the top-level spans that last over TIME"},
    {"name-from", "KEY", VALUE(TEXTS, name_keys), 0,
	"name each span after its value of this label"},
    {"hide", "PAT", PATTERNS(HIDE), 0,
	"charge matching functions to their callers"},
    {"hide-module", "PAT", PATTERNS(HIDE_MODULE), 0,
	"hide the frames in matching modules"},
    {"only-module", "PAT", PATTERNS(ONLY_MODULE), 0,
	"hide the frames in all other modules"},
    {"prune", "PAT", PATTERNS(PRUNE), 0,
	"charge callees to the matching function"},
    {"collapse-recursion", NULL, VALUE(SWITCH, collapse_recursion), 0,
	"merge directly recursive calls into one frame"},
    {"max-depth", "N", VALUE(DEPTH, max_depth), 0,
	"keep only the outermost N frames of each stack"},
    {"rename", "/REGEX/TEXT/", VALUE(TEXTS, renames), 0,
	"rewrite function names; $1 is the first group"},
    {"simplify", NULL, VALUE(SWITCH, simplify), 0,
	"strip parameters, templates and build suffixes"},
    {"rename-metric", "OLD=NEW", VALUE(TEXTS, metric_renames), 0,
	"give a metric another name"},
    {0},
};

static void *
value_of(struct pt_filter_opts *opts, const struct pt_filter_flag *f)
{
	return (char *)opts + f->offset;
}

static const void *
const_value_of(
    const struct pt_filter_opts *opts, const struct pt_filter_flag *f)
{
	return (const char *)opts + f->offset;
}

/*
 * Keep the values sorted and unique, so the order of options changes no output.
 */
static int
add_text(struct pt_texts *list, const char *text, struct pt_error *e)
{
	size_t i = 0;

	while (i < list->count && strcmp(list->at[i], text) < 0)
		i++;
	if (i < list->count && strcmp(list->at[i], text) == 0)
		return 0;
	if (PT_GROW(list->at, list->cap, list->count + 1) == -1)
		return pt_nomem(e);
	memmove(list->at + i + 1, list->at + i,
	    (list->count++ - i) * sizeof(*list->at));
	list->at[i] = text;
	return 0;
}

/* If the option is repeated, the widest limit is used. */
static int
take_time(struct pt_filter_opts *opts, int64_t *limit, const char *text,
    struct pt_error *e)
{
	int64_t time;

	if (!pt_parse_amount(pt_cstr(text), PT_UNIT_TIME, &time))
		return pt_fail(e,
		    "'%s' is not a time with a unit, such as 1.5s or 200ms",
		    text);
	if (time == PT_NO_TIME || (limit == &opts->slower_than && time < 0))
		return pt_fail(e, "'%s' is too far below 0", text);
	if (*limit == PT_NO_TIME ||
	    (limit == &opts->until ? time > *limit : time < *limit))
		*limit = time;
	return 0;
}

static int
take_depth(uint64_t *deepest, const char *text, struct pt_error *e)
{
	uint64_t depth;

	if (!pt_parse_uint(pt_cstr(text), &depth) || depth == 0)
		return pt_fail(
		    e, "'%s' is not a whole number, 1 or more", text);
	*deepest = PT_MAX(*deepest, depth);
	return 0;
}

static int
take_frame_no(int64_t *frame_no, const char *text, struct pt_error *e)
{
	int64_t number = PT_WORST_FRAME;

	if (strcmp(text, "worst") != 0 &&
	    (!pt_parse_int(pt_cstr(text), &number) || number < 0))
		return pt_fail(
		    e, "'%s' is not worst or a whole number, 0 or more", text);
	if (*frame_no != PT_NO_FRAME && *frame_no != number)
		return pt_fail(e,
		    "it keeps one frame; for several, use --since and --until");
	*frame_no = number;
	return 0;
}

int
pt_filter_opts_take(struct pt_filter_opts *opts, const char *name,
    const char *text, struct pt_error *e)
{
	const struct pt_filter_flag *f = pt_filter_flags;

	while (f->name != NULL && strcmp(f->name, name) != 0)
		f++;
	if (f->name == NULL)
		return pt_fail(e, "unknown option --%s", name);
	switch (f->kind) {
	case PT_FLAG_SWITCH:
		*(bool *)value_of(opts, f) = true;
		break;
	case PT_FLAG_TEXTS:
		return add_text(value_of(opts, f), text, e);
	case PT_FLAG_TIME:
		return take_time(opts, value_of(opts, f), text, e);
	case PT_FLAG_DEPTH:
		return take_depth(value_of(opts, f), text, e);
	case PT_FLAG_FRAME_NO:
		return take_frame_no(value_of(opts, f), text, e);
	case PT_FLAG_FRAME:
		*(const char **)value_of(opts, f) = text;
		break;
	}
	return 0;
}

/* How many times the flag appears when the options are spelled. */
static size_t
uses_of(const struct pt_filter_opts *opts, const struct pt_filter_flag *f)
{
	const void *value = const_value_of(opts, f);

	switch (f->kind) {
	case PT_FLAG_SWITCH:
		return *(const bool *)value;
	case PT_FLAG_TEXTS:
		return ((const struct pt_texts *)value)->count;
	case PT_FLAG_TIME:
		return *(const int64_t *)value != PT_NO_TIME;
	case PT_FLAG_DEPTH:
		return *(const uint64_t *)value > 0;
	case PT_FLAG_FRAME_NO:
		return opts->frame_no != PT_NO_FRAME;
	case PT_FLAG_FRAME:
		return opts->frame_no != PT_NO_FRAME && opts->frame != NULL;
	}
	return 0;
}

const struct pt_filter_flag *
pt_filter_opts_last(const struct pt_filter_opts *opts)
{
	const struct pt_filter_flag *last = NULL;

	for (const struct pt_filter_flag *f = pt_filter_flags; f->name != NULL;
	     f++)
		if (uses_of(opts, f) > 0)
			last = f;
	return last;
}

bool
pt_filter_opts_empty(const struct pt_filter_opts *opts)
{
	return pt_filter_opts_last(opts) == NULL;
}

static void
spell_flag(const struct pt_filter_opts *opts, const struct pt_filter_flag *f,
    size_t use, struct pt_buf *line)
{
	const void *value = const_value_of(opts, f);

	pt_buf_repeat(line, ' ', line->len > 0);
	if (f->letter != 0)
		pt_buf_printf(line, "-%c", f->letter);
	else
		pt_buf_printf(line, "--%s", f->name);
	switch (f->kind) {
	case PT_FLAG_SWITCH:
		break;
	case PT_FLAG_TEXTS:
		pt_shell_word(line, ((const struct pt_texts *)value)->at[use]);
		break;
	case PT_FLAG_TIME:
		pt_shell_word(
		    line, pt_exact_time(*(const int64_t *)value).text);
		break;
	case PT_FLAG_DEPTH:
		pt_buf_printf(line, " %" PRIu64, *(const uint64_t *)value);
		break;
	case PT_FLAG_FRAME_NO:
		if (opts->frame_no == PT_WORST_FRAME)
			pt_shell_word(line, "worst");
		else
			pt_buf_printf(line, " %" PRId64, opts->frame_no);
		break;
	case PT_FLAG_FRAME:
		pt_shell_word(line, opts->frame);
		break;
	}
}

void
pt_filter_opts_spell(const struct pt_filter_opts *opts, struct pt_buf *line)
{
	if (pt_filter_opts_empty(opts))
		return;
	for (const struct pt_filter_flag *f = pt_filter_flags; f->name != NULL;
	     f++)
		for (size_t use = 0; use < uses_of(opts, f); use++)
			spell_flag(opts, f, use, line);
	pt_pattern_flags_spell(opts->pattern_flags, line);
}

void
pt_pattern_flags_spell(unsigned flags, struct pt_buf *line)
{
	if (flags & PT_PATTERN_REGEX)
		pt_shell_word(line, "-E");
	if (flags & PT_PATTERN_IGNORE_CASE)
		pt_shell_word(line, "-i");
	if (flags & PT_PATTERN_EXACT)
		pt_shell_word(line, "--exact");
}

int
pt_filter_opts_copy(struct pt_filter_opts *to,
    const struct pt_filter_opts *from, struct pt_error *e)
{
	int status = 0;

	*to = *from;
	for (const struct pt_filter_flag *f = pt_filter_flags; f->name != NULL;
	     f++) {
		const struct pt_texts *list = const_value_of(from, f);
		struct pt_texts *copy = value_of(to, f);

		if (f->kind != PT_FLAG_TEXTS)
			continue;
		*copy = (struct pt_texts){0};
		for (size_t i = 0; status == 0 && i < list->count; i++)
			status = add_text(copy, list->at[i], e);
	}
	return status;
}

void
pt_filter_opts_free(struct pt_filter_opts *opts)
{
	for (const struct pt_filter_flag *f = pt_filter_flags; f->name != NULL;
	     f++)
		if (f->kind == PT_FLAG_TEXTS)
			free(((struct pt_texts *)value_of(opts, f))->at);
	*opts = (struct pt_filter_opts)PT_FILTER_NOTHING;
}
