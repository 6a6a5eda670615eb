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

int
pt_pipeline_spell(struct pt_buf *line, const struct pt_view_command *given,
    const struct pt_query *query, const struct pt_pipeline_report *report,
    struct pt_error *e)
{
	const struct pt_query_step *metric =
	    pt_query_latest(query, PT_QUERY_METRIC);
	struct speller s = {line, given, {0}};
	int status = pt_query_filters_start(&s.filters, given->filter, e);

	if (status == 0)
		status = pt_query_filters_add(&s.filters, query, e);
	/* A report may have a --frame of its own, which means something else.
	 */
	if (status == 0 && s.filters.at[s.filters.count - 1].frame != NULL)
		status = pt_query_filters_start(&s.filters, NULL, e);
	if (status == 0)
		spell(
		    &s, metric == NULL ? given->metric : metric->text, report);
	pt_query_filters_free(&s.filters);
	if (status == 0 && (line->failed || report->words.failed))
		return pt_nomem(e);
	return status;
}
