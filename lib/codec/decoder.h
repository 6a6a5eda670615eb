/*
 * What a reader works with. It takes bytes from `in`, adds rows to `section`,
 * and pushes records:
 *
 *	struct pt_sample *r = pt_decoder_sample(d);
 *
 *	r->node = node;
 *	r->values[column] = pt_weight_of(count);
 *	if (pt_decoder_push(d, e) == -1)
 *		return -1;
 *
 * The decoder batches them, converts them to base units, applies the user's
 * labels, checks the section and keeps the totals. The sink sees the section
 * begin with its first record, so set its attrs before that where you can.
 * When a reader fails, what it pushed is what --keep-going keeps.
 */
#ifndef PT_CODEC_DECODER_H
#define PT_CODEC_DECODER_H

#include "base/array.h"
#include "codec/format.h"
#include "codec/run_state.h"
#include "io/input.h"
#include "model/stacks.h"

/* How a capture's names for addresses relate to bundles: see symbol/kept.h. */
struct pt_bundled_names {
	/* When it is read from a bundle: the names there, and its key in them.
	 */
	struct pt_str text;
	uint64_t hash; /* of the text */
	const char *capture;
	/* When it is being stored: where to keep names, and its new key. */
	struct pt_kept_names *keep;
	const char *keep_as;
};

struct pt_decode_opts {
	const struct pt_format *from; /* NULL: tell by content */
	const struct pt_diag *diag;
	size_t max_memory;
	bool keep_going, no_demangle, no_inline;
	/*
	 * The tool has no use for addresses, or for files and lines, so a frame
	 * that is given a name may lack them. Stacks that differ only in them
	 * are then one, which is much faster.
	 */
	bool ignores_addresses, ignores_lines;
	/* Folders or binaries in which to look for the names of addresses. */
	const char *const *symbol_paths;
	size_t nsymbol_paths;
	struct pt_bundled_names names;
	/* The formats' own options, as attrs: see pt_decoder_option. */
	struct pt_str format_options;
	struct pt_run_state *run_state;
};

struct pt_decoder {
	struct pt_input *in;
	const struct pt_decode_opts *opts;
	struct pt_section *section; /* NULL only between a stream's sections */

	const struct pt_format *format;
	struct pt_sink *sink;
	struct pt_str labels;
	struct pt_ids relabelled;
	struct pt_sample *batch;
	size_t count;
	pt_weight *values;
	size_t values_cap;
	struct pt_column_state {
		int64_t factor;
		pt_weight total;
		bool total_given;
	} * columns;
	size_t columns_cap;
	bool begun, lost;
	struct pt_ids demangled; /* by the string id of a symbol */
	struct pt_buf scratch;

	/* Stacks that are queued for samples of the batch. */
	struct pt_sample *queued[PT_STACKS_IN_STEP];
	struct pt_stack stacks[PT_STACKS_IN_STEP];
	uint32_t *frames;
	size_t nqueued, nframes, frames_cap;
};

/*
 * Read the input as the format, and push its sections to the sink with these
 * labels (see model/attrs.h) on each sample. Returns 0, -1, or 1 if it was
 * damaged and keep_going used what was valid and warned of the rest.
 */
int pt_decode(const struct pt_format *, struct pt_input *,
    const struct pt_decode_opts *, struct pt_str labels, struct pt_sink *,
    struct pt_error *);

/* The user's choice for one of the format's options, from 1; 0 if none. */
unsigned pt_decoder_option(
    const struct pt_decoder *, const struct pt_format_option *);

/* A new column, or -1. Its values are pushed in this unit. */
int pt_decoder_metric(struct pt_decoder *, struct pt_str name,
    struct pt_str unit, struct pt_error *);
/* Add wall and calls, as columns PT_WALL and PT_CALLS. Add these first. */
int pt_decoder_span_metrics(struct pt_decoder *, struct pt_error *);
enum {
	PT_WALL,
	PT_CALLS
};

int pt_decoder_flush(struct pt_decoder *, struct pt_error *);
int pt_decoder_event(
    struct pt_decoder *, const struct pt_event *, struct pt_error *);

/* Fail if the section has met a limit. Pushing asks this too. */
int pt_decoder_check(const struct pt_decoder *, struct pt_error *);

