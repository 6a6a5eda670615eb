#include "codec/json/sniff.h"

#include "codec/json/json.h"

/* Some tracers start with an empty object, or a header of their own. */
#define FIRST_FEW 16

/* Whether the current item is an object with this key. */
static bool
has_key(struct pt_json *j, const char *key)
{
	const uint32_t level = j->item->level + 1;

	if (!pt_json_is(j, PT_JSON_OBJECT))
		return false;
	while (pt_json_next(j, level))
		if (pt_str_is(j->item->key, key))
			return true;
	return false;
}

/* Whether it is an array in which one of the first few has this key. */
static bool
lists_key(struct pt_json *j, const char *key)
{
	const uint32_t level = j->item->level + 1;

	if (!pt_json_is(j, PT_JSON_ARRAY))
		return false;
	for (int i = 0; i < FIRST_FEW && pt_json_next(j, level); i++)
		if (has_key(j, key))
			return true;
	return false;
}

static bool
is_cpuprofile_member(struct pt_json *j)
{
	if (pt_json_at(j, "nodes"))
		return lists_key(j, "callFrame");
	if (pt_json_at(j, "head"))
		return has_key(j, "hitCount");
	return pt_json_at(j, "timeDeltas");
}

/* The inspector protocol's reply to Profiler.stop has it under "profile". */
static bool
wraps_cpuprofile(struct pt_json *j)
{
	if (!pt_json_at(j, "profile") || !pt_json_is(j, PT_JSON_OBJECT))
		return false;
	while (pt_json_next(j, 2))
		if (is_cpuprofile_member(j))
			return true;
	return false;
}

static enum pt_json_format
judge_object(struct pt_json *j)
{
	bool shared = false, profiles = false;

	while (pt_json_next(j, 1)) {
		shared |= pt_json_at(j, "shared");
		profiles |= pt_json_at(j, "profiles");
		if (pt_json_at(j, "traceEvents") ||
		    pt_json_at(j, "stackFrames"))
			return PT_JSON_CHROME;
		if ((shared && profiles) ||
		    (pt_json_at(j, "$schema") &&
			pt_str_ends(j->item->text,
			    "speedscope.app/file-format-schema.json")) ||
		    (pt_json_at(j, "profiles") && lists_key(j, "endValue")))
			return PT_JSON_SPEEDSCOPE;
		if (wraps_cpuprofile(j) || is_cpuprofile_member(j))
			return PT_JSON_CPUPROFILE;
	}
	return PT_JSON_UNKNOWN;
}

static bool
starts_with_bracket(struct pt_str s)
{
	size_t i = 0;

	while (i < s.len && s.p[i] != '\0' && strchr(" \t\r\n", s.p[i]) != NULL)
		i++;
	return i < s.len && (s.p[i] == '{' || s.p[i] == '[');
}

enum pt_bid
pt_json_bid(enum pt_json_format format, struct pt_str head, bool whole)
{
	/* An input that is at its end never writes to its buffer. */
	struct pt_input in = {.name = "",
	    .p = (char *)head.p,
	    .end = (char *)head.p + head.len,
	    .end_offset = head.len,
	    .eof = true};
	enum pt_json_format found = PT_JSON_UNKNOWN;
	enum pt_bid bid = PT_BID_NO;
	struct pt_error ignored;
	struct pt_json j;

	if (!starts_with_bracket(head))
		return PT_BID_NO;
	pt_json_open_input(&j, &in, SIZE_MAX, &ignored);
	if (pt_json_is(&j, PT_JSON_OBJECT))
		found = judge_object(&j);
	else if (lists_key(&j, "ph"))
		found = PT_JSON_CHROME;
	if (found == format)
		bid = PT_BID_SURE;
	else if (j.fault == PT_JSON_CUT_SHORT && !whole)
		bid = PT_BID_MORE;
	pt_json_close(&j);
	return bid;
}
