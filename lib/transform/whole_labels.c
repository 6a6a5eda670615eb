#include "transform/whole_labels.h"

#include <stdlib.h>

#include "base/text.h"
#include "model/attrs.h"
#include "transform/stage.h"

#define COMMON_MAX 64

struct whole_labels {
	struct pt_stage stage;
	struct pt_choice choice;
	bool has_samples;
	uint32_t first;     /* the label set of the first sample */
	struct pt_ids seen; /* by label set */
	/* By the terms of choice.keep, then those of choice.drop. */
	bool *varies;
	struct pt_buf key, common;
};

static const char *
key_of(const struct whole_labels *w, size_t term)
{
	const size_t keeps = w->choice.keep->count;

	return term < keeps ? pt_match_key(w->choice.keep, term) :
			      pt_match_key(w->choice.drop, term - keeps);
}

/* Take labels off the list, up to the next one with the key. */
static struct pt_str
next_with_key(struct whole_labels *w, struct pt_str *list, const char *key)
{
	struct pt_attr label;

	while (pt_attr_next(list, &label))
		if (pt_str_is(pt_unescape(&w->key, label.key), key))
			return label.whole;
	return PT_STR("");
}

static bool
same_values(
    struct whole_labels *w, struct pt_str a, struct pt_str b, const char *key)
{
	struct pt_str label;

	do {
		label = next_with_key(w, &a, key);
		if (!pt_str_equal(label, next_with_key(w, &b, key)))
			return false;
	} while (label.len > 0);
	return true;
}

static bool
has_label(struct pt_str list, struct pt_str wanted)
{
	struct pt_attr label;

	while (pt_attr_next(&list, &label))
		if (pt_str_equal(label.whole, wanted))
			return true;
	return false;
}

/* Remove from the common labels those that this list lacks. */
static void
narrow_common(struct whole_labels *w, struct pt_str list)
{
	struct pt_str rest = pt_buf_str(&w->common);
	struct pt_buf kept = {.failed = w->common.failed};
	struct pt_attr label;

	while (pt_attr_next(&rest, &label))
		if (has_label(list, label.whole))
			pt_attrs_append(&kept, label.whole);
	pt_buf_free(&w->common);
	w->common = kept;
}

/* A list may be megabytes long, and comparing two is quadratic. */
static void
start_common(struct whole_labels *w, struct pt_str list)
{
	struct pt_attr label;
	size_t count = 0;

	for (struct pt_str rest = list; pt_attr_next(&rest, &label);)
		count++;
	/* The labels that a user or a bundle sets come last. */
	for (; pt_attr_next(&list, &label); count--)
		if (count <= COMMON_MAX)
			pt_attrs_append(&w->common, label.whole);
}

static int
whole_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct whole_labels *w = (struct whole_labels *)sink;
	const size_t terms = w->choice.keep->count + w->choice.drop->count;

	if (!w->has_samples) {
		w->first = samples->labels;
		start_common(w, pt_labels(s, w->first));
	}
	w->has_samples = true;
	for (size_t i = 0; s->labels.count > 0 && i < count; i++) {
		const struct pt_sample *r = &samples[i];

		if (r->labels == w->first || pt_ids_get(&w->seen, r->labels))
			continue;
		if (pt_ids_set(&w->seen, r->labels, 1) == -1)
			return pt_nomem(e);
		narrow_common(w, pt_labels(s, r->labels));
		for (size_t k = 0; k < terms; k++)
			w->varies[k] = w->varies[k] ||
			    !same_values(w, pt_labels(s, w->first),
				pt_labels(s, r->labels), key_of(w, k));
	}
	return pt_sink_samples(w->stage.next, s, samples, count, e);
}

/* 1, 0 or -1. */
static int
is_deselected(
    struct whole_labels *w, const struct pt_section *s, struct pt_error *e)
{
	const size_t keeps = w->choice.keep->count;

	for (size_t i = 0; i < keeps + w->choice.drop->count; i++) {
		int found;

		if (w->varies[i])
			continue;
		found =
		    pt_match_label(i < keeps ? w->choice.keep : w->choice.drop,
			s, w->first, key_of(w, i), e);
		if (found == -1)
			return -1;
		if (found == (i >= keeps))
			return 1;
	}
	return 0;
}

static int
whole_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct whole_labels *w = (struct whole_labels *)sink;
	const struct pt_str recorded = pt_section_get(s, PT_ATTR_LABELS);
	int deselected = 0;

	if (!w->has_samples && recorded.len > 0) {
		pt_buf_add(&w->common, recorded);
		w->first = pt_add_labels(s, &w->common);
	}
	if ((w->has_samples || recorded.len > 0) &&
	    (deselected = is_deselected(w, s, e)) == -1)
		return -1;
	if (w->key.failed || w->common.failed)
		return pt_nomem(e);
	if (deselected)
		pt_section_set_int(s, PT_ATTR_RUNS, 0);
	if (pt_stage_check(s, e) == -1 || pt_stage_end(sink, s, e) == -1)
		return -1;
	w->has_samples = false;
	w->common.len = 0;
	pt_ids_free(&w->seen);
	memset(w->varies, 0, w->choice.keep->count + w->choice.drop->count);
	return 0;
}

static void
whole_free(struct pt_sink *sink)
{
	struct whole_labels *w = (struct whole_labels *)sink;

	pt_ids_free(&w->seen);
	pt_buf_free(&w->key);
	pt_buf_free(&w->common);
	free(w);
}

struct pt_sink *
pt_whole_labels_stage(
    struct pt_choice labels, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = pt_stage_begin,
	    .samples = whole_samples,
	    .event = pt_stage_event,
	    .end = whole_end,
	    .finish = pt_stage_finish,
	    .free = whole_free};
	struct whole_labels *w = pt_stage_new(&ops,
	    sizeof(*w) + labels.keep->count + labels.drop->count, next, e);

	if (w == NULL)
		return NULL;
	w->choice = labels;
	w->varies = (bool *)(w + 1);
	return &w->stage.sink;
}

struct pt_str
pt_whole_labels(const struct pt_sink *sink)
{
	return pt_buf_str(&((const struct whole_labels *)sink)->common);
}