/*
 * PT_GROW for an array that grows with the input: it counts against the memory
 * limit, and failure fills the error.
 */
#define PT_DECODER_GROW(d, items, cap, need, e) \
	((need) <= (cap) ? 0 : \
			   pt_decoder_grow(d, &(items), &(cap), need, \
			       sizeof(*(items)), e))
int pt_decoder_grow(struct pt_decoder *, void *items, size_t *cap, size_t need,
    size_t size, struct pt_error *);

/* A warning that starts with the input's name. */
void pt_decoder_warn(const struct pt_decoder *, const char *format, ...)
    PT_PRINTF(2, 3);

/*
 * For a format with many sections: end this one; discard any open one and start
 * another.
 */
int pt_decoder_end(struct pt_decoder *, struct pt_error *);
int pt_decoder_start(struct pt_decoder *, struct pt_error *);
/*
 * Read the capture, and then each one that follows it with the same magic
 * number, as when files were joined with cat. Warn of any other bytes.
 */
int pt_decoder_read_joined(struct pt_decoder *, const char *magic,
    int (*read)(struct pt_decoder *, struct pt_error *), struct pt_error *);
/*
 * After a failure: -1 unless the user wants to keep going, else warn of it,
 * end the section with what it has, and return 0.
 */
int pt_decoder_salvage(struct pt_decoder *, struct pt_error *);

static inline bool
pt_decoder_wants_events(const struct pt_decoder *d)
{
	return d->sink->ops->event != NULL;
}

/* The next sample: no stack, thread, labels or times, and all values 0. */
static inline struct pt_sample *
pt_decoder_sample(struct pt_decoder *d)
{
	struct pt_sample *r = &d->batch[d->count];
	size_t n = d->section->nmetrics;

	*r = (struct pt_sample){.time = PT_NO_TIME,
	    .duration = PT_NO_TIME,
	    .values = d->values + d->count * n};
	/*
	 * Most formats have at most two metrics, which spares a call of memset.
	 */
	r->values[0] = r->values[1] = 0;
	if (n > 2)
		memset(r->values, 0, n * sizeof(*r->values));
	return r;
}

/* The sample's attrs, if any, need last only for this call. */
static inline int
pt_decoder_push(struct pt_decoder *d, struct pt_error *e)
{
	if (d->batch[d->count++].attrs == NULL && d->count < PT_BATCH)
		return 0;
	return pt_decoder_flush(d, e);
}

/*
 * Room for up to `depth` frames of the next sample's stack, or NULL. Fill it,
 * outermost first, and call pt_decoder_push_queued.
 */
static inline uint32_t *
pt_decoder_stack_room(struct pt_decoder *d, size_t depth, struct pt_error *e)
{
	if (PT_GROW(d->frames, d->frames_cap, d->nframes + depth + 1) == 0)
		return d->frames + d->nframes;
	pt_nomem(e);
	return NULL;
}

/*
 * Push the sample with the first `depth` frames of that room as its stack.
 * Stacks go into the tree in groups, so that their cache misses overlap.
 */
int pt_decoder_push_queued(
    struct pt_decoder *, size_t depth, struct pt_error *);

/* Both steps, for frames in an array that starts with the innermost. */
int pt_decoder_push_leaf_first(struct pt_decoder *, const uint32_t *frames,
    size_t depth, struct pt_error *);

/* Push one whole call. Its values other than wall and calls are 0. */
static inline int
pt_decoder_span(struct pt_decoder *d, struct pt_sample span, int64_t self,
    struct pt_error *e)
{
	const size_t i = d->count++, n = d->section->nmetrics;
	struct pt_sample *r = &d->batch[i];
	pt_weight *values = d->values + n * i;

	*r = (struct pt_sample){span.node, span.thread, span.labels, span.time,
	    span.duration, values, NULL};
	for (size_t k = PT_CALLS + 1; k < n; k++)
		values[k] = 0;
	values[PT_WALL] = pt_weight_of(self);
	values[PT_CALLS] = PT_WEIGHT_ONE;
	return i + 1 < PT_BATCH ? 0 : pt_decoder_flush(d, e);
}

#endif
