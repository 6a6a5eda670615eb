#include <stdlib.h>

#include "base/text.h"
#include "format/aotprofile/aotprofile.h"
#include "model/attrs.h"

/* A type whose arguments are still being read. */
struct pending {
	struct pt_str head; /* assembly|MVID|name */
	size_t first;       /* of its arguments */
};

enum sort {
	UNSEEN,
	OTHER,
	METHOD
};

struct writer {
	struct pt_sink sink;
	const struct pt_encode_opts *opts;
	struct pt_ids frames; /* of the methods, in order */
	uint32_t nframes;
	struct pt_ids sorts; /* by frame */
	uint64_t others;

	/* Records are known by their bytes, without the id. */
	struct pt_strings bodies;
	struct pt_ids ids; /* by body: 1 + the id that it was written with */
	struct pt_ids body_of; /* by frame */
	uint32_t next_id;
	/* Of many runs: one IMAGE for each name, and each method once. */
	bool merged;
	struct pt_strings assemblies;
	struct pt_ids images; /* by assembly: 1 + the id */

	struct pending *pending;
	size_t npending, pending_cap;
	struct pt_buf body, arguments, text, scratch;
};

static void
add_number(struct pt_buf *to, uint32_t n)
{
	char bytes[4];

	pt_store32(bytes, n);
	pt_buf_add(to, pt_str(bytes, sizeof(bytes)));
}

static void
add_string(struct pt_buf *to, struct pt_str text)
{
	add_number(to, (uint32_t)text.len);
	pt_buf_add(to, text);
}

/* One of the texts of a TYPE. The result lasts until the next call. */
static struct pt_str
unquote(struct writer *w, struct pt_str text)
{
	const struct pt_str special = PT_STR(PT_AOTPROFILE_SPECIAL);

	w->text.len = 0;
	for (size_t i = 0; i < text.len; i++) {
		if (text.p[i] == '%' && i + 1 < text.len &&
		    (size_t)(text.p[i + 1] - '0') < special.len)
			pt_buf_char(&w->text, special.p[text.p[++i] - '0']);
		else
			pt_buf_char(&w->text, text.p[i]);
	}
	return pt_buf_str(&w->text);
}

/* Move w->body to the bodies. */
static uint32_t
keep_body(struct writer *w)
{
	uint32_t body = 0;

	w->body.failed |=
	    pt_strings_add(&w->bodies, pt_buf_str(&w->body), &body) == -1;
	w->body.len = 0;
	return body;
}

/* Write the record unless it has been, or again; and give its id. */
static uint32_t
write_record(struct writer *w, uint32_t body, bool again)
{
	const struct pt_str bytes = pt_strings_get(&w->bodies, body);
	char head[5];

	if (body == 0 || (pt_ids_get(&w->ids, body) != 0 && !again))
		return pt_ids_get(&w->ids, body) - 1;
	head[0] = *bytes.p;
	pt_store32(head + 1, w->next_id);
	pt_output_write(w->opts->out, pt_str(head, sizeof(head)));
	pt_output_write(w->opts->out, pt_str_from(bytes, 1));
	w->body.failed |= pt_ids_set(&w->ids, body, ++w->next_id) == -1;
	return w->next_id - 1;
}

static uint32_t
write_image(struct writer *w, struct pt_str name, struct pt_str mvid)
{
	uint32_t assembly = 0, id;

	w->body.failed |= pt_strings_add(&w->assemblies, name, &assembly) == -1;
	if (w->merged && (id = pt_ids_get(&w->images, assembly)) != 0)
		return id - 1;
	pt_buf_char(&w->body, PT_AOTPROFILE_IMAGE);
	add_string(&w->body, unquote(w, name));
	add_string(&w->body, unquote(w, mvid));
	id = write_record(w, keep_body(w), false);
	w->body.failed |= pt_ids_set(&w->images, assembly, id + 1) == -1;
	return id;
}

static bool
write_type(
    struct writer *w, struct pt_str head, uint32_t arguments, uint32_t *id)
{
	struct pt_str assembly, mvid;
	uint32_t image;

