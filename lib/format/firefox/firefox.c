/* The Firefox Profiler's JSON, as Firefox, samply and perf write it. */
#include "format/firefox/profile.h"

static const struct pt_json_key json_keys[] = {
    {.path = ".meta.preprocessedProfileVersion"},
    {.path = ".meta.stackwalk"},
    {.path = ".shared.stringArray"},
    {.path = ".threads[].stackTable"},
    {.path = ".threads[].samples.weightType"},
    /* What DevTools saved in Firefox 59 to 63. */
    {.path = ".profile.meta.stackwalk"},
    {0},
};

static int
decode(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_firefox_profile profile = {0};
	struct pt_error later;
	int status;

	pt_json_open(&profile.j, d, e);
	if ((status = pt_firefox_read(&profile)) == 0) {
		status = pt_firefox_push(&profile, e);
	} else if (profile.nthreads > 0 && pt_json_may_salvage(&profile.j)) {
		/* Tables that were lost cause errors too: report the first. */
		if (pt_firefox_push(&profile, &later) == -1 && later.fatal)
			*e = later;
	}
	pt_firefox_free(&profile);
	return status;
}

const struct pt_format pt_format_firefox = {
    .name = "firefox",
    .summary = "Firefox Profiler JSON (Firefox, samply, perf)",
    .json_keys = json_keys,
    .decode = decode,
};
