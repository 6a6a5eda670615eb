#include <stdlib.h>

#include "base/limits.h"
#include "format/pprof/drop.h"
#include "format/pprof/reader.h"
#include "model/attrs.h"
#include "model/private.h"

#define TYPE_STRINGS (1 << TYPE_NAME | 1 << TYPE_UNIT)

static inline int
note_sample(struct pt_pprof_reader *r, const struct pt_wire_field *f)
{
	const char *const start = (const char *)f->start;
	const size_t len = (size_t)(f->bytes.p + f->bytes.len - start);
	const size_t runs = r->samples.count;

	if (runs == 0 ||
	    r->samples.at[runs - 1].p + r->samples.at[runs - 1].len != start)
		return pt_pprof_append(r, &r->samples, pt_str(start, len));
	r->samples.at[runs - 1].len += len;
	return 0;
}

static inline int
note_field(struct pt_pprof_reader *r, const struct pt_wire_field *f)
{
	if (f->number == PROFILE_SAMPLE)
		return note_sample(r, f);
	if (f->number <= PROFILE_STRING || f->number == PROFILE_COMMENT)
		return pt_pprof_append(r, &r->lists[f->number], f->bytes);
	if (f->number == PROFILE_TIME && r->last[f->number].value != 0)
		return pt_pprof_fail(r, f->start,
		    "a second start time: more than one profile is concatenated here; give each a file of its own");
	r->last[f->number] = *f;
	return 0;
}

static int
find_fields(struct pt_pprof_reader *r)
{
	const struct pt_input *in = r->d->in;
	const struct pt_pprof_list *strings = &r->lists[PROFILE_STRING];
	struct pt_wire w = pt_wire(pt_str(in->p, pt_input_left(in)));
	struct pt_wire_field f;

	while (pt_wire_next(&w, &f)) {
		if (!pt_pprof_field_fits(f.number, f.type)) {
			pt_wire_fail(&w, f.start, PT_WIRE_WRONG_TYPE);
			break;
		}
		if (f.number < PROFILE_FIELDS && note_field(r, &f) == -1)
			return -1;
	}
	if (pt_pprof_check(r, w, "the profile") == -1)
		return -1;
	if (strings->count == 0)
		return pt_pprof_fail(r, w.p,
		    "the profile has no strings: it is cut short, or some other protobuf message");
	if (strings->at[0].len > 0)
		return pt_pprof_fail(
		    r, strings->at[0].p, "the first string is not empty");
	if (PT_PPROF_GROW(r, r->strings.at, r->strings.cap, strings->count) ==
	    -1)
		return -1;
	memset(r->strings.at, 0, strings->count * sizeof(*r->strings.at));
	/* Most functions have attrs of their own. */
	pt_strings_expect(&r->d->section->strings,
	    strings->count + r->lists[PROFILE_FUNCTION].count);
	return 0;
}

/* The text of one of the Profile's own fields. */
static int
own_text(struct pt_pprof_reader *r, unsigned field, struct pt_str *text)
{
	const struct pt_wire_field *f = &r->last[field];

	if (pt_pprof_check_string(r, f->start, "the profile", f->value) == -1)
		return -1;
	*text = pt_pprof_text(r, f->value);
	return 0;
}

static bool
is_metric(const struct pt_section *s, uint32_t name)
{
	for (size_t i = 0; i < s->nmetrics; i++)
		if (s->metrics[i].name == name)
			return true;
	return false;
}

/* Metrics are told apart by name, so a repeated one gets its position. */
static struct pt_str
unique_name(struct pt_pprof_reader *r, uint64_t index)
{
	struct pt_section *s = r->d->section;
	uint32_t name = pt_pprof_string(r, index);

	while (s->fault == PT_SECTION_OK && is_metric(s, name)) {
		pt_buf_add(&r->text, pt_string(s, name));
		pt_buf_printf(&r->text, "_%zu", s->nmetrics + 1);
		name = pt_add_buf(s, pt_pprof_spelled(r));
	}
	return pt_string(s, name);
}

static int
read_metrics(struct pt_pprof_reader *r)
{
	const struct pt_pprof_list *types = &r->lists[PROFILE_SAMPLE_TYPE];
	struct pt_section *s = r->d->section;
	uint64_t type[TYPE_FIELDS];
	struct pt_str name;

	for (size_t i = 0; i < types->count; i++)
		if (pt_pprof_numbers(r, types->at[i], "a sample type", type,
			TYPE_FIELDS, TYPE_STRINGS) == -1 ||
		    pt_decoder_metric(r->d, unique_name(r, type[TYPE_NAME]),
			pt_pprof_text(r, type[TYPE_UNIT]), r->e) == -1)
			return -1;
	if (own_text(r, PROFILE_DEFAULT_TYPE, &name) == -1)
		return -1;
	if (s->nmetrics == 0)
		return 0;
	if (name.len == 0 || pt_find_metric(s, name) == -1)
		name =
		    pt_string(s, s->metrics[pt_pprof_last_used_column(r)].name);
	pt_section_set(s, PT_ATTR_DEFAULT, name);
	return 0;
}

static void
set_known(struct pt_section *s, const char *key, struct pt_str text)
{
	if (text.len > 0)
		pt_section_set(s, key, text);
}

