#include "bundle/scan.h"

#include <errno.h>
#include <stdlib.h>

#include "io/rewind.h"
#include "model/attrs.h"

/* A sink that collects the attrs for a file's line in the manifest. */
struct describer {
	struct pt_sink sink;
	struct pt_buf attrs;
	uint64_t sections;
};

/* A reader validates events only if its sink takes them. */
static int
describer_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	(void)sink, (void)s, (void)event, (void)e;
	return 0;
}

static int
describer_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	static const char *const keys[] = {PT_ATTR_FORMAT_VERSION, PT_ATTR_PID,
	    PT_ATTR_START, PT_ATTR_CLOCK, PT_ATTR_DURATION, PT_ATTR_RUNS};
	struct describer *d = PT_OWNER(sink, struct describer, sink);

	d->attrs.len = 0;
	if (++d->sections > 1)
		pt_attr_add_uint(&d->attrs, PT_ATTR_SECTIONS, d->sections);
	for (size_t i = 0; i < PT_COUNT(keys) && d->sections == 1; i++) {
		struct pt_str value = pt_section_get(s, keys[i]);

		if (value.p != NULL)
			pt_attr_add(&d->attrs, keys[i], value);
	}
	return d->attrs.failed ? pt_nomem(e) : 0;
}

int
pt_scan_old(
    struct pt_scan *t, const struct pt_manifest *old, struct pt_error *e)
{
	for (size_t i = 0; i < old->count; i++)
		if (pt_manifest_add(&t->manifest, &old->at[i], e) == -1 ||
		    pt_names_take(&t->names, old->at[i].path, e) == -1)
			return -1;
	if (pt_kept_parse(&t->kept, pt_buf_str(&old->names), e) == -1)
		return pt_fail_in(e, PT_NAMES_NAME);
	return 0;
}

/* A pipe can be read only once, so its bytes wait in a temporary file. */
static int
look_at(
    struct pt_new_capture *n, const struct pt_diag *diag, struct pt_error *e)
{
	const bool is_stdin = strcmp(n->path, "-") == 0;
	struct pt_input *in;

	if (!is_stdin && stat(n->path, &n->stat) == -1)
		return pt_fail(e, "%s: %s", n->path, strerror(errno));
	if (!is_stdin && S_ISREG(n->stat.st_mode))
		return 0;
	if ((in = pt_input_open(n->path, diag, e)) != NULL)
		n->spool = pt_input_copy(in, e);
	pt_input_close(in);
	return n->spool == NULL ? -1 : 0;
}

/*
 * Decode the whole file, so that a damaged one is never stored, and keep the
 * names that its addresses get.
 */
static int
decode(struct pt_scan *t, const struct pt_path *path, struct pt_input *spool,
    struct describer *d, struct pt_source_count *count, struct pt_error *e)
{
	/* The bundle is one layer, and its compression another. */
	struct pt_source_opts opts = {.decode = t->source->decode,
	    .layers = 2,
	    .guard = t->source->guard};
	const uint32_t modules = t->kept.modules.count;
	char key[PT_NUMBER_MAX];
	int status;

	/* Each capture with a key has added a module, so this key is new. */
	*pt_put_uint(key, (uint64_t)modules + 1) = '\0';
	opts.decode.names.keep = &t->kept;
	opts.decode.names.keep_as = key;
	opts.decode.keep_going = false;
	opts.decode.no_demangle = true;
	status = spool != NULL ?
	    pt_source_read_input(&opts, spool, &d->sink, count, e) :
	    pt_source_read_path(&opts, path, &d->sink, count, e);
	if (t->kept.modules.count > modules)
		pt_attr_add(&d->attrs, PT_ATTR_NAMES, pt_cstr(key));
	return d->attrs.failed ? pt_nomem(e) : status;
}

static int
sum_up(
    const struct pt_new_capture *n, struct pt_checksum *sum, struct pt_error *e)
{
	struct pt_input *in;
	int status;

	if (n->spool != NULL)
		return pt_input_rewind(n->spool, e) == -1 ?
		    -1 :
		    pt_checksum_input(n->spool, sum, e);
	if ((in = pt_input_open(n->path, NULL, e)) == NULL)
		return -1;
	status = pt_checksum_input(in, sum, e);
	pt_input_close(in);
	return status;
}

