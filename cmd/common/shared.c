#include "shared.h"

#include <assert.h>

#include "base/pattern.h"
#include "base/shell.h"
#include "filter.h"
#include "format/registry.h"
#include "model/attrs.h"

static int
take_format(const struct flag *f, const char *text, struct pt_error *e)
{
	const struct pt_format **format = f->target;

	return (*format = pt_format_to_read(text, e)) == NULL ? -1 : 0;
}

static int
take_label(const struct flag *f, const char *text, struct pt_error *e)
{
	struct pt_str value = pt_cstr(text), key;
	struct pt_buf *labels = f->target;

	pt_str_split(&value, '=', &key);
	if (key.len == 0 || value.p == NULL)
		return pt_fail(e, "'%s' is not KEY=VALUE", text);
	pt_label_add(labels, key, value);
	return labels->failed ? pt_nomem(e) : 0;
}

static int
take_style(const struct flag *f, const char *text, struct pt_error *e)
{
	struct shared *s = f->target;
	struct flag choice = *f;

	s->has_style = true;
	choice.target = &s->style;
	return take_choice(&choice, text, e);
}

/* The target is a format_flag. If the flag is repeated, the last one wins. */
static int
take_format_option(const struct flag *f, const char *text, struct pt_error *e)
{
	struct format_flag *target = f->target;
	struct flag choice = *f;
	unsigned ignored;

	choice.target = &ignored;
	target->value = text;
	return take_choice(&choice, text, e);
}

/* Add a flag for each format's own options, and return the new count. */
static size_t
add_format_flags(struct shared *s, size_t count)
{
	for (const struct pt_format *const *f = pt_formats; *f != NULL; f++) {
		for (const struct pt_format_option *o = (*f)->options;
		     o != NULL && o->flag != NULL; o++) {
			struct format_flag *target =
			    &s->format_flags[s->nformat_flags++];

			assert(s->nformat_flags <= PT_COUNT(s->format_flags));
			target->key = o->key;
			s->flags[count++] = (struct flag){0, o->flag,
			    o->choices, take_format_option, target, o->help};
		}
	}
	return count;
}

/* Put the tables in the order of --help, and those that it omits last. */
static void
order_tables(struct shared *s, const struct tool *tool, struct run *run)
{
	const struct flag patterns[PT_COUNT(s->pattern_flags)] = {
	    {'E', "regex", NULL, take_switch, &s->regex,
		"patterns are regular expressions"},
	    {'i', "ignore-case", NULL, take_switch, &s->ignore_case,
		"patterns ignore case"},
	    {0, "exact", NULL, take_switch, &s->exact,
		"patterns match whole names"},
	};
	size_t count = 0;

	memcpy(s->pattern_flags, patterns, sizeof(patterns));
	if (tool->flags != NULL)
		s->tables[count++] = tool->flags;
	if (tool->shared & TOOL_IS_FILTER)
		s->tables[count++] = filter_flags(&run->filter_opts);
	if (tool->shared & TOOL_PATTERNS)
		s->tables[count++] = s->pattern_flags;
	s->tables[count++] = s->flags;
	s->tables_in_help = count;
	if (!(tool->shared & TOOL_FILTERS))
		return;
	s->tables[count++] = filter_flags(&run->filter_opts);
	if (!(tool->shared & TOOL_PATTERNS))
		s->tables[count] = s->pattern_flags;
}