/* The period is put in base units, as the values are. */
static int
read_period(struct pt_pprof_reader *r)
{
	struct pt_str message = r->last[PROFILE_PERIOD_TYPE].bytes, unit;
	int64_t period = (int64_t)r->last[PROFILE_PERIOD].value, factor, scaled;
	struct pt_section *s = r->d->section;
	uint64_t type[TYPE_FIELDS] = {0};
	enum pt_unit kind;

	if (message.len > 0 &&
	    pt_pprof_numbers(r, message, "the period type", type, TYPE_FIELDS,
		TYPE_STRINGS) == -1)
		return -1;
	unit = pt_pprof_text(r, type[TYPE_UNIT]);
	kind = pt_unit_parse(unit, &factor);
	if (kind != PT_UNIT_COUNT &&
	    !__builtin_mul_overflow(period, factor, &scaled)) {
		unit = pt_cstr(pt_unit_name(kind));
		period = scaled;
	}
	if (period != 0)
		pt_section_set_int(s, PT_ATTR_PERIOD, period);
	set_known(s, PT_ATTR_PERIOD_TYPE, pt_pprof_text(r, type[TYPE_NAME]));
	set_known(s, PT_ATTR_PERIOD_UNIT, unit);
	return 0;
}

/* Take a comment that is more than a remark, and say whether it was. */
static bool
take_special_comment(struct pt_section *s, struct pt_str text)
{
	static const char *const keys[] = {
	    PT_ATTR_RUNS, PT_ATTR_INCOMPLETE, PT_ATTR_ESTIMATED};
	/* perf_to_profile puts the recorded command line here. */
	static const char command[] = "perf-command:";

	if (pt_str_starts(text, command)) {
		if (pt_section_private(s).len == 0)
			pt_section_set_private(s, PT_PRIVATE_COMMAND,
			    pt_str_from(text, strlen(command)));
		return true;
	}
	if (!pt_str_starts(text, PT_PPROF_ATTR_COMMENT))
		return false;
	text = pt_str_from(text, strlen(PT_PPROF_ATTR_COMMENT));
	for (size_t i = 0; i < PT_COUNT(keys); i++) {
		const int64_t value = pt_attr_int(text, keys[i], -1);

		if (value >= 0) {
			pt_section_set_int(s, keys[i], value);
			return true;
		}
	}
	return false;
}

/* Each other comment is a line of one attr. */
static int
read_comments(struct pt_pprof_reader *r)
{
	const struct pt_pprof_list *runs = &r->lists[PROFILE_COMMENT];
	size_t count = 0;
	uint64_t index;

	r->text.len = 0;
	for (size_t i = 0; i < runs->count; i++) {
		struct pt_wire w = pt_wire(runs->at[i]);

		while (w.p < w.end && r->text.len <= PT_MAX_NAME &&
		    pt_wire_varint(&w, &index)) {
			if (pt_pprof_check_string(
				r, runs->at[i].p, "a comment", index) == -1)
				return -1;
			if (take_special_comment(
				r->d->section, pt_pprof_text(r, index)))
				continue;
			pt_buf_repeat(&r->text, '\n', count++ > 0);
			pt_buf_add(&r->text, pt_pprof_text(r, index));
		}
		if (pt_pprof_check(r, w, "a comment") == -1)
			return -1;
	}
	set_known(r->d->section, PT_ATTR_COMMENT, pt_buf_str(&r->text));
	return 0;
}

static int
read_header(struct pt_pprof_reader *r)
{
	int64_t start = (int64_t)r->last[PROFILE_TIME].value;
	int64_t duration = (int64_t)r->last[PROFILE_DURATION].value;
	struct pt_section *s = r->d->section;
	struct pt_str url, drop, keep;

	if (start != 0) {
		pt_section_set_int(s, PT_ATTR_START, start);
		pt_section_set(s, PT_ATTR_CLOCK, PT_STR("unix"));
	}
	if (duration != 0)
		pt_section_set_int(s, PT_ATTR_DURATION, duration);
	if (read_period(r) == -1 || read_metrics(r) == -1 ||
	    read_comments(r) == -1 ||
	    own_text(r, PROFILE_DOC_URL, &url) == -1 ||
	    own_text(r, PROFILE_DROP_FRAMES, &drop) == -1 ||
	    own_text(r, PROFILE_KEEP_FRAMES, &keep) == -1)
		return -1;
	set_known(s, PT_ATTR_DOC_URL, url);
	if (r->text.failed ||
	    (drop.len > 0 &&
		(r->drop = pt_pprof_drop_new(r->d, drop, keep)) == NULL))
		return pt_nomem(r->e);
	r->text.len = 0;
	return 0;
}

/* Free the tables that samples do not need, to make room for the stacks. */
static void
free_tables(struct pt_pprof_reader *r)
{
	for (size_t i = 0; i < PROFILE_FIELDS; i++)
		if (i != PROFILE_STRING)
			free(r->lists[i].at);
	pt_ids_free(&r->strings);
	pt_pprof_drop_free(r->drop);
}

int
pt_pprof_decode(struct pt_decoder *d, struct pt_error *e)
{
	struct pt_pprof_reader r = {.d = d, .e = e};
	int status = 0;

	if (pt_input_slurp(d->in, d->opts->max_memory, e) == -1)
		return -1;
	pt_section_charge(d->section, pt_input_left(d->in));
	if (find_fields(&r) == -1 || read_header(&r) == -1 ||
	    pt_pprof_read_tables(&r) == -1)
		status = -1;
	free_tables(&r);
	if (status == 0)
		status = pt_pprof_read_samples(&r);
	free(r.lists[PROFILE_STRING].at);
	free(r.samples.at);
	free(r.ends);
	free(r.frames);
	pt_map_free(&r.locations.sparse);
	pt_buf_free(&r.text);
	return status;
}
