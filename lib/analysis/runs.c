#include "analysis/runs.h"

#include <math.h>
#include <stdlib.h>

#include "analysis/spread.h"
#include "model/loss.h"

/* What a row costs here and in the reports that are made from the table. */
#define ROW_BYTES 320
/* Room for a packed value and its tag. */
#define PACKED_MAX 32

struct row_keys {
	uint32_t name[PT_MAX_KEYS];
};

int
pt_runs_init(
    struct pt_runs *r, const struct pt_runs_opts *opts, struct pt_error *e)
{
	*r = (struct pt_runs){.opts = *opts,
	    .choice = {.wanted = opts->metric, .diag = opts->diag}};
	if (PT_GROW_ZERO(r->rows, r->rows_cap, 1) == -1)
		return pt_nomem(e);
	r->nrows = 1;
	if (opts->ignore == NULL)
		return 0;
	r->ignore = pt_pattern_new(opts->ignore, opts->pattern_flags, e);
	return r->ignore == NULL ? -1 : 0;
}

void
pt_runs_free(struct pt_runs *r)
{
	for (size_t i = 0; i < r->nrows; i++)
		pt_buf_free(&r->rows[i].values);
	free(r->at);
	free(r->rows);
	free(r->calls);
	pt_metric_choice_free(&r->choice);
	pt_sample_rates_free(&r->rates);
	pt_buf_free(&r->loop);
	pt_strings_free(&r->names);
	pt_keys_free(&r->keys);
	pt_map_free(&r->call_index);
	pt_pattern_free(r->ignore);
}

struct pt_str
pt_runs_key(const struct pt_runs *r, size_t row, size_t i)
{
	if (row == PT_WHOLE_ROW)
		return i + 1 == r->opts.by->count ? PT_STR("[whole]") :
						    PT_STR("");
	return pt_strings_get(
	    &r->names, ((const struct row_keys *)r->keys.at)[row].name[i]);
}

void
pt_runs_row_name(const struct pt_runs *r, size_t row, struct pt_buf *name)
{
	for (size_t i = 0; i < r->opts.by->count; i++) {
		if (i > 0 && row != PT_WHOLE_ROW)
			pt_buf_add(name, PT_STR(", "));
		pt_buf_add(name, pt_runs_key(r, row, i));
	}
}

int
pt_runs_compare_keys(const struct pt_runs *r, size_t a, size_t b)
{
	int order = 0;

	for (size_t i = 0; i < r->opts.by->count && order == 0; i++)
		order = pt_str_compare_natural(
		    pt_runs_key(r, a, i), pt_runs_key(r, b, i));
	return order;
}

const char *
pt_runs_source(const struct pt_runs *r, size_t run)
{
	return pt_strings_get(&r->names, r->at[run].source).p;
}

struct pt_str
pt_runs_metric(const struct pt_runs *r)
{
	if (r->opts.stat != PT_STAT_NONE)
		return PT_STR("duration");
	return pt_buf_str(r->by_event ? &r->rates.event : &r->choice.name);
}

enum pt_unit
pt_runs_unit(const struct pt_runs *r)
{
	if (r->opts.stat != PT_STAT_NONE)
		return PT_UNIT_TIME;
	return r->by_event ? r->rates.kind : r->choice.kind;
}

/* Seven bits a byte, the lowest first. */
static char *
pack(char *p, pt_uint128 n)
{
	for (; n >= 0x80; n >>= 7)
		*p++ = (char)(n | 0x80);
	*p++ = (char)n;
	return p;
}

static pt_uint128
unpack(const char **p)
{
	pt_uint128 n = 0;
	uint8_t byte = 0x80;

	for (unsigned shift = 0; byte >= 0x80; shift += 7) {
		byte = (uint8_t) * (*p)++;
		n |= (pt_uint128)(byte & 0x7f) << shift;
	}
	return n;
}

/* The two low bits say whether it is negative, and whether it has a fraction.
 */
static char *
pack_weight(char *p, pt_weight w)
{
	const pt_weight whole = pt_weight_whole(w);
	const bool fraction = whole * PT_WEIGHT_ONE != w;

	return pack(p,
	    (pt_uint128)pt_weight_abs(fraction ? w : whole) << 2 |
		(unsigned)(w < 0) << 1 | fraction);
}

