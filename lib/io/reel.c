#include "io/reel.h"

#include <stdlib.h>

#include "base/array.h"

static bool
spill(struct pt_spool *spool, struct pt_reel *reel)
{
	if (PT_GROW(reel->chunks, reel->chunks_cap, reel->nchunks + 1) == -1)
		return false;
	reel->chunks[reel->nchunks++] = spool->size;
	pt_spool_append(spool, reel->tail.p, reel->tail.len);
	reel->tail.len = 0;
	return true;
}

void
pt_reel_add(
    struct pt_spool *spool, struct pt_reel *reel, const void *p, size_t len)
{
	for (size_t done = 0, n; done < len && !spool->failed; done += n) {
		n = PT_MIN(len - done, PT_SPOOL_PAGE - reel->tail.len);
		pt_buf_add(&reel->tail, pt_str((const char *)p + done, n));
		if (reel->tail.failed ||
		    (reel->tail.len == PT_SPOOL_PAGE && !spill(spool, reel)))
			spool->failed = pt_nomem(&spool->failure) == -1;
	}
}

void
pt_reel_patch(struct pt_spool *spool, struct pt_reel *reel, uint64_t offset,
    const void *p, size_t len)
{
	for (size_t done = 0, n; done < len && !spool->failed; done += n) {
		const size_t k = (offset + done) / PT_SPOOL_PAGE;
		const size_t at = (offset + done) % PT_SPOOL_PAGE;
		const char *from = (const char *)p + done;

		n = PT_MIN(len - done, PT_SPOOL_PAGE - at);
		if (k == reel->nchunks)
			memcpy(reel->tail.p + at, from, n);
		else
			pt_spool_write(spool, reel->chunks[k] + at, from, n);
	}
}

void
pt_reel_free(struct pt_reel *reel)
{
	free(reel->chunks);
	pt_buf_free(&reel->tail);
	*reel = (struct pt_reel){0};
}

bool
pt_reel_read(struct pt_reel_reader *r, void *p, size_t len)
{
	const struct pt_reel *reel = r->reel;

	if (len > pt_reel_size(reel) - r->offset)
		return false;
	for (size_t done = 0, n; done < len; done += n, r->offset += n) {
		const size_t k = r->offset / PT_SPOOL_PAGE;
		const size_t at = r->offset % PT_SPOOL_PAGE;
		char *to = (char *)p + done;

		n = PT_MIN(len - done, PT_SPOOL_PAGE - at);
		if (k == reel->nchunks)
			memcpy(to, reel->tail.p + at, n);
		else
			pt_spool_read(r->spool, reel->chunks[k] + at, to, n);
	}
	return !r->spool->failed;
}
