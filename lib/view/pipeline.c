#include "view/pipeline.h"

#include "base/shell.h"
#include "base/text.h"

struct speller {
	struct pt_buf *line;
	const struct pt_view_command *given;
	struct pt_query_filters filters; /* the report takes the last */
};

void
pt_pipeline_word(struct pt_buf *line, const char *word)
{
	struct pt_buf safe = {0};

	pt_sanitize(&safe, pt_cstr(word));
	if (pt_str_is(pt_buf_str(&safe), word)) {
		pt_shell_word(line, word);
	} else {
		safe.len = 0;
		pt_escape(&safe, pt_cstr(word));
		pt_buf_add(line, PT_STR(" $'"));
		for (size_t i = 0; i < safe.len; i++) {
			pt_buf_repeat(line, '\\', safe.p[i] == '\'');
			pt_buf_char(line, safe.p[i]);
		}
		pt_buf_char(line, '\'');
	}
	line->failed |= safe.failed;
	pt_buf_free(&safe);
}

static void
add_files(const struct speller *s, enum pt_side side, const char *flag)
{
	const struct pt_view_files *files = &s->given->files[side];
	struct pt_buf path = {0};

	for (size_t i = 0; i < files->count; i++) {
		const char *file = files->at[i];

		path.len = 0;
		pt_buf_printf(&path, "%s%s",
		    file[0] == '-' && file[1] != '\0' ? "./" : "", file);
		if (flag != NULL)
			pt_shell_word(s->line, flag);
		pt_pipeline_word(s->line, pt_buf_cstr(&path));
	}
	s->line->failed |= path.failed;
	pt_buf_free(&path);
}

static void
add_options(const struct speller *s, size_t filter)
{
	pt_filter_opts_spell(&s->filters.at[filter], s->line);
	if (filter == 0 && s->given->read_flags.len > 0) {
		pt_buf_char(s->line, ' ');
		pt_buf_add(s->line, s->given->read_flags);
	}
}

/* All filters but the last, as commands that read one side. */
static void
add_filters(const struct speller *s, enum pt_side side)
{
	for (size_t i = 0; i + 1 < s->filters.count; i++) {
		pt_buf_printf(s->line, "%spt-filter", i == 0 ? "" : " | ");
		add_options(s, i);
		if (i == 0)
			add_files(s, side, NULL);
	}
}

static void
add_inputs(const struct speller *s, enum pt_pipeline_base base)
{
	const struct pt_view_files *files = s->given->files;
	const bool piped = s->filters.count > 1;

	if (base != PT_BASE_UNUSED && piped) {
		pt_buf_printf(
		    s->line, "%s <(", base == PT_BASE_AS_FLAG ? " --base" : "");
		add_filters(s, PT_BASE);
		pt_buf_char(s->line, ')');
	} else if (base != PT_BASE_UNUSED) {
		add_files(
		    s, PT_BASE, base == PT_BASE_AS_FLAG ? "--base" : NULL);
	}
	if (base == PT_BASE_AS_OPERAND && !piped &&
	    (files[PT_BASE].count > 1 || files[PT_NEW].count > 1))
		pt_shell_word(s->line, "--vs");
	if (!piped)
		add_files(s, PT_NEW, NULL);
	if (base == PT_BASE_AS_OPERAND && (piped || files[PT_NEW].count == 0))
		pt_shell_word(s->line, "-");
}

static void
spell(const struct speller *s, const char *metric,
    const struct pt_pipeline_report *report)
{
	s->line->len = 0;
	add_filters(s, PT_NEW);
	if (s->filters.count > 1)
		pt_buf_add(s->line, PT_STR(" | "));
	pt_buf_add(s->line, pt_buf_str(&report->words));
	if (metric != NULL) {
		pt_shell_word(s->line, "-m");
		pt_pipeline_word(s->line, metric);
	}
	add_options(s, s->filters.count - 1);
	add_inputs(s,
	    s->given->files[PT_BASE].count > 0 ? report->base : PT_BASE_UNUSED);
	if (report->ending != NULL)
		pt_buf_printf(s->line, " %s", report->ending);
}

/* The report's --frame is a pattern, and shares -i, -E and --exact. */
static int
add_frame(struct speller *s, struct pt_buf *words, struct pt_error *e)
{
	const struct pt_loop_opts *loop = &s->given->loop;
	struct pt_filter_opts *last = &s->filters.at[s->filters.count - 1];

	pt_shell_word(words, "--frame");
	pt_pipeline_word(words, loop->frame);
	if (!pt_filter_opts_empty(last) &&
	    last->pattern_flags == loop->pattern_flags)
		return 0;
	pt_pattern_flags_spell(loop->pattern_flags, words);
	return pt_filter_opts_empty(last) ?
	    0 :
	    pt_query_filters_start(&s->filters, NULL, e);
}

static int
list_filters(
    struct speller *s, const struct pt_query *query, struct pt_error *e)
{
	if (pt_query_filters_start(&s->filters, s->given->filter, e) == -1)
		return -1;
	if (s->filters.at->frame_no == PT_NO_FRAME)
		s->filters.at->frame = NULL;
	if (pt_query_filters_add(&s->filters, query, e) == -1)
		return -1;
	/* A report may have a --frame of its own, which means something else.
	 */
	if (s->filters.at[s->filters.count - 1].frame != NULL)
		return pt_query_filters_start(&s->filters, NULL, e);
	return 0;
}

int
pt_pipeline_spell(struct pt_buf *line, const struct pt_view_command *given,
    const struct pt_query *query, struct pt_pipeline_report *report,
    struct pt_error *e)
{
	const struct pt_query_step *metric =
	    pt_query_latest(query, PT_QUERY_METRIC);
	struct speller s = {line, given, {0}};
	int status = list_filters(&s, query, e);

	if (status == 0 && report->shows_frames && given->loop.frame != NULL)
		status = add_frame(&s, &report->words, e);
	if (status == 0)
		spell(
		    &s, metric == NULL ? given->metric : metric->text, report);
	pt_query_filters_free(&s.filters);
	if (status == 0 && (line->failed || report->words.failed))
		return pt_nomem(e);
	return status;
}
