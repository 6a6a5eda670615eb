#include "transform/matched.h"

#include <stdlib.h>

#include "base/text.h"
#include "transform/stage.h"

/* The attr lists so many names, the first in order, and so much of each. */
#define LISTED 8
#define NAME_BYTES 1000

struct matched {
	struct pt_stage stage;
	struct pt_match *match;
	struct pt_ids seen;    /* by node */
	struct pt_ids counted; /* by name */
	int64_t count;
	struct pt_str first[LISTED + 1];
	size_t nfirst;
};

static int
add_name(struct matched *m, const struct pt_section *s, uint32_t node)
{
	const uint32_t id = pt_node_frame(s, node)->name;
	const struct pt_str name = pt_node_name(s, node);
	size_t at = m->nfirst;

	if (pt_ids_get(&m->counted, id))
		return 0;
	for (; at > 0 && pt_str_compare_natural(name, m->first[at - 1]) < 0;
	     at--)
		m->first[at] = m->first[at - 1];
	m->first[at] = name;
	m->nfirst = PT_MIN(m->nfirst + 1, LISTED);
	m->count++;
	return pt_ids_set(&m->counted, id, 1);
}

static int
matched_samples(struct pt_sink *sink, struct pt_section *s,
    struct pt_sample *samples, size_t count, struct pt_error *e)
{
	struct matched *m = (struct matched *)sink;

	for (size_t i = 0; i < count; i++) {
		for (uint32_t node = samples[i].node;
		     node != 0 && !pt_ids_get(&m->seen, node);
		     node = s->nodes[node].caller) {
			const int found =
			    pt_match(m->match, s, s->nodes[node].frame, e);

			if (found == -1)
				return -1;
			if (pt_ids_set(&m->seen, node, 1) == -1 ||
			    (found && add_name(m, s, node) == -1))
				return pt_nomem(e);
		}
	}
	return pt_sink_samples(m->stage.next, s, samples, count, e);
}

static void
set_attrs(const struct matched *m, struct pt_section *s)
{
	struct pt_buf list = {0};

	for (size_t i = 0; i < m->nfirst; i++) {
		pt_buf_repeat(&list, '\n', i > 0);
		pt_sanitize(&list, pt_utf8_cut(m->first[i], NAME_BYTES));
	}
	pt_section_set(s, PT_ATTR_MATCHED, pt_string(s, pt_add_buf(s, &list)));
	pt_section_set_int(s, PT_ATTR_MATCHED_COUNT, m->count);
	pt_buf_free(&list);
}

static void
forget_section(struct matched *m)
{
	pt_ids_free(&m->seen);
	pt_ids_free(&m->counted);
	m->count = 0;
	m->nfirst = 0;
}

static int
matched_end(struct pt_sink *sink, struct pt_section *s, struct pt_error *e)
{
	struct matched *m = (struct matched *)sink;

	/* What an earlier filter matched no longer describes the result. */
	if (m->count > 1 || pt_section_get(s, PT_ATTR_MATCHED).p != NULL ||
	    (m->count == 1 && !pt_match_has_text(m->match, m->first[0])))
		set_attrs(m, s);
	forget_section(m);
	return pt_stage_check(s, e) == -1 ? -1 : pt_stage_end(sink, s, e);
}

static void
matched_free(struct pt_sink *sink)
{
	forget_section((struct matched *)sink);
	free(sink);
}

struct pt_sink *
pt_matched_stage(
    struct pt_match *match, struct pt_sink *next, struct pt_error *e)
{
	static const struct pt_sink_ops ops = {.begin = pt_stage_begin,
	    .samples = matched_samples,
	    .event = pt_stage_event,
	    .end = matched_end,
	    .finish = pt_stage_finish,
	    .free = matched_free};
	struct matched *m = pt_stage_new(&ops, sizeof(*m), next, e);

	if (m == NULL)
		return NULL;
	m->match = match;
	return &m->stage.sink;
}
