/*
 * The table's one header names every metric, and the last input may bring a
 * new one, so the records wait in a temporary file, as a stream. With -m there
 * is one column of values, and nothing waits.
 */
#include <stdlib.h>
#include <unistd.h>

#include "format/stream/stream.h"
#include "format/tsv/rows.h"
#include "model/import.h"

extern const struct pt_format pt_format_stream;

struct writer {
	struct pt_sink sink, *rows, *stream;
	struct pt_sink *next;     /* one of those two */
	struct pt_import metrics; /* into the section that is the header */
	struct pt_output *spool;
};

static int
writer_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return pt_sink_begin(((struct writer *)sink)->next, s, e);
}

static int
writer_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	return pt_sink_samples(
	    ((struct writer *)sink)->next, s, samples, count, e);
}

static int
writer_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	if (event->kind == PT_EXTRA)
		return 0;
	return pt_sink_event(((struct writer *)sink)->next, s, event, e);
}

static int
writer_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;

	w->metrics.from = s;
	if (w->spool != NULL && pt_import_metrics(&w->metrics, e) == -1)
		return -1;
	pt_import_free(&w->metrics);
	return pt_sink_end(w->next, s, e);
}

static int
replay(struct writer *w, struct pt_error *e)
{
	const struct pt_decode_opts opts = {.max_memory = SIZE_MAX};
	struct pt_input *in;
	int status;

	if (pt_sink_finish(w->stream, e) == -1)
		return -1;
	pt_output_flush(w->spool);
	if (pt_output_check(w->spool, e) == -1)
		return -1;
	in = pt_input_of_fd(
	    lseek(w->spool->fd, 0, SEEK_SET) == -1 ? -1 : dup(w->spool->fd),
	    w->spool->name, NULL, e);
	if (in == NULL)
		return -1;
	status =
	    pt_decode(&pt_format_stream, in, &opts, PT_STR(""), w->rows, e);
	pt_input_close(in);
	return status;
}

static int
writer_finish(struct pt_sink *sink, struct pt_error *e)
{
	struct writer *w = (struct writer *)sink;

	if (w->spool != NULL && replay(w, e) == -1)
		return -1;
	return pt_sink_finish(w->rows, e);
}

static void
writer_free(struct pt_sink *sink)
{
	struct writer *w = (struct writer *)sink;

	pt_sink_free(w->rows);
	pt_sink_free(w->stream);
	pt_output_close(w->spool);
	pt_import_free(&w->metrics);
	pt_section_free(w->metrics.to);
	free(w);
}

static int
open_spool(struct writer *w, struct pt_error *e)
{
	if ((w->spool = pt_output_temp(e)) == NULL)
		return -1;
	w->next = w->stream = pt_stream_writer_new(w->spool, e);
	return w->stream == NULL ? -1 : 0;
}

static int
writer_open(
    struct writer *w, const struct pt_encode_opts *opts, struct pt_error *e)
{
	if ((w->metrics.to = pt_section_new(SIZE_MAX, e)) == NULL ||
	    (w->rows = pt_tsv_rows_new(opts->out, w->metrics.to, e)) == NULL)
		return -1;
	if (opts->metric == NULL)
		return open_spool(w, e);
	w->next = w->rows;
	pt_add_metric(w->metrics.to, pt_cstr(opts->metric), PT_STR("count"));
	return pt_section_check(w->metrics.to, e);
}

static struct pt_sink *
tsv_encoder(const struct pt_encode_opts *opts, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = writer_begin,
	    .samples = writer_samples,
	    .event = writer_event,
	    .end = writer_end,
	    .finish = writer_finish,
	    .free = writer_free};
	struct writer *w = pt_sink_new(&ops, sizeof(*w), e);

	if (w == NULL)
		return NULL;
	if (writer_open(w, opts, e) == -1) {
		writer_free(&w->sink);
		return NULL;
	}
	return &w->sink;
}

const struct pt_format pt_format_tsv = {
    .name = "tsv",
    .summary = "a table with a row for each record, for awk and DuckDB",
    .encoder = tsv_encoder,
    .endings = ".tsv",
    .holds = PT_HOLDS_ALL & ~(PT_HOLDS_RUNS | PT_HOLDS_INCOMPLETE),
    .many_sections = true,
};