/* What a reader must be told, to read the capture as it was read here. */
static void
add_hints(struct pt_buf *attrs, const struct pt_decode_opts *opts)
{
	if (opts->from != NULL)
		pt_attr_add(attrs, PT_ATTR_FROM, pt_cstr(opts->from->name));
	pt_attrs_append(attrs, opts->format_options);
}

static int
add_entry(struct pt_scan *t, const struct pt_path *path, struct pt_entry entry,
    struct pt_error *e)
{
	static const struct pt_entry none = {0};
	const struct pt_entry *old = path->entry != NULL ? path->entry : &none;
	struct pt_buf given = {0}, attrs = {0}, labels = {0};
	int status = -1;

	pt_attrs_append(&given, entry.attrs);
	add_hints(&given, &t->source->decode);
	pt_attrs_override(&attrs, old->attrs, pt_buf_str(&given));
	pt_attrs_override(&labels, old->labels, t->source->labels);
	entry.attrs = pt_buf_str(&attrs);
	entry.labels = pt_buf_str(&labels);
	if (given.failed || attrs.failed || labels.failed ||
	    PT_GROW(t->added, t->cap, t->nadded + 1) == -1)
		pt_nomem(e);
	else if ((entry.path = pt_names_choose(&t->names, path, e)) != NULL)
		status = pt_manifest_add(&t->manifest, &entry, e);
	pt_buf_free(&given);
	pt_buf_free(&attrs);
	pt_buf_free(&labels);
	return status;
}

/* 1 if it is in the manifest now, 0 if it is no capture, or -1. */
static int
admit(struct pt_scan *t, const struct pt_path *path, struct pt_new_capture *n,
    struct pt_error *e)
{
	static const struct pt_sink_ops ops = {
	    .event = describer_event, .end = describer_end};
	struct describer d = {
	    .sink = {&ops, .ignores_labels = true, .ignores_order = true}};
	struct pt_source_count count = {0};
	struct pt_entry entry = {0};
	int status = path->fault != NULL ?
	    pt_fail(e, "%s", path->fault) :
	    look_at(n, t->source->decode.diag, e);

	if (status == 0)
		status = decode(t, path, n->spool, &d, &count, e);
	if (status == 0 && count.captures == 0 && path->folder == NULL)
		status = pt_fail(e, "%s: no capture in this archive", n->path);
	if (status == 0 && count.captures > 0) {
		entry.format = pt_cstr(
		    count.members > 0 ? PT_ARCHIVE_FORMAT : count.format->name);
		entry.attrs = pt_buf_str(&d.attrs);
		/*
		 * An archive is stored whole, so none of its members is
		 * skipped.
		 */
		count.skipped = 0;
		if ((status = sum_up(n, &entry.sum, e)) == 0)
			status = add_entry(t, path, entry, e);
	}
	pt_buf_free(&d.attrs);
	if (status == -1)
		return -1;
	pt_source_count_add(t->count, &count);
	return count.captures > 0;
}

int
pt_scan_new(struct pt_scan *t, const struct pt_path *path, struct pt_error *e)
{
	struct pt_new_capture n = {.path = path->name};
	int status;

	if (path->folder != NULL &&
	    !pt_source_picks(t->source, pt_path_own_name(path)))
		return 0;
	if ((status = admit(t, path, &n, e)) == 1) {
		t->added[t->nadded++] = n;
		return 0;
	}
	pt_input_close(n.spool);
	return pt_source_tolerate(t->source, t->count, status, "; left out", e);
}

void
pt_scan_free(struct pt_scan *t)
{
	for (size_t i = 0; i < t->nadded; i++)
		pt_input_close(t->added[i].spool);
	free(t->added);
	pt_manifest_free(&t->manifest);
	pt_names_free(&t->names);
	pt_kept_free(&t->kept);
}
