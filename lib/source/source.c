#include "source/source.h"

#include <fnmatch.h>
#include <limits.h>
#include <stdio.h>

#include "base/limits.h"
#include "format/perfdata/folder.h"
#include "format/registry.h"
#include "io/bundle_check.h"
#include "io/gzip.h"
#include "io/rewind.h"
#include "io/utf16.h"
#include "model/attrs.h"
#include "model/loss.h"
#include "source/recognize.h"
#include "symbol/stage.h"

/* One input on its way through the layers that wrap it. */
struct reading {
	const struct pt_source_opts *opts;
	struct pt_sink *sink;
	struct pt_source_count *count;
	/* The user's options and labels, plus those from enclosing bundles. */
	struct pt_decode_opts decode;
	struct pt_str labels;
	unsigned layers;
	bool optional; /* a member, which need not be a capture */
	bool stray; /* a member that its bundle does not list, so it must not be
	               a capture */
	bool is_output; /* the file is the one that the output will replace */
	/* Whether a glob names this member, or an archive that it is in. */
	enum {
		NO_MEMBER,
		PICKED,
		UNPICKED,
	} pick;
};

static int read_layers(struct reading, struct pt_input *, struct pt_error *);

/* A glob may name the whole path, or any end of it that follows a slash. */
bool
pt_source_picks(const struct pt_source_opts *opts, const char *path)
{
	const size_t len = strlen(path);

	/* No real path is longer, and trying every end of one is quadratic. */
	if (len > PATH_MAX)
		path += len - PATH_MAX;
	for (const char *end = path; end != NULL && opts->nmembers > 0;) {
		for (size_t i = 0; i < opts->nmembers; i++)
			if (fnmatch(opts->members[i], end, 0) == 0)
				return true;
		if ((end = strchr(end, '/')) != NULL)
			end++;
	}
	return opts->nmembers == 0;
}

static bool
is_picked(const struct reading *r, const char *path)
{
	return r->pick == PICKED || pt_source_picks(r->opts, path);
}

/*
 * Go into a member of an archive or folder; false if it is not worth opening.
 * One that is not picked may be an archive whose members are.
 */
static bool
enter(struct reading *r, const char *path, const struct pt_entry *entry,
    bool stray)
{
	r->pick = is_picked(r, path) ? PICKED : UNPICKED;
	r->optional = true;
	r->stray |= stray;
	return r->pick == PICKED || entry == NULL ||
	    pt_str_is(entry->format, PT_ARCHIVE_FORMAT);
}

/* Ignore damage in a member that was not picked and is not an archive. */
static int
leave(const struct reading *r, uint64_t members_before, int status,
    const struct pt_error *e)
{
	if (status == -1 && !e->fatal && r->pick == UNPICKED &&
	    r->count->members == members_before)
		return 0;
	return status;
}

int
pt_source_tolerate(const struct pt_source_opts *opts,
    struct pt_source_count *count, int status, const char *loss,
    struct pt_error *e)
{
	if (status != -1 || e->fatal || !opts->decode.keep_going)
		return status;
	pt_warn(opts->decode.diag, "%s%s", e->text, loss);
	count->damaged++;
	return 0;
}

static int
tolerate(
    const struct reading *r, int status, const char *loss, struct pt_error *e)
{
	return pt_source_tolerate(r->opts, r->count, status, loss, e);
}

static int
skip(const struct reading *r, const struct pt_input *in)
{
	if (!r->is_output && r->count->skipped++ == 0)
		snprintf(r->count->first_skipped,
		    sizeof(r->count->first_skipped), "%s", in->name);
	return 0;
}

/* Skip a member that is not a capture, or refuse an input that is not. */
static int
refuse(const struct reading *r, struct pt_input *in, struct pt_error *e)
{
	if (r->optional &&
	    (!r->opts->strict_members || pt_is_documentation(in->name)))
		return skip(r, in);
	return pt_unrecognized(in, e);
}

