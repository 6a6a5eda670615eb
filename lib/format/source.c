#include "format/source.h"

#include <fnmatch.h>
#include <stdio.h>

#include "base/limits.h"
#include "format/recognize.h"
#include "io/archive.h"
#include "io/gzip.h"
#include "io/utf16.h"

/* One input on its way through the layers that wrap it. */
struct reading {
	const struct pt_source_opts *opts;
	struct pt_sink *sink;
	struct pt_source_count *count;
	unsigned layers;
	bool optional; /* a member, which need not be a capture */
};

static int read_layers(struct reading, struct pt_input *, struct pt_error *);

/* A glob may name the whole path, or any end of it that follows a slash. */
static bool
is_picked(const struct pt_source_opts *opts, const char *path)
{
	for (const char *end = path; end != NULL;) {
		for (size_t i = 0; i < opts->nmembers; i++)
			if (fnmatch(opts->members[i], end, 0) == 0)
				return true;
		if ((end = strchr(end, '/')) != NULL)
			end++;
	}
	return opts->nmembers == 0;
}

/* With --keep-going, turn one input's failure into a warning. */
static int
tolerate(const struct reading *r, int status, struct pt_error *e)
{
	if (status == 0 || e->fatal || !r->opts->decode.keep_going)
		return status;
	pt_warn(r->opts->decode.diag, "%s; skipped", e->text);
	r->count->damaged++;
	return 0;
}

static int
refuse(const struct reading *r, const struct pt_input *in, struct pt_error *e)
{
	if (r->optional && r->count->passed++ == 0)
		snprintf(r->count->first_passed, sizeof(r->count->first_passed),
		    "%s", in->name);
	if (r->optional)
		return 0;
	if (pt_input_left(in) == 0)
		return pt_fail(e, "%s: the input is empty", in->name);
	return pt_fail(e,
	    "%s: byte 0: not a capture in any format that pt knows (see pt-decode --list-formats)",
	    in->name);
}

static int
read_capture(const struct reading *r, struct pt_input *in, struct pt_error *e)
{
	const struct pt_format *format = r->opts->decode.from;
	int status;

	if (pt_str_starts(pt_input_peek(in, 3), "\xef\xbb\xbf"))
		in->p += 3;
	if (pt_input_fill(in, 1, e) == -1)
		return -1;
	if (pt_input_left(in) == 0)
		return refuse(r, in, e);
	if (format == NULL &&
	    pt_recognize(in, r->optional ? PT_BID_LIKELY : PT_BID_WEAK, &format,
		e) == -1)
		return -1;
	if (format == NULL)
		return refuse(r, in, e);
	status = pt_decode(
	    format, in, &r->opts->decode, r->opts->labels, r->sink, e);
	if (status == -1)
		return -1;
	r->count->captures++;
	r->count->damaged += (uint64_t)status;
	return 0;
}

static int
read_archive(struct reading r, struct pt_input *in, struct pt_error *e)
{
	struct pt_archive *archive = pt_archive_open(in, e);
	struct reading inside = r;
	struct pt_member m;
	int status;

	if (archive == NULL)
		return -1;
	while ((status = pt_archive_next(archive, &m, e)) == 1) {
		if (m.path != NULL && !is_picked(r.opts, m.path))
			continue;
		inside.optional = r.optional || m.path != NULL;
		status = tolerate(&r, read_layers(inside, m.in, e), e);
		if (status == -1 || m.path == NULL)
			break;
	}
	pt_archive_close(archive);
	return status;
}

static int
read_layers(struct reading r, struct pt_input *in, struct pt_error *e)
{
	struct pt_str head = pt_input_peek(in, 2);
	struct pt_input *inner;
	int status;

	if (r.layers++ > PT_MAX_LAYERS)
		return pt_fail(e,
		    "%s: more layers of compression and archives than the limit of %d",
		    in->name, PT_MAX_LAYERS);
	if (pt_gzip_starts(head))
		inner = pt_gzip_open(in, e);
	else if (pt_utf16_starts(head))
		inner = pt_utf16_open(in, e);
	else if (pt_archive_starts(in))
		return read_archive(r, in, e);
	else
		return read_capture(&r, in, e);
	if (inner == NULL)
		return -1;
	status = read_layers(r, inner, e);
	pt_input_close(inner);
	return status;
}

int
pt_source_read_input(const struct pt_source_opts *opts, struct pt_input *in,
    struct pt_sink *sink, struct pt_source_count *count, struct pt_error *e)
{
	struct reading r = {opts, sink, count, 0, false};

	return tolerate(&r, read_layers(r, in, e), e);
}

int
pt_source_read_path(const struct pt_source_opts *opts,
    const struct pt_path *path, struct pt_sink *sink,
    struct pt_source_count *count, struct pt_error *e)
{
	struct reading r = {opts, sink, count, 0, path->folder != NULL};
	struct pt_input *in;
	int status;

	if (r.optional && !is_picked(opts, path->name))
		return 0;
	in = pt_input_open(path->name, opts->decode.diag, e);
	status = in == NULL ? -1 : read_layers(r, in, e);
	pt_input_close(in);
	return tolerate(&r, status, e);
}

void
pt_source_count_add(
    struct pt_source_count *sum, const struct pt_source_count *c)
{
	if (sum->passed == 0)
		memcpy(sum->first_passed, c->first_passed,
		    sizeof(c->first_passed));
	sum->captures += c->captures;
	sum->damaged += c->damaged;
	sum->passed += c->passed;
}

int
pt_source_conclude(const struct pt_source_opts *opts,
    const struct pt_source_count *count, struct pt_error *e)
{
	if (count->passed == 1)
		pt_warn(opts->decode.diag,
		    "passed over %s, which is no capture", count->first_passed);
	else if (count->passed > 1)
		pt_warn(opts->decode.diag,
		    "passed over %" PRIu64
		    " files that are no captures, such as %s",
		    count->passed, count->first_passed);
	if (count->captures > 0)
		return 0;
	if (opts->nmembers > 0 && count->damaged == 0)
		return pt_fail(
		    e, "no capture matches --member '%s'", opts->members[0]);
	return pt_fail(e, "no capture could be read");
}

int
pt_source_read(const struct pt_source_opts *opts, const struct pt_paths *paths,
    struct pt_sink *sink, struct pt_source_count *count, struct pt_error *e)
{
	for (size_t i = 0; i < paths->count; i++)
		if (pt_source_read_path(opts, &paths->at[i], sink, count, e) ==
		    -1)
			return -1;
	return pt_source_conclude(opts, count, e);
}
