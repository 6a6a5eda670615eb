#include "io/spill_buf.h"

#include <stdlib.h>

#include "base/array.h"

static bool
spill(struct pt_spool *spool, struct pt_spill_buf *buf)
{
	if (PT_GROW(buf->chunks, buf->chunks_cap, buf->nchunks + 1) == -1)
		return false;
	buf->chunks[buf->nchunks++] = spool->size;
	pt_spool_append(spool, buf->tail.p, buf->tail.len);
	buf->tail.len = 0;
	return true;
}

void
pt_spill_buf_add(
    struct pt_spool *spool, struct pt_spill_buf *buf, const void *p, size_t len)
{
	for (size_t done = 0, n; done < len && !spool->failed; done += n) {
		n = PT_MIN(len - done, PT_SPOOL_PAGE - buf->tail.len);
		pt_buf_add(&buf->tail, pt_str((const char *)p + done, n));
		if (buf->tail.failed ||
		    (buf->tail.len == PT_SPOOL_PAGE && !spill(spool, buf)))
			spool->failed = pt_nomem(&spool->failure) == -1;
	}
}

void
pt_spill_buf_patch(struct pt_spool *spool, struct pt_spill_buf *buf,
    uint64_t offset, const void *p, size_t len)
{
	for (size_t done = 0, n; done < len && !spool->failed; done += n) {
		const size_t k = (offset + done) / PT_SPOOL_PAGE;
		const size_t at = (offset + done) % PT_SPOOL_PAGE;
		const char *from = (const char *)p + done;

		n = PT_MIN(len - done, PT_SPOOL_PAGE - at);
		if (k == buf->nchunks)
			memcpy(buf->tail.p + at, from, n);
		else
			pt_spool_write(spool, buf->chunks[k] + at, from, n);
	}
}

void
pt_spill_buf_free(struct pt_spill_buf *buf)
{
	free(buf->chunks);
	pt_buf_free(&buf->tail);
	*buf = (struct pt_spill_buf){0};
}

bool
pt_spill_buf_read(struct pt_spill_buf_reader *r, void *p, size_t len)
{
	const struct pt_spill_buf *buf = r->buf;

	if (len > pt_spill_buf_size(buf) - r->offset)
		return false;
	for (size_t done = 0, n; done < len; done += n, r->offset += n) {
		const size_t k = r->offset / PT_SPOOL_PAGE;
		const size_t at = r->offset % PT_SPOOL_PAGE;
		char *to = (char *)p + done;

		n = PT_MIN(len - done, PT_SPOOL_PAGE - at);
		if (k == buf->nchunks)
			memcpy(to, buf->tail.p + at, n);
		else
			pt_spool_read(r->spool, buf->chunks[k] + at, to, n);
	}
	return !r->spool->failed;
}