	if (!pt_str_split(&head, '|', &assembly) ||
	    !pt_str_split(&head, '|', &mvid) || head.p == NULL)
		return false;
	image = write_image(w, assembly, mvid);
	pt_buf_char(&w->body, PT_AOTPROFILE_TYPE);
	pt_buf_char(&w->body, PT_AOTPROFILE_CLASS);
	add_number(&w->body, image);
	add_number(&w->body, arguments);
	add_string(&w->body, unquote(w, head));
	*id = write_record(w, keep_body(w), false);
	return true;
}

/*
 * Write a GINST of the ids in w->arguments from this byte on, and remove them.
 */
static uint32_t
write_arguments(struct writer *w, size_t first)
{
	const struct pt_str ids = pt_str_from(pt_buf_str(&w->arguments), first);

	pt_buf_char(&w->body, PT_AOTPROFILE_GINST);
	add_number(&w->body, (uint32_t)(ids.len / 4));
	pt_buf_add(&w->body, ids);
	w->arguments.len = first;
	return write_record(w, keep_body(w), false);
}

/* Take the text before the next brace or semicolon. */
static struct pt_str
take_head(struct pt_str *rest)
{
	struct pt_str head = pt_str(rest->p, 0);

	while (head.len < rest->len && head.p[head.len] != '{' &&
	    head.p[head.len] != ';' && head.p[head.len] != '}')
		head.len++;
	*rest = pt_str_from(*rest, head.len);
	return head;
}

static bool
take(struct pt_str *rest, const char *mark)
{
	if (!pt_str_starts(*rest, mark))
		return false;
	*rest = pt_str_from(*rest, 1);
	return true;
}

/* Take the starts of types, up to one that has no arguments to wait for. */
static struct pt_str
descend(struct writer *w, struct pt_str *rest, uint32_t *arguments)
{
	for (*arguments = PT_AOTPROFILE_NONE;;) {
		const struct pt_str head = take_head(rest);

		if (!take(rest, "{"))
			return head;
		if (take(rest, "}")) {
			*arguments = write_arguments(w, w->arguments.len);
			return head;
		}
		if (PT_GROW(w->pending, w->pending_cap, w->npending + 1) == -1)
			w->body.failed = true;
		else
			w->pending[w->npending++] =
			    (struct pending){head, w->arguments.len};
	}
}

/* Write what a TYPE or, if bare, ARGS needs. False if the text is neither. */
static bool
write_expression(struct writer *w, struct pt_str rest, bool bare, uint32_t *id)
{
	uint32_t arguments;
	struct pt_str head = descend(w, &rest, &arguments);

	while (w->npending > 0) {
		if (!write_type(w, head, arguments, id))
			return false;
		add_number(&w->arguments, *id);
		if (take(&rest, ";")) {
			head = descend(w, &rest, &arguments);
			continue;
		}
		if (!take(&rest, "}"))
			return false;
		head = w->pending[--w->npending].head;
		arguments = write_arguments(w, w->pending[w->npending].first);
	}
	*id = arguments;
	return rest.len == 0 &&
	    (bare ? head.len == 0 : write_type(w, head, arguments, id));
}

static struct pt_str
attr(struct writer *w, struct pt_str attrs, const char *key)
{
	const struct pt_str value = pt_attr_get(attrs, key);

	return value.p == NULL ? PT_STR("") : pt_unescape(&w->scratch, value);
}

/* Write what the method needs and give its body, or 0 if the attrs are bad. */
static uint32_t
prepare_method(struct writer *w, struct pt_str attrs)
{
	uint32_t type, arguments;

	if (!write_expression(w, attr(w, attrs, PT_ATTR_TYPE), false, &type) ||
	    !write_expression(
		w, attr(w, attrs, PT_ATTR_ARGUMENTS), true, &arguments))
		return 0;
	pt_buf_char(&w->body, PT_AOTPROFILE_METHOD);
	add_number(&w->body, type);
	add_number(&w->body, arguments);
	add_number(
	    &w->body, (uint32_t)pt_attr_int(attrs, PT_ATTR_PARAMETERS, 0));
	add_string(&w->body, attr(w, attrs, PT_ATTR_METHOD));
	add_string(&w->body, attr(w, attrs, PT_ATTR_SIGNATURE));
	return keep_body(w);
}

