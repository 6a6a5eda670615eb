#include "codec/encode.h"

#include <stdlib.h>

#include "codec/sampling.h"
#include "model/capture_stats.h"
#include "model/join.h"
#include "model/loss.h"
#include "model/metric_choice.h"

struct encode {
	struct pt_sink sink;
	const struct pt_format *format;
	const struct pt_encode_opts *opts;
	struct pt_sink *writer, *join, *next; /* next is one of the two */
	struct pt_metric_choice choice;
	bool choices;
	struct pt_capture_stats stats;
	unsigned found; /* PT_HOLDS_ bits for what the records have */
	struct pt_strings other_metrics;
};

/* Whether the section has, so far, nothing that the format would write. */
static bool
lacks_metric(const struct encode *en)
{
	return !(en->format->holds & PT_HOLDS_METRICS) &&
	    en->choice.column == -1;
}

static int
encode_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct encode *en = (struct encode *)sink;

	pt_metric_choice_begin(&en->choice);
	if (en->opts->metric != NULL)
		pt_section_set(s, PT_ATTR_DEFAULT, pt_cstr(en->opts->metric));
	return pt_sink_begin(en->next, s, e);
}

static int
encode_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct encode *en = (struct encode *)sink;

	if (en->choices && pt_metric_choice_update(&en->choice, s, e) == -1)
		return -1;
	if (pt_capture_stats_samples(&en->stats, s, samples, count, e) == -1)
		return -1;
	return lacks_metric(en) ?
	    0 :
	    pt_sink_samples(en->next, s, samples, count, e);
}

static int
encode_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	struct encode *en = (struct encode *)sink;

	if (pt_capture_stats_event(&en->stats, event, e) == -1)
		return -1;
	return pt_sink_event(en->next, s, event, e);
}

static unsigned
features_of(const struct pt_capture_stats *c, const struct pt_section *s)
{
	unsigned found = (c->timed > 0 ? PT_HOLDS_TIMES : 0) |
	    (c->counters > 0 ? PT_HOLDS_COUNTERS : 0) |
	    (c->waits > 0 ? PT_HOLDS_WAITS : 0) |
	    (c->bookmarks > 0 ? PT_HOLDS_BOOKMARKS : 0);

	for (uint32_t id = 1; id <= s->nthreads; id++)
		found |= c->threads[id] > 0 ? PT_HOLDS_THREADS : 0;
	for (uint32_t id = 1; id <= s->labels.count; id++)
		found |= c->labels.at[id] != 0 ? PT_HOLDS_LABELS : 0;
	for (uint32_t id = 1; id <= s->frames.count; id++) {
		const struct pt_frame *f = pt_frame(s, id);

		if (pt_ids_get(&c->frames, id) == 0)
			continue;
		found |= (f->module != 0 ? PT_HOLDS_MODULES : 0) |
		    (f->file != 0 || f->line != 0 ? PT_HOLDS_LINES : 0) |
		    (f->address != 0 ? PT_HOLDS_ADDRESSES : 0);
	}
	return found;
}

static bool
holds_metric(const struct encode *en, const struct pt_section *s, int column)
{
	const unsigned holds = en->format->holds;

	if ((holds & PT_HOLDS_METRICS) || column == en->choice.column)
		return true;
	if (column == en->choice.calls_column)
		return (holds & PT_HOLDS_CALLS) && en->stats.spans > 0 &&
		    pt_measures_spans(s, en->choice.column);
	if (!(holds & PT_HOLDS_SAMPLES) || en->opts->metric != NULL)
		return false;
	if (column == pt_find_metric(s, PT_STR("async")) ||
	    (column == pt_find_metric(s, PT_STR("wall")) &&
		en->stats.spans > 0))
		return true;
	return en->choice.calls_column != -1 && en->stats.timed > 0 &&
	    column == pt_find_metric(s, PT_STR("samples"));
}

static int
see_metrics(struct encode *en, const struct pt_section *s, struct pt_error *e)
{
	uint32_t id;

	for (int i = 0; i < (int)s->nmetrics; i++) {
		const struct pt_capture_stats_metric *m = &en->stats.metrics[i];

		if (holds_metric(en, s, i))
			en->found |= m->fractional ? PT_HOLDS_FRACTIONS : 0;
		else if (m->used &&
		    pt_strings_add(&en->other_metrics,
			pt_string(s, s->metrics[i].name), &id) == -1)
			return pt_nomem(e);
	}
	return 0;
}

