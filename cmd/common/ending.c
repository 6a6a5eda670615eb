#include "ending.h"

#include <strings.h>

#include "format/registry.h"

static bool
has_ending(struct pt_str path, const char *ending)
{
	const size_t n = strlen(ending);

	return path.len >= n &&
	    strncasecmp(path.p + path.len - n, ending, n) == 0;
}

static const struct {
	const char *ending;
	enum pt_style style;
} styles[] = {{".tsv", PT_TSV}, {".csv", PT_CSV}, {".json", PT_JSON},
    {".md", PT_MARKDOWN}, {".markdown", PT_MARKDOWN}};

/* The output compresses a file whose name ends in .gz. */
static struct pt_str
without_gz(const char *path)
{
	struct pt_str stem = pt_cstr(path);

	stem.len -= has_ending(stem, ".gz") ? strlen(".gz") : 0;
	return stem;
}

/* An index of styles, or their count if the ending names none. */
static size_t
find_style(struct pt_str stem)
{
	size_t i = 0;

	while (i < PT_COUNT(styles) && !has_ending(stem, styles[i].ending))
		i++;
	return i;
}

/* Whether the ending promises a kind of file that is no text report. */
static bool
is_foreign(const char *path, struct pt_str stem)
{
	static const char *const endings[] = {".bz2", ".htm", ".html", ".jpeg",
	    ".jpg", ".lz4", ".pdf", ".png", ".svg", ".tar", ".tgz", ".xls",
	    ".xlsx", ".xml", ".xz", ".yaml", ".yml", ".zip", ".zst"};

	for (size_t i = 0; i < PT_COUNT(endings); i++)
		if (has_ending(stem, endings[i]))
			return true;
	return !has_ending(stem, ".txt") && pt_format_of_path(path) != NULL;
}

bool
ending_is_svg(const char *path)
{
	return path != NULL &&
	    (has_ending(pt_cstr(path), ".svg") ||
		has_ending(pt_cstr(path), ".svg.gz"));
}

void
ending_choose_style(struct run *run, const struct tool *tool)
{
	const bool reports = tool->shared & TOOL_REPORTS,
		   draws = tool->shared & TOOL_DRAWS,
		   html = tool->shared & TOOL_HTML;
	const char *path = run->output_path;
	struct pt_str stem;
	size_t i;

	if (path == NULL || (!reports && !draws && !html))
		return;
	stem = without_gz(path);
	i = find_style(stem);
	if ((draws && ending_is_svg(path)) ||
	    (html && (has_ending(stem, ".html") || has_ending(stem, ".htm"))))
		return;
	if (reports && i < PT_COUNT(styles) &&
	    !has_ending(stem, ".speedscope.json"))
		run->report.style = styles[i].style;
	else if (reports && is_foreign(path, stem))
		tool_misuse(run,
		    "cannot write %s: a report ends in .txt, .tsv, .csv, .json%s, or needs --format",
		    path, draws ? ", .md or .svg" : " or .md");
	else if (i < PT_COUNT(styles) || is_foreign(path, stem))
		tool_misuse(run, "cannot write %s: %s", path,
		    html ? "the report is an .html file" :
			   "the picture is an .svg file");
}

void
ending_check_stream(struct run *run)
{
	const char *path = run->output_path;
	const struct pt_format *format;

	if (path == NULL)
		return;
	format = pt_format_of_path(path);
	if (format != NULL && strcmp(format->name, "pts") != 0)
		tool_misuse(run,
		    "cannot write %s: this tool writes the stream (.pts); pt-encode takes the same options and writes %s",
		    path, format->name);
	if (format == NULL &&
	    (is_foreign(path, without_gz(path)) ||
		find_style(without_gz(path)) < PT_COUNT(styles)))
		tool_misuse(run,
		    "cannot write %s: end the name in .pts or .pts.gz, or pipe the stream to another program",
		    path);
}