/*
 * The output may replace only a capture of its own format: 1 to read it first,
 * 0 to pass over it, which keeps a folder's merge out of the next, or -1.
 */
static int
may_read_output(const struct reading *r, const struct pt_input *in,
    const struct pt_format *format, struct pt_error *e)
{
	struct pt_output_guard *guard = r->opts->guard;

	if (guard->format == NULL || strcmp(guard->format, format->name) != 0)
		return pt_output_guard_refuse(guard, in->name, e);
	if (r->optional)
		pt_warn(
		    r->decode.diag, "skipped %s: it is the output", in->name);
	return !r->optional;
}

/*
 * macOS's AppleDouble and .DS_Store files, which are skipped even with --from.
 */
static bool
is_finder_data(struct pt_input *in)
{
	struct pt_str head = pt_input_peek(in, 8);

	return pt_str_equal(head, PT_STR("\0\5\26\7\0\2\0\0")) ||
	    pt_str_equal(head, PT_STR("\0\0\0\1Bud1"));
}

/* Read to the end, where a compressed file has its checksum. */
static int
drain(struct pt_input *in, struct pt_error *e)
{
	struct pt_str rest;
	int status;

	while ((status = pt_input_block(in, &rest, e)) == 1)
		;
	return status;
}

static int
read_capture(const struct reading *r, struct pt_input *in, struct pt_error *e)
{
	const struct pt_format *format = r->decode.from;
	int status;

	if (r->pick == UNPICKED || (r->optional && pt_perfdata_is_part(in)))
		return 0;
	pt_input_skip_mark(in);
	if (pt_input_fill(in, 1, e) == -1)
		return -1;
	if (r->optional && is_finder_data(in))
		return skip(r, in);
	if (pt_input_left(in) == 0 || is_finder_data(in))
		return refuse(r, in, e);
	if (format == NULL && pt_recognize(in, r->optional, &format, e) == -1)
		return -1;
	if (format == NULL)
		return refuse(r, in, e);
	if (r->is_output && (status = may_read_output(r, in, format, e)) != 1)
		return status;
	if (r->stray)
		return pt_problem_fail(e, PT_UNLISTED, in->name);
	status =
	    pt_decode_and_name(format, in, &r->decode, r->labels, r->sink, e);
	if (status == -1)
		return -1;
	r->count->format = format;
	r->count->captures++;
	r->count->damaged += (uint64_t)status;
	r->count->marked += (uint64_t)status;
	return status == 0 ? tolerate(r, drain(in, e), "", e) : 0;
}

/*
 * Read a capture with the options in its manifest line, unless the user
 * overrides them.
 */
static int
read_listed(struct reading r, const struct pt_entry *entry, struct pt_input *in,
    struct pt_error *e)
{
	const struct pt_str from = pt_attr_get(entry->attrs, PT_ATTR_FROM);
	const uint64_t names = pt_attr_uint(entry->attrs, PT_ATTR_NAMES, 0);
	struct pt_buf labels = {0}, options = {0};
	char key[PT_NUMBER_MAX];
	int status;

	if (names != 0 && entry->manifest->names.len > 0) {
		*pt_put_uint(key, names) = '\0';
		r.decode.names.text = pt_buf_str(&entry->manifest->names);
		r.decode.names.hash = entry->manifest->names_sum.low;
		r.decode.names.capture = key;
	}
	for (const struct pt_format *const *f = pt_formats;
	     *f != NULL && r.decode.from == NULL; f++)
		if ((*f)->decode != NULL && pt_str_is(from, (*f)->name))
			r.decode.from = *f;
	pt_attrs_override(&options, entry->attrs, r.decode.format_options);
	r.decode.format_options = pt_buf_str(&options);
	pt_attrs_override(&labels, entry->labels, r.labels);
	r.labels = pt_buf_str(&labels);
	r.optional = false;
	status = labels.failed || options.failed ? pt_nomem(e) :
						   read_layers(r, in, e);
	pt_buf_free(&labels);
	pt_buf_free(&options);
	return status;
}