static pt_weight
unpack_weight(const char **p)
{
	const pt_uint128 n = unpack(p);
	const pt_weight w = (pt_weight)(n >> 2) * (n & 1 ? 1 : PT_WEIGHT_ONE);

	return n & 2 ? -w : w;
}

/* A count of samples as an amount of the event, at the run's mean period. */
static pt_weight
as_event(const struct pt_run *run, pt_weight samples)
{
	const double most = (double)pt_weight_of(INT64_MAX);

	return (pt_weight)round(
	    fmax(-most, fmin((double)samples * run->period, most)));
}

static pt_weight
divide(const struct pt_run *run, enum pt_per per, pt_weight w)
{
	switch (per) {
	case PT_OVER_FRAMES:
		return pt_scale(
		    w, (struct pt_ratio){1, PT_MAX(run->frames, 1)});
	case PT_OVER_SECONDS:
		return pt_scale(
		    w, (struct pt_ratio){1000000000, PT_MAX(run->time, 1)});
	case PT_OVER_WHOLE:
		return pt_scale(w,
		    (struct pt_ratio){
			pt_weight_of(100), PT_MAX(run->whole, 1)});
	case PT_OVER_RUNS:
		break;
	}
	return run->merged == 1 ?
	    w :
	    pt_scale(w, (struct pt_ratio){1, run->merged});
}

void
pt_runs_values(const struct pt_runs *r, size_t row, enum pt_measure measure,
    enum pt_per per, pt_weight *values, bool *present)
{
	const struct pt_str packed = pt_buf_str(&r->rows[row].values);
	size_t index = 0;

	memset(values, 0, r->count * sizeof(*values));
	memset(present, 0, r->count * sizeof(*present));
	for (const char *p = packed.p; p < packed.p + packed.len;) {
		const uint64_t tag = (uint64_t)unpack(&p);
		const struct pt_run *run = &r->at[index += tag >> 2];
		const bool exact = r->by_event && run->has_event;
		pt_weight w = unpack_weight(&p);

		present[index] = true;
		if ((tag & 3) != measure + (exact ? PT_MEASURE_EVENT_VALUE : 0))
			continue;
		if (r->by_event && !exact)
			w = as_event(run, w);
		values[index] =
		    r->opts.stat == PT_STAT_NONE ? divide(run, per, w) : w;
	}
}

pt_weight
pt_runs_busy(const struct pt_runs *r, size_t index, enum pt_per per)
{
	const struct pt_run *run = &r->at[index];

	if (r->opts.stat != PT_STAT_NONE)
		return run->busy;
	return divide(
	    run, per, r->by_event ? as_event(run, run->busy) : run->busy);
}

pt_weight
pt_runs_size(const struct pt_runs *r, size_t index)
{
	const struct pt_run *run = &r->at[index];

	return divide(run, PT_OVER_RUNS,
	    r->by_event ? as_event(run, run->size) : run->size);
}

int
pt_runs_check_health(const struct pt_runs *r, const uint32_t *runs,
    size_t count, const char *peers, struct pt_error *e)
{
	const enum pt_unit unit = r->by_event ? r->rates.kind : r->choice.kind;
	pt_weight *sizes = calloc(count + 1, sizeof(*sizes)), median;

	if (sizes == NULL)
		return pt_nomem(e);
	for (size_t i = 0; i < count; i++)
		sizes[i] = pt_runs_size(r, runs[i]);
	median = pt_median(sizes, count);
	free(sizes);
	for (size_t i = 0; i < count; i++) {
		const pt_weight size = pt_runs_size(r, runs[i]);

		if (r->at[runs[i]].incomplete)
			return pt_fail(e,
			    "%s: the capture is marked incomplete, so what it lacks could hide a regression",
			    pt_runs_source(r, runs[i]));
		if (4 * size < median)
			return pt_fail(e,
			    "%s: the run looks dead: it weighs %s, under a quarter of the median %s of %s; repeat the run or remove it",
			    pt_runs_source(r, runs[i]),
			    pt_human(size, unit).text,
			    pt_human(median, unit).text, peers);
	}
	return 0;
}

