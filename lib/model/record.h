/* Records, and the sinks that they are pushed to. */
#ifndef PT_MODEL_RECORD_H
#define PT_MODEL_RECORD_H

#include "model/section.h"

/* A time or duration that is unknown. */
#define PT_NO_TIME INT64_MIN

/* The most samples in one batch. */
#define PT_BATCH 256

/* A sample or, if it has a duration, a span. */
struct pt_sample {
	uint32_t node, thread, labels;
	/* A span has a time, lasts 0 or more, and its end fits in 64 bits. */
	int64_t time, duration;
	pt_weight *values; /* self weights, one for each metric so far */
	const char *attrs; /* NULL, or see model/attrs.h */
};

static inline bool
pt_is_span(const struct pt_sample *sample)
{
	return sample->duration != PT_NO_TIME;
}

/*
 * An event: any record but a sample. The kinds are the letters of their lines
 * in the stream.
 */
struct pt_event {
	enum pt_event_kind {
		PT_COUNTER =
		    'C', /* node (ends in its name), thread, time, type, text */
		PT_WAIT = 'W',     /* thread, time, duration */
		PT_BOOKMARK = 'K', /* thread, time, text */
		PT_EXTRA = 'x', /* text: a whole lowercase line, as spelled */
	} kind;
	uint32_t node, thread;
	int64_t time, duration;
	struct pt_str type, text;
	struct pt_str attrs;
};

struct pt_sink;

/*
 * For each section: begin, any number of samples and event, then end. After the
 * last section: finish. Arguments are borrowed for the call, except that the
 * section lasts until end. A sink may change the samples and their values, and
 * add to the section. Metrics may be added between calls. Any op but free may
 * be NULL; with a NULL event, readers skip making events.
 */
struct pt_sink_ops {
	int (*begin)(struct pt_sink *, struct pt_section *, struct pt_error *);
	int (*samples)(struct pt_sink *, struct pt_section *,
	    struct pt_sample *, size_t count, struct pt_error *);
	int (*event)(struct pt_sink *, struct pt_section *,
	    const struct pt_event *, struct pt_error *);
	int (*end)(struct pt_sink *, struct pt_section *, struct pt_error *);
	int (*finish)(struct pt_sink *, struct pt_error *);
	void (*free)(struct pt_sink *);
	/*
	 * A reader calls this between batches, before pt_forget_nodes, to keep
	 * the tree small. The sink must stop using the node ids it has seen.
	 */
	int (*forget_nodes)(
	    struct pt_sink *, struct pt_section *, struct pt_error *);
	/* The sink compares frames by content, so readers may skip interning.
	 */
	bool accepts_equal_frames;
};

/*
 * The first member of each sink's own structure. A transform is a sink with a
 * next one, which it finishes but does not free.
 */
struct pt_sink {
	const struct pt_sink_ops *ops;
	/*
	 * Work that a reader may spare itself: making the labels of single
	 * spans, and putting spans in order of start.
	 */
	bool ignores_labels, ignores_order;
	/* It only adds up, so spans may come as untimed sums, by their stacks.
	 */
	bool ignores_times;
};

static inline int
pt_sink_begin(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return sink->ops->begin == NULL ? 0 : sink->ops->begin(sink, s, e);
}

static inline int
pt_sink_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	if (count == 0 || sink->ops->samples == NULL)
		return 0;
	return sink->ops->samples(sink, s, samples, count, e);
}

static inline int
pt_sink_event(struct pt_sink *sink, struct pt_section *s,
    const struct pt_event *event, struct pt_error *e)
{
	return sink->ops->event == NULL ? 0 :
					  sink->ops->event(sink, s, event, e);
}

static inline int
pt_sink_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	return sink->ops->end == NULL ? 0 : sink->ops->end(sink, s, e);
}

static inline int
pt_sink_finish(struct pt_sink *sink, struct pt_error *e)
{
	return sink->ops->finish == NULL ? 0 : sink->ops->finish(sink, e);
}

static inline void
pt_sink_free(struct pt_sink *sink)
{
	if (sink != NULL)
		sink->ops->free(sink);
}

/* A zeroed sink of the given size, or NULL. */
void *pt_sink_new(const struct pt_sink_ops *, size_t size, struct pt_error *);

#endif