/* Records cannot be taken back, so to keep going the check must come first. */
static int
check_then_read(const struct reading *r, struct pt_bundle_check *checker,
    const struct pt_checked_member *m, struct pt_error *e)
{
	struct pt_input *copy = pt_input_copy(m->member.in, e);
	int status;

	if (copy == NULL)
		return -1;
	if ((status = pt_bundle_check_member(checker, e)) == 1)
		status = read_listed(*r, m->entry, copy, e);
	pt_input_close(copy);
	return status;
}

static int
read_then_check(const struct reading *r, struct pt_bundle_check *checker,
    const struct pt_checked_member *m, struct pt_error *e)
{
	int status = read_listed(*r, m->entry, m->member.in, e);
	struct pt_error other;

	/* If the bytes have changed, that is why they did not decode. */
	if ((status == -1 && e->fatal) ||
	    pt_bundle_check_member(checker, &other) != -1)
		return status;
	*e = other;
	return -1;
}

static int
read_member(struct reading r, struct pt_bundle_check *checker,
    const struct pt_checked_member *m, struct pt_error *e)
{
	uint64_t members;
	int status;

	r.layers += m->member.layers;
	if (m->member.path == NULL)
		return read_layers(r, m->member.in, e);
	if (r.is_output)
		return pt_output_guard_refuse(
		    r.opts->guard, m->member.in->name, e);
	members = ++r.count->members;
	if (!enter(&r, m->member.path, m->entry, m->stray))
		return 0;
	if (m->entry != NULL)
		return r.decode.keep_going ?
		    check_then_read(&r, checker, m, e) :
		    read_then_check(&r, checker, m, e);
	status = leave(&r, members, read_layers(r, m->member.in, e), e);
	/* A manifest may come yet. */
	if (status == 0 && r.pick == PICKED &&
	    pt_bundle_check_member(checker, e) == -1)
		return -1;
	return status;
}

static int
found_problem(void *context, enum pt_problem problem, const char *path,
    struct pt_error *e)
{
	const struct reading *r = context;
	const bool is_capture = strstr(path, PT_CAPTURES) != NULL;

	if (is_capture && !is_picked(r, path))
		return 0;
	if (problem == PT_MISSING || pt_str_ends(pt_cstr(path), PT_NAMES_NAME))
		return tolerate(r, -1, "", e);
	return tolerate(
	    r, -1, is_capture ? "; skipped" : "; no labels are applied", e);
}

static int
read_members(
    struct reading *r, struct pt_bundle_check *checker, struct pt_error *e)
{
	struct pt_checked_member m;
	int status;

	while ((status = pt_bundle_check_next(checker, &m, e)) != 0) {
		const bool is_sole = status == 1 && m.member.path == NULL;
		const uint64_t damaged = r->count->damaged;

		if (status == 1)
			status = read_member(*r, checker, &m, e);
		if (is_sole)
			return status;
		if (pt_bundle_check_is_broken(checker) && status == -1)
			return tolerate(
			    r, status, "; lost the rest of the archive", e);
		if (pt_bundle_check_is_broken(checker) &&
		    r->count->damaged > damaged)
			return 0;
		if (tolerate(r, status, "; skipped", e) == -1)
			return -1;
	}
	return pt_bundle_check_end(checker, e);
}

static int
read_archive(struct reading r, struct pt_input *in, struct pt_error *e)
{
	struct pt_bundle_check *checker = pt_bundle_check_open(in,
	    (struct pt_bundle_check_opts){
		.found = found_problem, .context = &r, .diag = r.decode.diag},
	    e);
	int status = checker == NULL ? -1 : read_members(&r, checker, e);

	pt_bundle_check_close(checker);
	return status;
}

static int
read_layers(struct reading r, struct pt_input *in, struct pt_error *e)
{
	struct pt_str head = pt_input_peek(in, 2);
	struct pt_input *inner;
	int status;

	if (r.layers > PT_MAX_LAYERS)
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
	inner->outer = in;
	r.layers++;
	status = read_layers(r, inner, e);
	pt_input_close(inner);
	return status;
}

