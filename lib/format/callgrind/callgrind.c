#include <stdlib.h>

#include "codec/callgraph/stacks.h"
#include "format/callgrind/reader.h"

#define MAGIC "# callgrind format"

/* Xdebug writes this before each run that it appends to a file. */
#define XDEBUG_DIVIDER "==== NEW PROFILING FILE"

/* Split "key: value" or "key=value". Returns the sign between, or 0. */
static char
split_key(struct pt_str line, struct pt_str *key, struct pt_str *value)
{
	size_t n = 0;

	while (n < line.len && (line.p[n] | 0x20) >= 'a' &&
	    (line.p[n] | 0x20) <= 'z')
		n++;
	if (n == 0 || n == line.len || (line.p[n] != ':' && line.p[n] != '='))
		return 0;
	*key = pt_str(line.p, n);
	*value = pt_trim_start(pt_str_from(line, n + 1));
	return line.p[n];
}

static bool
says_nothing(struct pt_str line)
{
	return line.len == 0 || line.p[0] == '#' ||
	    pt_str_starts(line, XDEBUG_DIVIDER);
}

static bool
is_cost_line(struct pt_str line)
{
	const char c = line.p[0];

	return (c >= '0' && c <= '9') || c == '+' || c == '-' || c == '*';
}

static int
read_line(struct pt_callgrind *r, struct pt_str line)
{
	struct pt_str key, value;
	const char sign = split_key(line, &key, &value);

	/* A command with newlines in its arguments goes on for more lines. */
	if (r->in_command &&
	    (sign != ':' ||
		(!pt_str_is(key, "part") && !pt_str_is(key, "events") &&
		    !pt_str_is(key, "positions") && !pt_str_is(key, "thread") &&
		    !pt_str_is(key, "creator") && !pt_str_is(key, "pid"))))
		return 0;
	r->in_command =
	    sign == ':' && pt_str_is(key, "cmd") && r->header.nevents == 0;
	if (is_cost_line(line))
		return pt_callgrind_cost_line(r, line);
	if (r->place.in_call)
		return pt_callgrind_fail(r, "expected the cost of a call");
	if (sign == '=')
		return pt_callgrind_name_line(r, key, value);
	if (sign == ':')
		return pt_callgrind_header_line(r, key, value);
	return pt_callgrind_fail(
	    r, "not a line of a callgrind file: '%.*s'", PT_STR_ARG(line));
}

static int
read_lines(struct pt_callgrind *r)
{
	struct pt_str line;
	int status;

	while ((status = pt_input_line(r->d->in, &line, r->e)) == 1) {
		line = pt_trim_line(line);
		if (says_nothing(line))
			continue;
		if (r->d->in->unterminated &&
		    pt_callgrind_check_last_line(r, line) == -1)
			return -1;
		if (read_line(r, line) == 0)
			continue;
		if (r->d->in->unterminated && !r->e->fatal)
			return pt_callgrind_fail(r, "cut short within a line");
		return -1;
	}
	return status == -1 ? -1 : pt_callgrind_end_file(r);
}

static int
callgrind_decode(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_callgrind r = {
	    .d = d, .e = e, .graph = {.d = d}, .header = {.npositions = 1}};
	const int status = pt_callgraph_push(&r.graph, read_lines(&r), e);

	pt_callgraph_free(&r.graph);
	free(r.header.events);
	pt_keys_free(&r.header.threads);
	pt_map_free(&r.object_ids);
	pt_map_free(&r.file_ids);
	pt_map_free(&r.function_ids);
	pt_keys_free(&r.names);
	pt_keys_free(&r.functions);
	return status;
}

/* The first line is optional, so also look for a header that lists events. */
static enum pt_bid
callgrind_bid(struct pt_str head, bool whole)
{
	struct pt_str line, key, value;
	bool has_header = false, has_command = false;

	if (pt_str_starts(head, MAGIC "\n") ||
	    pt_str_starts(head, MAGIC "\r\n"))
		return PT_BID_SURE;
	while (pt_str_split(&head, '\n', &line)) {
		if (says_nothing(line = pt_trim_line(line)))
			continue;
		if (split_key(line, &key, &value) != ':') {
			if (has_command)
				continue;
			return PT_BID_NO;
		}
		if (pt_str_is(key, "events") ||
		    (pt_str_is(key, "creator") &&
			(pt_str_starts(value, "xdebug ") ||
			    pt_str_starts(value, "callgrind-"))))
			return PT_BID_SURE;
		/* This tells cachegrind's header from massif's. */
		if (pt_str_starts(value, "I1 cache:"))
			return PT_BID_SURE;
		has_header = true;
		has_command |= pt_str_is(key, "cmd");
	}
	return has_header && !has_command && !whole ? PT_BID_MORE : PT_BID_NO;
}

const struct pt_format pt_format_callgrind = {
    .name = "callgrind",
    .summary = "Valgrind's callgrind and cachegrind, and Xdebug",
    .bid = callgrind_bid,
    .decode = callgrind_decode,
};
