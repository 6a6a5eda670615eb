/*
 * The value of every row in every run: what pt-diff and pt-trend compute from.
 * Each capture is a run, and each run belongs to a group, which is a side of a
 * comparison or a point of a trend. analysis/runs_read.h fills the table.
 */
#ifndef PT_ANALYSIS_RUNS_H
#define PT_ANALYSIS_RUNS_H

#include "analysis/key.h"
#include "analysis/normalize.h"
#include "analysis/sample_rate.h"
#include "model/budget.h"

/* The row of the whole profile, which leaves out the ignored rows. */
#define PT_WHOLE_ROW 0

enum pt_span_stat {
	PT_STAT_NONE = -1,
	PT_STAT_MEDIAN,
	PT_STAT_P90,
	PT_STAT_P99,
	PT_STAT_MAX,
	PT_STAT_MEAN,
};

static inline const char *
pt_span_stat_name(enum pt_span_stat stat)
{
	static const char *const names[] = {
	    "median", "p90", "p99", "max", "mean"};

	return names[stat];
}

/* What it points to is borrowed. */
struct pt_runs_opts {
	const struct pt_by *by;
	bool total; /* a row's value is its total, not its self */
	enum pt_per per;
	/* Or its value is this statistic of the durations of its spans. */
	enum pt_span_stat stat;
	const char *metric, *frame, *ignore; /* -m and two patterns, or NULL */
	unsigned pattern_flags;
	enum pt_group_by {
		PT_GROUP_BY_CALLER, /* it sets pt_runs.group before it reads */
		PT_GROUP_BY_LABEL,  /* the id of the label's value in names */
		PT_GROUP_BY_FRAME, /* each frame is a run; the frame's number */
	} group_by;
	const char *label;
	bool
	    keep_calls; /* keep totals beside self, and which row calls which */
	const struct pt_diag *diag;
};

struct pt_run {
	pt_weight size;  /* its weight before any filter */
	pt_weight whole; /* the sum of the magnitudes that were read */
	pt_weight busy;  /* what shares are of: the whole, less idle threads */
	double period;   /* see analysis/sample_rate.h */
	int64_t start;   /* of a run that is a frame */
	int64_t time;    /* that it covers, or 0 if unknown */
	int64_t frames;  /* counted only for PT_OVER_FRAMES */
	int64_t merged;  /* how many runs it is the sum of: 1 or more */
	uint32_t source; /* an id of names */
	uint32_t group;
	bool incomplete, has_event;
};

enum pt_measure {
	PT_MEASURE_VALUE, /* self, total or the statistic, as the options say */
	/* With keep_calls, the total. With a statistic, the time in the spans.
	 */
	PT_MEASURE_TOTAL,
	/* The same two in the sampled event, in case the rates differ. */
	PT_MEASURE_EVENT_VALUE,
	PT_MEASURE_EVENT_TOTAL,
};

struct pt_runs_row {
	struct pt_buf values; /* packed: a few bytes for each run that has it */
	uint32_t last_run;
	uint32_t callers, callees; /* the first of each list in calls, or 0 */
	uint32_t depth;            /* of its deepest stack; with keep_calls */
	bool ignored;
};

/* One row calls another. It is in a list of each. */
struct pt_runs_call {
	uint32_t caller, callee;
	uint32_t next_caller, next_callee;
};

struct pt_runs {
	struct pt_runs_opts opts;
	uint32_t group; /* of the captures now being read */
	bool by_event;  /* rates differ, so values are in the sampled event */
	bool has_loss;  /* see model/loss.h */

	struct pt_run *at;
	size_t count, cap;
	struct pt_runs_row *rows;
	size_t nrows, rows_cap;
	struct pt_runs_call *calls; /* from 1 */
	size_t calls_cap;
	struct pt_metric_choice choice;
	struct pt_sample_rates rates;
	struct pt_buf loop; /* the main loop's name, if frames were needed */

	struct pt_strings names;
	struct pt_keys keys;
	struct pt_map call_index;
	struct pt_pattern *ignore;
	struct pt_budget budget;
};

int pt_runs_init(
    struct pt_runs *, const struct pt_runs_opts *, struct pt_error *);
void pt_runs_free(struct pt_runs *);

/* The text of key by->at[i], with a NUL after it; the whole is "[whole]". */
struct pt_str pt_runs_key(const struct pt_runs *, size_t row, size_t i);
/* Append all of a row's keys, with commas between them. */
void pt_runs_row_name(const struct pt_runs *, size_t row, struct pt_buf *);
/* Order two rows by their keys. */
int pt_runs_compare_keys(const struct pt_runs *, size_t a, size_t b);
const char *pt_runs_source(const struct pt_runs *, size_t run);

/* The metric that the values are in, and its unit. */
struct pt_str pt_runs_metric(const struct pt_runs *);
enum pt_unit pt_runs_unit(const struct pt_runs *);

/* The whole has no durations, and its share is always 100%. */
static inline bool
pt_runs_can_test_whole(const struct pt_runs *r)
{
	return r->opts.stat == PT_STAT_NONE && r->opts.per != PT_OVER_WHOLE;
}

/*
 * Fill both arrays, by run: the row's value or total, divided as per says and 0
 * where it did not occur; and whether it occurred.
 */
void pt_runs_values(const struct pt_runs *, size_t row, enum pt_measure,
    enum pt_per, pt_weight *values, bool *present);

/* A run's busy weight, in the same terms as those values. */
pt_weight pt_runs_busy(const struct pt_runs *, size_t run, enum pt_per);

/* A run's weight before any filter; for a merge, the mean of its runs. */
pt_weight pt_runs_size(const struct pt_runs *, size_t run);

/*
 * Fail, naming the file, if one of these runs is marked incomplete, or is dead:
 * under a quarter of the median size of its peers. The last argument but one
 * says who the peers are, as in "the new side".
 */
int pt_runs_check_health(const struct pt_runs *, const uint32_t *runs,
    size_t count, const char *peers, struct pt_error *);

/* The rest is for filling the table. The section is charged for the memory. */

/* The row with these texts for its keys, which is added if it is new. */
int pt_runs_add_row(struct pt_runs *, const struct pt_section *,
    const struct pt_str *keys, uint32_t *row, struct pt_error *);
/* Record a value of the run that the next pt_runs_add_run will add. */
int pt_runs_add_value(struct pt_runs *, const struct pt_section *, uint32_t row,
    enum pt_measure, pt_weight, struct pt_error *);
int pt_runs_add_call(struct pt_runs *, const struct pt_section *,
    uint32_t caller, uint32_t callee, struct pt_error *);
/* This sets the run's source, and whether it is incomplete. */
int pt_runs_add_run(struct pt_runs *, const struct pt_section *, struct pt_run,
    struct pt_error *);

#endif