static struct reading
start_reading(const struct pt_source_opts *opts, struct pt_sink *sink,
    struct pt_source_count *count)
{
	return (struct reading){.opts = opts,
	    .sink = sink,
	    .count = count,
	    .decode = opts->decode,
	    .labels = opts->labels,
	    .layers = opts->layers};
}

int
pt_source_read_input(const struct pt_source_opts *opts, struct pt_input *in,
    struct pt_sink *sink, struct pt_source_count *count, struct pt_error *e)
{
	struct reading r = start_reading(opts, sink, count);

	return tolerate(&r, read_layers(r, in, e), "; skipped", e);
}

/* A capture of an unpacked bundle is a file, so it can be checked first. */
static int
read_unpacked(const struct reading *r, const struct pt_entry *entry,
    struct pt_input *in, struct pt_error *e)
{
	struct pt_checksum sum;

	if (in->fd != -1 && pt_checksum_input(in, &sum, e) == -1)
		return -1;
	if (in->fd == -1 || !pt_checksum_equal(sum, entry->sum))
		return pt_problem_fail(e, PT_CHANGED, in->name);
	return pt_input_rewind(in, e) == -1 ? -1 :
					      read_listed(*r, entry, in, e);
}

int
pt_source_read_path(const struct pt_source_opts *opts,
    const struct pt_path *path, struct pt_sink *sink,
    struct pt_source_count *count, struct pt_error *e)
{
	struct reading r = start_reading(opts, sink, count);
	const uint64_t members = count->members;
	struct pt_input *in;
	int status = -1;

	if (path->fault != NULL)
		return tolerate(&r, pt_fail(e, "%s", path->fault),
		    path->folder == NULL ?
			"; skipped" :
			"; no sums are checked or labels applied",
		    e);
	if (path->folder != NULL &&
	    !enter(&r, pt_path_own_name(path), path->entry, path->stray))
		return 0;
	r.is_output = pt_output_guard_matches(opts->guard, path->name);
	if (r.is_output && opts->guard->in_place && r.optional)
		return 0;
	if (r.is_output && (opts->guard->in_place || path->entry != NULL))
		return pt_output_guard_refuse(opts->guard, path->name, e);
	if (r.is_output && !r.optional)
		opts->guard->is_input = true;
	if ((in = pt_input_open(path->name, r.decode.diag, e)) != NULL)
		status = path->entry != NULL ?
		    read_unpacked(&r, path->entry, in, e) :
		    read_layers(r, in, e);
	pt_input_close(in);
	/* An earlier report, such as a flame graph, is there to be replaced. */
	if (r.is_output && r.optional && status == -1 && !e->fatal)
		return 0;
	return tolerate(&r, leave(&r, members, status, e), "; skipped", e);
}

void
pt_source_count_add(
    struct pt_source_count *sum, const struct pt_source_count *c)
{
	if (sum->skipped == 0)
		memcpy(sum->first_skipped, c->first_skipped,
		    sizeof(c->first_skipped));
	if (c->format != NULL)
		sum->format = c->format;
	sum->members += c->members;
	sum->captures += c->captures;
	sum->damaged += c->damaged;
	sum->marked += c->marked;
	sum->skipped += c->skipped;
}

int
pt_source_finish(const struct pt_source_opts *opts,
    const struct pt_source_count *count, struct pt_error *e)
{
	if (count->skipped == 1)
		pt_warn(opts->decode.diag, "skipped %s: not a capture",
		    count->first_skipped);
	else if (count->skipped > 1)
		pt_warn(opts->decode.diag,
		    "skipped %" PRIu64
		    " files that are not captures, such as %s",
		    count->skipped, count->first_skipped);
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
	if (pt_source_finish(opts, count, e) == -1)
		return -1;
	return count->damaged > count->marked ? pt_send_loss(sink, e) : 0;
}