static int
add_name(struct pt_runs *r, const struct pt_section *s, struct pt_str name,
    uint32_t *id, struct pt_error *e)
{
	const uint32_t known = r->names.count;

	if (pt_strings_add(&r->names, name, id) == -1)
		return pt_nomem(e);
	if (*id <= known)
		return 0;
	return pt_budget_charge(
	    &r->budget, s, name.len + PT_HASH_ENTRY_BYTES, e);
}

int
pt_runs_add_row(struct pt_runs *r, const struct pt_section *s,
    const struct pt_str *texts, uint32_t *row, struct pt_error *e)
{
	struct row_keys keys = {0};
	int ignored = 0;

	for (size_t i = 0; i < r->opts.by->count; i++)
		if (add_name(r, s, texts[i], &keys.name[i], e) == -1)
			return -1;
	if (PT_GROW_ZERO(r->rows, r->rows_cap, r->nrows + 1) == -1 ||
	    pt_keys_add(&r->keys, &keys, sizeof(keys), row) == -1)
		return pt_nomem(e);
	if (*row < r->nrows)
		return 0;
	r->nrows++;
	for (size_t i = 0;
	     i < r->opts.by->count && r->ignore != NULL && ignored == 0; i++)
		ignored = pt_pattern_match(r->ignore, texts[i], e);
	r->rows[*row].ignored = ignored == 1;
	return ignored == -1 ? -1 :
			       pt_budget_charge(&r->budget, s, ROW_BYTES, e);
}

int
pt_runs_add_value(struct pt_runs *r, const struct pt_section *s, uint32_t id,
    enum pt_measure measure, pt_weight value, struct pt_error *e)
{
	struct pt_runs_row *row = &r->rows[id];
	const size_t room = row->values.cap;
	char packed[PACKED_MAX], *end;

	if (!pt_weight_fits(value))
		return pt_fatal(
		    e, "%s: a sum overflows 64 bits", pt_section_source(s));
	end = pack(packed, (uint64_t)(r->count - row->last_run) << 2 | measure);
	end = pack_weight(end, value);
	pt_buf_add(&row->values, pt_str(packed, (size_t)(end - packed)));
	row->last_run = (uint32_t)r->count;
	if (row->values.failed)
		return pt_nomem(e);
	if (row->values.cap == room)
		return 0;
	return pt_budget_charge(&r->budget, s, row->values.cap - room, e);
}

int
pt_runs_add_call(struct pt_runs *r, const struct pt_section *s, uint32_t caller,
    uint32_t callee, struct pt_error *e)
{
	const size_t id = r->call_index.count + 1;

	if (caller == callee ||
	    pt_map_get(&r->call_index, pt_pair(caller, callee)) != 0)
		return 0;
	if (id == UINT32_MAX || PT_GROW(r->calls, r->calls_cap, id + 1) == -1 ||
	    pt_map_put(&r->call_index, pt_pair(caller, callee), (uint32_t)id) ==
		-1)
		return pt_nomem(e);
	r->calls[id] = (struct pt_runs_call){
	    caller, callee, r->rows[callee].callers, r->rows[caller].callees};
	r->rows[callee].callers = r->rows[caller].callees = (uint32_t)id;
	return pt_budget_charge(
	    &r->budget, s, sizeof(*r->calls) + PT_HASH_ENTRY_BYTES, e);
}

int
pt_runs_add_run(struct pt_runs *r, const struct pt_section *s,
    struct pt_run run, struct pt_error *e)
{
	run.incomplete = pt_section_is_incomplete(s);
	if (add_name(r, s, pt_cstr(pt_section_source(s)), &run.source, e) == -1)
		return -1;
	if (r->count == UINT32_MAX ||
	    PT_GROW(r->at, r->cap, r->count + 1) == -1)
		return pt_nomem(e);
	r->at[r->count++] = run;
	/* Reports hold a few values for each run as well. */
	return pt_budget_charge(&r->budget, s, 3 * sizeof(run), e);
}