const struct flag *const *
shared_flags(struct shared *s, const struct tool *tool, struct run *run)
{
	struct pt_decode_opts *decode = &run->source.decode;
	const struct {
		unsigned needs;
		struct flag flag;
	} all[] = {
	    {TOOL_METRIC,
		{'m', "metric", "METRIC", take_text, &run->metric,
		    "use this metric, not the default one"}},
	    {TOOL_REPORTS,
		{0, "format", "text|tsv|csv|json|markdown", take_style, s,
		    "the output format (from -o's ending, else text)"}},
	    {0,
		{'o', "output", "FILE", take_text, &run->output_path,
		    "write to FILE; it is replaced only on success"}},
	    {TOOL_READS,
		{0, "from", "FORMAT", take_format, &decode->from,
		    "read the input as FORMAT; do not detect it"}},
	    {TOOL_READS,
		{0, "member", "GLOB", take_word, &s->members,
		    "read only matching files in archives and folders"}},
	    {TOOL_READS,
		{0, "set-label", "KEY=VALUE", take_label, &s->labels,
		    "put this label on every sample"}},
	    {TOOL_READS,
		{0, "keep-going", NULL, take_switch, &decode->keep_going,
		    "read the good parts of bad input, and exit 2"}},
	    {TOOL_READS,
		{0, "no-demangle", NULL, take_switch, &decode->no_demangle,
		    "leave C++ and Rust linker names as they are"}},
	    {TOOL_READS,
		{0, "symbols", "DIR", take_word, &s->symbols,
		    "find binaries and debug files here; may repeat"}},
	    {TOOL_READS,
		{0, "no-inline", NULL, take_switch, &decode->no_inline,
		    "when naming addresses, leave out inlined calls"}},
	    {TOOL_READS, {0}}, /* the formats' own options go here */
	    {TOOL_READS,
		{0, "max-memory", "SIZE", take_size, &decode->max_memory,
		    "stop if more memory than this is needed (2G)"}},
	    {0, {'h', "help", NULL, take_switch, &s->help, "show this help"}},
	    {0,
		{0, "version", NULL, take_switch, &s->version,
		    "show the version"}},
	};
	size_t count = 0;

	_Static_assert(
	    PT_COUNT(all) + PT_COUNT(s->format_flags) <= PT_COUNT(s->flags),
	    "flags is too small");
	for (size_t i = 0; i < PT_COUNT(all); i++) {
		if ((tool->shared & all[i].needs) != all[i].needs)
			continue;
		if (all[i].needs == TOOL_READS && s->end_of_read_flags == 0)
			s->first_read_flag = count;
		if (all[i].flag.name == NULL)
			count = add_format_flags(s, count);
		else
			s->flags[count++] = all[i].flag;
		if (all[i].needs == TOOL_READS)
			s->end_of_read_flags = count;
	}
	order_tables(s, tool, run);
	return s->tables;
}

static void
spell_read_flags(const struct shared *s, struct pt_buf *line)
{
	for (size_t i = 0; i < s->uses.count; i++) {
		const struct flag_use *use = &s->uses.at[i];

		for (size_t k = s->first_read_flag; k < s->end_of_read_flags;
		     k++) {
			if (use->flag != &s->flags[k])
				continue;
			pt_buf_repeat(line, ' ', line->len > 0);
			pt_buf_printf(line, "--%s", use->flag->name);
			if (use->argument != NULL)
				pt_shell_word(line, use->argument);
		}
	}
}

int
shared_apply(struct shared *s, struct run *run)
{
	run->pattern_flags = (s->regex ? PT_PATTERN_REGEX : 0) |
	    (s->ignore_case ? PT_PATTERN_IGNORE_CASE : 0) |
	    (s->exact ? PT_PATTERN_EXACT : 0);
	run->report.style = s->style;
	run->source.members = s->members.at;
	run->source.nmembers = s->members.count;
	run->source.decode.symbol_paths = s->symbols.at;
	run->source.decode.nsymbol_paths = s->symbols.count;
	run->source.labels = pt_buf_str(&s->labels);
	for (size_t i = 0; i < s->nformat_flags; i++)
		if (s->format_flags[i].value != NULL)
			pt_attr_add(&s->format_options, s->format_flags[i].key,
			    pt_cstr(s->format_flags[i].value));
	run->source.decode.format_options = pt_buf_str(&s->format_options);
	spell_read_flags(s, &run->read_flags);
	if (s->format_options.failed || run->read_flags.failed)
		return pt_nomem(&run->e);
	return 0;
}