static int
encode_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct encode *en = (struct encode *)sink;

	if ((en->choices && pt_metric_choice_end(&en->choice, s, e) == -1) ||
	    pt_capture_stats_end(&en->stats, s, e) == -1 ||
	    (!lacks_metric(en) && see_metrics(en, s, e) == -1))
		return -1;
	if (!lacks_metric(en))
		en->found |= features_of(&en->stats, s);
	if (pt_section_get_int(s, PT_ATTR_RUNS, 1) > 1)
		en->found |= PT_HOLDS_RUNS;
	if (pt_section_is_incomplete(s))
		en->found |= PT_HOLDS_INCOMPLETE;
	pt_capture_stats_free(&en->stats);
	return pt_sink_end(en->next, s, e);
}

static void
report_losses(const struct encode *en)
{
	/* In the order of the PT_HOLDS_ bits. */
	static const char *const names[] = {"times", "threads", "labels",
	    "counters", "context switches", "bookmarks", "modules",
	    "source positions", "addresses", "fractions (they are rounded)"};
	const struct pt_strings *metrics = &en->other_metrics;
	struct pt_buf lost = {0};

	for (size_t i = 0; i < PT_COUNT(names); i++)
		if ((en->found & ~en->format->holds) >> i & 1)
			pt_buf_printf(&lost, ", %s", names[i]);
	if (en->found & ~en->format->holds & PT_HOLDS_RUNS)
		pt_buf_printf(&lost, ", the number of runs");
	if (en->found & ~en->format->holds & PT_HOLDS_INCOMPLETE)
		pt_buf_printf(
		    &lost, ", the mark that the capture is incomplete");
	if (metrics->count > 0)
		pt_buf_printf(
		    &lost, ", the metric%s", pt_plural(metrics->count));
	for (uint32_t id = 1; id <= metrics->count; id++)
		pt_buf_printf(&lost, "%s %.*s", id > 1 ? "," : "",
		    PT_STR_ARG(metrics->at[id]));
	if (lost.len > 0 && !lost.failed)
		pt_warn(en->opts->diag, "lost, as %s cannot hold them: %s",
		    en->format->name, pt_buf_cstr(&lost) + strlen(", "));
	pt_buf_free(&lost);
}

static int
encode_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct encode *en = (struct encode *)sink;

	if (en->join != NULL && pt_encode_lost_input(en->opts))
		pt_join_mark_incomplete(en->join);
	if ((en->choices && pt_metric_choice_finish(&en->choice, e) == -1) ||
	    pt_sink_finish(en->next, e) == -1)
		return -1;
	report_losses(en);
	return 0;
}

static void
encode_free(struct pt_sink *sink)
{
	struct encode *en = (struct encode *)sink;

	pt_sink_free(en->writer);
	pt_sink_free(en->join);
	pt_metric_choice_free(&en->choice);
	pt_capture_stats_free(&en->stats);
	pt_strings_free(&en->other_metrics);
	free(en);
}

struct pt_sink *
pt_encode_new(const struct pt_format *format, const struct pt_encode_opts *opts,
    struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = encode_begin,
	    .samples = encode_samples,
	    .event = encode_event,
	    .end = encode_end,
	    .finish = encode_finish,
	    .free = encode_free};
	struct encode *en;

	if (format->binary && opts->out->terminal) {
		pt_fatal(e, "%s is binary: redirect the output, or use -o FILE",
		    format->name);
		return NULL;
	}
	if (pt_output_check_ending(opts->out, e) == -1 ||
	    (en = pt_sink_new(&ops, sizeof(*en), e)) == NULL)
		return NULL;
	en->format = format;
	en->opts = opts;
	/* A format that holds every metric leaves no input out. */
	en->choice = (struct pt_metric_choice){.wanted = opts->metric,
	    .diag = format->holds & PT_HOLDS_METRICS ? NULL : opts->diag};
	en->choices =
	    opts->metric != NULL || !(format->holds & PT_HOLDS_METRICS);
	en->next = en->writer = format->encoder(opts, e);
	if (en->writer != NULL && !format->many_sections)
		en->next = en->join = pt_join_new(en->writer, e);
	if (en->next == NULL) {
		encode_free(&en->sink);
		return NULL;
	}
	return &en->sink;
}
