#include "format/perfdata/queue.h"

#include <stdlib.h>

#include "base/array.h"
#include "base/limits.h"

#define WINDOW_BYTES ((size_t)16 << 10)
#define IN_FILE 0

struct pt_perfdata_entry {
	uint64_t time, offset;
	uint32_t source; /* IN_FILE, or 1 plus the round that unpacked it */
	uint16_t size, run;
};

int
pt_perfdata_queue_add(struct pt_perfdata_queue *q, uint64_t time,
    struct pt_str record, uint64_t offset, bool unpacked, struct pt_error *e)
{
	struct pt_spool *spool = &q->unpacked[q->round % 2];

	if (PT_GROW(q->entries, q->cap, q->count + 1) == -1)
		return pt_nomem(e);
	if (unpacked && spool->size > PT_MAX_COPY + PT_MAX_COPY_RATIO * offset)
		return pt_fail_at_byte(e, q->in, offset,
		    "the records unpack to more than the limit of %d times their size",
		    PT_MAX_COPY_RATIO);
	if (time < q->latest)
		q->run += 2;
	q->entries[q->count++] = (struct pt_perfdata_entry){time,
	    unpacked ? spool->size : offset, unpacked ? q->round + 1 : IN_FILE,
	    (uint16_t)record.len, q->run};
	q->in_round++;
	q->latest = time;
	q->newest = PT_MAX(q->newest, time);
	if (unpacked)
		pt_spool_append(spool, record.p, record.len);
	return 0;
}

static size_t
end_of_run(const struct pt_perfdata_queue *q, size_t start)
{
	size_t i = PT_MIN(start + 1, q->count);

	while (i < q->count && q->entries[i - 1].time <= q->entries[i].time)
		i++;
	return i;
}

/* Merge each pair of runs into `spare`, and return how many runs that leaves.
 */
static size_t
merge_runs(struct pt_perfdata_queue *q)
{
	const struct pt_perfdata_entry *from = q->entries;
	size_t runs = 0;

	for (size_t out = 0; out < q->count; runs++) {
		const size_t middle = end_of_run(q, out);
		const size_t end = end_of_run(q, middle);

		for (size_t a = out, b = middle; out < end; out++)
			q->spare[out] = b == end ||
				(a < middle && from[a].time <= from[b].time) ?
			    from[a++] :
			    from[b++];
	}
	return runs;
}

/* Stable, and quick for the few long runs that a round consists of. */
static int
sort(struct pt_perfdata_queue *q, struct pt_error *e)
{
	if (end_of_run(q, 0) == q->count)
		return 0;
	if (PT_GROW(q->spare, q->spare_cap, q->count) == -1)
		return pt_nomem(e);
	for (size_t runs = 2; runs > 1;) {
		struct pt_perfdata_entry *merged = q->spare;
		const size_t cap = q->spare_cap;

		runs = merge_runs(q);
		q->spare = q->entries;
		q->spare_cap = q->cap;
		q->entries = merged;
		q->cap = cap;
	}
	return 0;
}

/* Read up to *len bytes from where the entry starts. */
static int
reread(struct pt_perfdata_queue *q, const struct pt_perfdata_entry *entry,
    char *bytes, size_t *len, struct pt_error *e)
{
	struct pt_spool *spool = &q->unpacked[(entry->source + 1) % 2];
	const uint64_t size =
	    entry->source == IN_FILE ? pt_input_offset(q->in) : spool->size;

	if (bytes == NULL)
		return pt_nomem(e);
	*len = PT_MAX(entry->size, PT_MIN(*len, size - entry->offset));
	if (entry->source == IN_FILE)
		return pt_input_reread(q->in, entry->offset, bytes, *len, e);
	pt_spool_read(spool, entry->offset, bytes, *len);
	return pt_spool_check(spool, e);
}

static const char *
bytes_of(struct pt_perfdata_queue *q, const struct pt_perfdata_entry *entry,
    struct pt_error *e)
{
	struct pt_perfdata_window *w =
	    &q->windows[entry->run % PT_PERFDATA_WINDOWS];
	size_t len = entry->size;

	if (w->source == entry->source && entry->offset >= w->offset &&
	    entry->offset + len <= w->offset + w->len)
		return w->bytes + (entry->offset - w->offset);
	if (len > WINDOW_BYTES / 4) {
		if (q->large == NULL)
			q->large = malloc(UINT16_MAX);
		return reread(q, entry, q->large, &len, e) == -1 ? NULL :
								   q->large;
	}
	*w = (struct pt_perfdata_window){
	    w->bytes != NULL ? w->bytes : malloc(WINDOW_BYTES), entry->offset,
	    WINDOW_BYTES, entry->source};
	return reread(q, entry, w->bytes, &w->len, e) == -1 ? NULL : w->bytes;
}

/* After a failure the queue is empty, as later records may depend on that one.
 */
static int
release(struct pt_perfdata_queue *q, uint64_t until, struct pt_error *e)
{
	size_t used = 0;
	int status = sort(q, e);

	while (
	    status == 0 && used < q->count && q->entries[used].time <= until) {
		const struct pt_perfdata_entry *entry = &q->entries[used++];
		const char *bytes = bytes_of(q, entry, e);

		status = bytes == NULL ?
		    -1 :
		    q->use(q->context, pt_str(bytes, entry->size),
			entry->source == IN_FILE ? entry->offset :
						   pt_input_offset(q->in),
			e);
	}
	q->count = status == -1 ? 0 : q->count - used;
	if (q->count > 0)
		memmove(q->entries, q->entries + used,
		    q->count * sizeof(*q->entries));
	return status;
}

/* This uses all that is left of the round before, so its spool is free again.
 */
int
pt_perfdata_queue_round(struct pt_perfdata_queue *q, struct pt_error *e)
{
	if (release(q, q->newest_before, e) == -1)
		return -1;
	q->newest_before = q->newest;
	q->in_round = 0;
	q->run = (uint16_t)(++q->round % 2);
	pt_spool_clear(&q->unpacked[q->round % 2]);
	return 0;
}

int
pt_perfdata_queue_drain(struct pt_perfdata_queue *q, struct pt_error *e)
{
	return release(q, UINT64_MAX, e);
}

void
pt_perfdata_queue_free(struct pt_perfdata_queue *q)
{
	for (size_t i = 0; i < PT_PERFDATA_WINDOWS; i++)
		free(q->windows[i].bytes);
	pt_spool_free(&q->unpacked[0]);
	pt_spool_free(&q->unpacked[1]);
	free(q->entries);
	free(q->spare);
	free(q->large);
}
