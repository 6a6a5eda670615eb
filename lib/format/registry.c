#include "format/registry.h"

#include <strings.h>

extern const struct pt_format pt_format_aotprofile, pt_format_callgrind,
    pt_format_pstats, pt_format_chrome, pt_format_cpuprofile,
    pt_format_heapprofile, pt_format_easyprof, pt_format_firefox,
    pt_format_folded, pt_format_jfr, pt_format_nettrace, pt_format_perf,
    pt_format_perfdata, pt_format_pprof, pt_format_ptrace, pt_format_speedscope,
    pt_format_stream, pt_format_tracy, pt_format_tsv;

const struct pt_format *const pt_formats[] = {
    &pt_format_stream,
    &pt_format_easyprof,
    &pt_format_tracy,
    &pt_format_aotprofile,
    &pt_format_ptrace,
    &pt_format_pstats,
    &pt_format_callgrind,
    &pt_format_jfr,
    &pt_format_nettrace,
    &pt_format_firefox,
    &pt_format_speedscope,
    &pt_format_cpuprofile,
    &pt_format_heapprofile,
    &pt_format_chrome,
    &pt_format_perfdata,
    &pt_format_pprof,
    &pt_format_perf,
    &pt_format_folded,
    &pt_format_tsv,
    NULL,
};

static const struct pt_format *
find(const char *name, bool to_write, struct pt_error *e)
{
	struct pt_buf choices = {0};
	const struct pt_format *const *f;

	for (f = pt_formats; *f != NULL; f++) {
		if (to_write ? (*f)->encoder == NULL : (*f)->decode == NULL)
			continue;
		if (strcmp((*f)->name, name) == 0)
			break;
		pt_buf_printf(
		    &choices, "%s%s", choices.len > 0 ? ", " : "", (*f)->name);
	}
	if (*f == NULL)
		pt_fatal(e, "cannot %s a format '%s'; choose from: %s",
		    to_write ? "write" : "read", name, pt_buf_cstr(&choices));
	pt_buf_free(&choices);
	return *f;
}

const struct pt_format *
pt_format_to_read(const char *name, struct pt_error *e)
{
	return find(name, false, e);
}

const struct pt_format *
pt_format_to_write(const char *name, struct pt_error *e)
{
	return find(name, true, e);
}

static const struct pt_format *
find_by_ending(const char *path, size_t len)
{
	const struct pt_format *best = NULL;
	size_t longest = 0;

	/* The longest ending wins: .speedscope.json over .json. */
	for (const struct pt_format *const *f = pt_formats; *f != NULL; f++) {
		struct pt_str rest, ending;

		if ((*f)->encoder == NULL)
			continue;
		rest = pt_cstr((*f)->endings);
		while (pt_str_split(&rest, ' ', &ending)) {
			if (ending.len > longest && ending.len <= len &&
			    strncasecmp(path + len - ending.len, ending.p,
				ending.len) == 0) {
				best = *f;
				longest = ending.len;
			}
		}
	}
	return best;
}

const struct pt_format *
pt_format_of_path(const char *path)
{
	const size_t len = strlen(path), gz = strlen(".gz");
	const struct pt_format *format = find_by_ending(path, len);

	if (format == NULL && len > gz &&
	    strcasecmp(path + len - gz, ".gz") == 0)
		return find_by_ending(path, len - gz);
	return format;
}
