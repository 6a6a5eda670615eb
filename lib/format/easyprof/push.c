#include "format/easyprof/push.h"

#include "codec/track.h"
#include "format/easyprof/value.h"
#include "model/attrs.h"

uint32_t
pt_easyprof_frame(struct pt_easyprof_reader *r, const uint8_t *p)
{
	struct pt_section *s = r->d->section;
	const uint32_t id = pt_load32(p + PT_EASYPROF_ID);
	const size_t room = pt_load16(p - 2) - (size_t)PT_EASYPROF_NAME;
	const uint32_t name =
	    pt_add_string(s, pt_easyprof_string(p + PT_EASYPROF_NAME, room));
	uint32_t frame = name == 0 ?
	    r->sites[id].frame :
	    pt_map_get(&r->named_frames, pt_pair(id, name));
	struct pt_frame row;

	if (frame != 0)
		return frame;
	/* A run-time name replaces that of its call site. */
	row = *pt_frame(s, r->sites[id].frame);
	pt_attrs_append(&r->attrs, pt_string(s, row.attrs));
	pt_attr_add(&r->attrs, PT_ATTR_SITE, pt_string(s, row.name));
	row.name = name;
	row.attrs = pt_add_buf(s, &r->attrs);
	/* Should this fail, we are only slower. */
	if ((frame = pt_add_frame(s, row)) != 0)
		pt_map_put(&r->named_frames, pt_pair(id, name), frame);
	return frame;
}

/*
 * The callee's slot in a direct-mapped cache: pt_add_node's branch is hard to
 * predict. The slot follows from the stack's frames and not from its caller's
 * node, so the processor need not wait for that.
 */
static inline struct pt_easyprof_memo *
find_memo(struct pt_easyprof_reader *r, uint64_t *hash, uint32_t frame)
{
	*hash = *hash * 9 + frame * 0x9e3779b97f4a7c15;
	return &r->memo[*hash >> (64 - PT_EASYPROF_MEMO_BITS)];
}

/* Go down to the callee. */
static inline void
descend(
    struct pt_easyprof_reader *r, struct pt_easyprof_level *at, uint32_t frame)
{
	const uint64_t key = pt_pair(at->node, frame);
	struct pt_easyprof_memo *memo = find_memo(r, &at->hash, frame);

	if (memo->key != key)
		*memo = (struct pt_easyprof_memo){
		    key, pt_add_node(r->d->section, at->node, frame)};
	at->node = memo->node;
}

static int
push_value(struct pt_easyprof_reader *r, const uint8_t *p,
    struct pt_easyprof_level at, int64_t time)
{
	const uint64_t series = pt_load64(p + PT_EASYPROF_VALUE_SERIES);
	struct pt_event event = {.kind = PT_COUNTER,
	    .thread = at.thread,
	    .time = time,
	    .duration = PT_NO_TIME};
	char attr[sizeof(PT_ATTR_SERIES) + PT_NUMBER_MAX], *end = attr;

	if (!pt_decoder_wants_events(r->d))
		return 0;
	descend(r, &at, r->sites[pt_load32(p + PT_EASYPROF_ID)].frame);
	event.node = at.node;
	event.type = pt_easyprof_value_spell(p, &r->text);
	event.text = pt_buf_str(&r->text);
	if (series != 0)
		end = pt_put_hex(stpcpy(attr, PT_ATTR_SERIES "="), series);
	event.attrs = pt_str(attr, (size_t)(end - attr));
	r->text.len = 0;
	if (r->text.failed)
		return pt_nomem(r->e);
	return pt_decoder_event(r->d, &event, r->e);
}

uint32_t
pt_easyprof_track(struct pt_easyprof_reader *r, uint32_t thread)
{
	return pt_decoder_track(
	    r->d, pt_thread_owner(r->d->section, thread), ++r->ntracks, false);
}

/*
 * An idle track for a block that overlaps others, or a new one; 0 on failure.
 * `around` holds the block stored around it. That and its own callers may have
 * more children to come, so their tracks are not idle, whatever the times say.
 */
static uint32_t
find_track(struct pt_easyprof_reader *r, struct pt_easyprof_thread *thread,
    uint32_t around, const struct pt_easyprof_record *x)
{
	const int64_t first_end = around == thread->path[0].thread ?
	    INT64_MAX :
	    thread->first_ends[around - thread->path[0].thread];
	struct pt_busy_track busy = {.until = x->end};
	size_t index;

	if (pt_track_heap_has_idle(
		&thread->tracks, PT_MIN(x->begin, first_end - 1))) {
		busy.track = thread->tracks.at[0].track;
		pt_track_heap_reuse(&thread->tracks, x->end);
	} else {
		busy.track = pt_easyprof_track(r, thread->path[0].thread);
		if (pt_decoder_check(r->d, r->e) == -1 ||
		    pt_track_heap_add(r->d, &thread->tracks, busy, r->e) == -1)
			return 0;
	}
	index = busy.track - thread->path[0].thread;
	if (PT_DECODER_GROW(r->d, thread->first_ends, thread->first_ends_cap,
		index + 1, r->e) == -1)
		return 0;
	thread->first_ends[index] = PT_MIN(first_end, x->end);
	return busy.track;
}

