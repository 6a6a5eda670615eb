#include "io/reel.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/array.h"
#include "io/os.h"

int
pt_rack_check(const struct pt_rack *rack, struct pt_error *e)
{
	if (!rack->failed)
		return 0;
	*e = rack->failure;
	return -1;
}

void
pt_rack_close(struct pt_rack *rack)
{
	if (rack->open)
		close(rack->fd);
	rack->open = false;
}

static void
fail(struct pt_rack *rack, int cause)
{
	if (!rack->failed && cause == ENOMEM)
		pt_nomem(&rack->failure);
	else if (!rack->failed)
		pt_fatal(&rack->failure, "temporary file: %s", strerror(cause));
	rack->failed = true;
}

static void
store(struct pt_rack *rack, uint32_t chunk, size_t at, struct pt_str bytes)
{
	const off_t offset = (off_t)((uint64_t)chunk * PT_REEL_CHUNK + at);

	if (!rack->open && !rack->failed) {
		rack->fd = pt_temp_open(&rack->failure);
		rack->open = rack->fd != -1;
		rack->failed = !rack->open;
	}
	if (rack->failed)
		return;
	if (lseek(rack->fd, offset, SEEK_SET) == -1)
		fail(rack, errno);
	else if (pt_temp_write(rack->fd, bytes.p, bytes.len, &rack->failure) ==
	    -1)
		rack->failed = true;
}

static void
spill(struct pt_rack *rack, struct pt_reel *reel)
{
	if (PT_GROW(reel->chunks, reel->chunks_cap, reel->nchunks + 1) == -1) {
		fail(rack, ENOMEM);
		return;
	}
	reel->chunks[reel->nchunks++] = rack->chunks;
	store(rack, rack->chunks++, 0, pt_buf_str(&reel->tail));
	reel->tail.len = 0;
}

void
pt_reel_add(
    struct pt_rack *rack, struct pt_reel *reel, const void *p, size_t len)
{
	for (struct pt_str rest = pt_str(p, len);
	     rest.len > 0 && !rack->failed;) {
		const size_t n =
		    PT_MIN(rest.len, PT_REEL_CHUNK - reel->tail.len);

		pt_buf_add(&reel->tail, pt_str(rest.p, n));
		rest = pt_str_from(rest, n);
		if (reel->tail.failed)
			fail(rack, ENOMEM);
		else if (reel->tail.len == PT_REEL_CHUNK)
			spill(rack, reel);
	}
}

void
pt_reel_patch(struct pt_rack *rack, struct pt_reel *reel, uint64_t offset,
    const void *p, size_t len)
{
	for (struct pt_str rest = pt_str(p, len);
	     rest.len > 0 && !rack->failed;) {
		const size_t k = offset / PT_REEL_CHUNK;
		const size_t at = offset % PT_REEL_CHUNK;
		const size_t n = PT_MIN(rest.len, PT_REEL_CHUNK - at);

		if (k == reel->nchunks)
			memcpy(reel->tail.p + at, rest.p, n);
		else
			store(rack, reel->chunks[k], at, pt_str(rest.p, n));
		rest = pt_str_from(rest, n);
		offset += n;
	}
}

void
pt_reel_free(struct pt_reel *reel)
{
	free(reel->chunks);
	pt_buf_free(&reel->tail);
	*reel = (struct pt_reel){0};
}

static bool
load(struct pt_reel_reader *r)
{
	const struct pt_reel *reel = r->reel;
	const size_t k = r->next_chunk++;
	ssize_t n;
	char *room;

	if (r->rack->failed || k > reel->nchunks)
		return false;
	if (k == reel->nchunks) {
		r->left = pt_buf_str(&reel->tail);
		return r->left.len > 0;
	}
	if ((room = pt_buf_reserve(&r->chunk, PT_REEL_CHUNK)) == NULL) {
		fail(r->rack, ENOMEM);
		return false;
	}
	n = pt_os_read_at(r->rack->fd, room, PT_REEL_CHUNK,
	    (uint64_t)reel->chunks[k] * PT_REEL_CHUNK);
	if (n != PT_REEL_CHUNK) {
		fail(r->rack, n == -1 ? errno : EIO);
		return false;
	}
	r->left = pt_str(room, PT_REEL_CHUNK);
	return true;
}

bool
pt_reel_read(struct pt_reel_reader *r, void *p, size_t len)
{
	for (size_t done = 0, n; done < len; done += n) {
		if (r->left.len == 0 && !load(r))
			return false;
		n = PT_MIN(len - done, r->left.len);
		memcpy((char *)p + done, r->left.p, n);
		r->left = pt_str_from(r->left, n);
	}
	return true;
}

void
pt_reel_reader_free(struct pt_reel_reader *r)
{
	pt_buf_free(&r->chunk);
}