static int
write_method(struct writer *w, const struct pt_section *s, uint32_t frame,
    struct pt_error *e)
{
	const struct pt_frame *f = pt_frame(s, frame);
	uint32_t body = pt_ids_get(&w->body_of, frame);

	if (body == 0)
		body = prepare_method(w, pt_string(s, f->attrs));
	write_record(w, body, !w->merged);
	if (w->body.failed || w->arguments.failed || w->text.failed ||
	    w->scratch.failed || pt_ids_set(&w->body_of, frame, body) == -1)
		return pt_nomem(e);
	if (body == 0)
		return pt_fatal(e,
		    "%s: the attr type or arguments of %.*s is malformed",
		    pt_section_source(s), PT_STR_ARG(pt_string(s, f->name)));
	return 0;
}

static enum sort
sort_of(const struct pt_section *s, uint32_t frame)
{
	const struct pt_str attrs = pt_string(s, pt_frame(s, frame)->attrs);

	if (pt_attr_get(attrs, PT_ATTR_METHOD).p == NULL ||
	    pt_attr_get(attrs, PT_ATTR_SIGNATURE).p == NULL ||
	    pt_attr_get(attrs, PT_ATTR_TYPE).p == NULL)
		return OTHER;
	return METHOD;
}

static int
aot_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;

	for (size_t i = 0; i < count; i++) {
		const uint32_t frame = s->nodes[samples[i].node].frame;

		if (pt_ids_get(&w->sorts, frame) == UNSEEN &&
		    pt_ids_set(&w->sorts, frame, sort_of(s, frame)) == -1)
			return pt_nomem(e);
		if (w->sorts.at[frame] == OTHER)
			w->others++;
		else if (w->nframes == INT32_MAX ||
		    pt_ids_set(&w->frames, w->nframes++, frame) == -1)
			return pt_nomem(e);
	}
	return 0;
}

static int
aot_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;

	if (w->nframes == 0 && w->others > 0)
		return pt_fatal(e,
		    "%s: no stack ends in a method of a Mono AOT profile; aotprofile needs the MVID, type and signature of each, which only such a profile has (record one with mono --profile=aot)",
		    pt_section_source(s));
	if (w->others > 0)
		pt_warn(w->opts->diag,
		    "left out %" PRIu64
		    " record%s whose stack ends in no method of a Mono AOT profile",
		    w->others, pt_plural(w->others));
	w->merged = pt_section_get_int(s, PT_ATTR_RUNS, 1) > 1;
	pt_buf_add(&w->body, PT_STR(PT_AOTPROFILE_MAGIC));
	add_number(&w->body, PT_AOTPROFILE_VERSION);
	pt_output_drain(w->opts->out, &w->body);
	for (uint32_t i = 0; i < w->nframes; i++)
		if (write_method(w, s, w->frames.at[i], e) == -1)
			return -1;
	pt_buf_char(&w->body, PT_AOTPROFILE_END);
	add_number(&w->body, 0);
	pt_output_drain(w->opts->out, &w->body);
	return pt_output_check(w->opts->out, e);
}

static void
aot_free(struct pt_sink *sink)
{
	struct writer *w = (struct writer *)sink;

	pt_ids_free(&w->frames);
	pt_ids_free(&w->sorts);
	pt_strings_free(&w->bodies);
	pt_ids_free(&w->ids);
	pt_ids_free(&w->body_of);
	pt_strings_free(&w->assemblies);
	pt_ids_free(&w->images);
	free(w->pending);
	pt_buf_free(&w->body);
	pt_buf_free(&w->arguments);
	pt_buf_free(&w->text);
	pt_buf_free(&w->scratch);
	free(w);
}

struct pt_sink *
pt_aotprofile_writer_new(const struct pt_encode_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {
	    .samples = aot_samples, .end = aot_end, .free = aot_free};
	struct writer *w = pt_sink_new(&ops, sizeof(*w), e);

	if (w == NULL)
		return NULL;
	w->opts = opts;
	return &w->sink;
}