/*
 * Push the last records while they are plain blocks with a cached stack, and
 * leave room in the batch. This loop calls nothing, so its state stays in
 * registers. Returns how many records are left.
 */
static __attribute__((noinline)) size_t
push_plain(struct pt_easyprof_reader *r, struct pt_easyprof_level *path,
    struct pt_easyprof_record *const *records, size_t count)
{
	struct pt_decoder *const d = r->d;
	struct pt_easyprof_record *const *next = records + count;
	struct pt_easyprof_record *const *const stop =
	    next - PT_MIN(count, PT_BATCH - 1 - d->count);
	struct pt_sample *span = d->batch + d->count;
	pt_weight *values = d->values + 2 * d->count;

	if (d->section->nmetrics != 2)
		return count;
	for (; next > stop; next--, span++, values += 2) {
		const struct pt_easyprof_record *x = next[-1];
		struct pt_easyprof_level *at = &path[x->depth];
		uint64_t hash = at[-1].hash;
		const struct pt_easyprof_memo *memo =
		    find_memo(r, &hash, x->frame);

		/* They are nearly in order, and may be in another core's cache.
		 */
		__builtin_prefetch((const char *)x + 2048);
		if (x->frame == 0 || x->overlaps ||
		    memo->key != pt_pair(at[-1].node, x->frame))
			break;
		*at =
		    (struct pt_easyprof_level){memo->node, at[-1].thread, hash};
		*span = (struct pt_sample){at->node, at->thread, 0, x->begin,
		    x->end - x->begin, values, NULL};
		values[PT_WALL] = pt_weight_of(x->self);
		values[PT_CALLS] = PT_WEIGHT_ONE;
	}
	d->count += (size_t)(records + count - next);
	return (size_t)(next - records);
}

int
pt_easyprof_push(struct pt_easyprof_reader *r,
    struct pt_easyprof_thread *thread, const uint8_t *bytes,
    struct pt_easyprof_record *const *records, size_t count)
{
	struct pt_easyprof_level *const path = thread->path;
	struct pt_decoder *const d = r->d;

	while ((count = push_plain(r, path, records, count)) > 0) {
		const struct pt_easyprof_record *x = records[--count];
		struct pt_easyprof_level at = path[x->depth - 1];
		const uint8_t *p = bytes + x->at;
		uint32_t frame = x->frame;
		struct pt_sample span = {0};

		__builtin_prefetch(p + 2048);
		if (pt_easyprof_is_value(r, bytes, x)) {
			if (push_value(r, p, at, x->begin) == -1)
				return -1;
			continue;
		}
		if (__builtin_expect(x->overlaps, 0)) {
			at.hash = at.node = 0;
			if ((at.thread = find_track(r, thread, at.thread, x)) ==
			    0)
				return -1;
		}
		descend(r, &at, frame != 0 ? frame : pt_easyprof_frame(r, p));
		path[x->depth] = at;
		span.node = at.node;
		span.thread = at.thread;
		span.time = x->begin;
		span.duration = x->end - x->begin;
		if (pt_decoder_span(d, span, x->self, r->e) == -1)
			return -1;
	}
	return 0;
}

int
pt_easyprof_push_sums(struct pt_easyprof_reader *r,
    struct pt_easyprof_thread *thread, const uint8_t *bytes,
    const struct pt_easyprof_sums *sums)
{
	struct pt_easyprof_level *levels;

	if (PT_GROW(thread->levels, thread->levels_cap, sums->count) == -1)
		return pt_nomem(r->e);
	levels = thread->levels;
	memcpy(levels, thread->path + sums->base,
	    sums->ninherited * sizeof(*levels));
	for (size_t i = sums->ninherited; i < sums->count; i++) {
		const struct pt_easyprof_sum *sum = &sums->at[i];
		struct pt_sample *sample = pt_decoder_sample(r->d);

		levels[i] = levels[sum->caller];
		descend(r, &levels[i],
		    sum->frame != 0 ? sum->frame :
				      pt_easyprof_frame(r, bytes + sum->at));
		sample->node = levels[i].node;
		sample->thread = levels[i].thread;
		sample->values[PT_WALL] = pt_weight_of((int64_t)sum->self);
		sample->values[PT_CALLS] = pt_weight_of(sum->calls);
		if (pt_decoder_push(r->d, r->e) == -1)
			return -1;
	}
	for (size_t i = 0; i <= sums->height; i++)
		thread->path[sums->base + i] = levels[sums->path[i].index];
	return 0;
}
