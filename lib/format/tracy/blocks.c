#include "format/tracy/blocks.h"

#include <lz4.h>
#include <pthread.h>
#include <stdlib.h>
#include <zstd.h>

#include "base/bytes.h"
#include "io/os.h"

#define MAGIC "tr\xfdP"
/* Up to Tracy 0.10 there is one stream, and the magic number is its codec. */
#define OLD_LZ4_MAGIC "tlZ\4"
#define OLD_ZSTD_MAGIC "tZst"

#define BLOCK_BYTES 65536
#define PACKED_BYTES_MAX \
	PT_MAX((size_t)LZ4_COMPRESSBOUND(BLOCK_BYTES), \
	    (size_t)ZSTD_COMPRESSBOUND(BLOCK_BYTES))
#define SLOTS 16

struct stream {
	bool busy, failed;
	ZSTD_DStream *zstd;
	char *previous; /* LZ4's dictionary: the stream's block before */
	size_t previous_len;
	size_t unpacked, held; /* bytes in all, and those that it keeps */
};

struct slot {
	uint64_t offset; /* in the file */
	size_t packed_len, len;
	size_t growth; /* of the memory that the stream holds */
	bool ready, no_memory;
	const char *fault; /* why it cannot be unpacked, or NULL */
	char packed[PACKED_BYTES_MAX];
	char bytes[BLOCK_BYTES + 1]; /* the extra byte shows a longer block */
};

/*
 * Block n has slot n % SLOTS. The caller's thread reads blocks into slots and
 * uses them. The helper unpacks them, and so does the caller while it waits.
 */
struct blocks {
	struct pt_decoder *d;
	bool is_zstd;
	size_t nstreams;
	struct stream streams[UINT8_MAX];
	struct slot *slots;
	size_t used_bytes;   /* of the block in use */
	bool after_short;    /* only the last block may be short */
	bool at_end, failed; /* of the reading ahead */
	struct pt_error failure;

	pthread_t helper;
	bool has_helper;
	pthread_mutex_t lock; /* for what follows, and for ready and busy */
	pthread_cond_t has_work, has_block;
	size_t queued, started, used;
	bool closing;
};

const char *
pt_tracy_magic(struct pt_str head)
{
	if (pt_str_starts(head, MAGIC))
		return MAGIC;
	if (pt_str_starts(head, OLD_LZ4_MAGIC))
		return OLD_LZ4_MAGIC;
	return pt_str_starts(head, OLD_ZSTD_MAGIC) ? OLD_ZSTD_MAGIC : NULL;
}

/* A stream is one frame, which is flushed after each block and never ends. */
static void
unpack_zstd(struct stream *stream, struct slot *slot)
{
	ZSTD_inBuffer in = {slot->packed, slot->packed_len, 0};
	ZSTD_outBuffer out = {slot->bytes, sizeof(slot->bytes), 0};
	size_t status, held;

	if (stream->zstd == NULL &&
	    (stream->zstd = ZSTD_createDStream()) == NULL) {
		slot->no_memory = true;
		return;
	}
	status = ZSTD_decompressStream(stream->zstd, &out, &in);
	if (ZSTD_isError(status))
		slot->fault = ZSTD_getErrorName(status);
	else if (in.pos < in.size || out.pos > BLOCK_BYTES)
		slot->fault = "it holds more than 64 KiB";
	slot->len = out.pos;
	/* A window of up to 128 MiB takes memory only as it is filled. */
	stream->unpacked += out.pos;
	held = PT_MIN(stream->unpacked, ZSTD_sizeof_DStream(stream->zstd));
	slot->growth = held - PT_MIN(held, stream->held);
	stream->held += slot->growth;
}

static void
unpack_lz4(struct stream *stream, struct slot *slot)
{
	int len;

	if (stream->previous == NULL &&
	    (stream->previous = malloc(BLOCK_BYTES)) == NULL) {
		slot->no_memory = true;
		return;
	}
	len = LZ4_decompress_safe_usingDict(slot->packed, slot->bytes,
	    (int)slot->packed_len, BLOCK_BYTES, stream->previous,
	    (int)stream->previous_len);
	if (len < 0) {
		slot->fault = "it is not valid LZ4";
		return;
	}
	slot->len = stream->previous_len = (size_t)len;
	memcpy(stream->previous, slot->bytes, slot->len);
}

/* With the lock held: unpack the next block, unless none can start. */
static bool
unpack_next(struct blocks *b)
{
	struct slot *slot = &b->slots[b->started % SLOTS];
	struct stream *stream = &b->streams[b->started % b->nstreams];

	if (b->started == b->queued || stream->busy)
		return false;
	b->started++;
	stream->busy = true;
	pthread_mutex_unlock(&b->lock);
	if (stream->failed)
		slot->fault = "it follows a damaged block";
	else if (b->is_zstd)
		unpack_zstd(stream, slot);
	else
		unpack_lz4(stream, slot);
	stream->failed = slot->fault != NULL || slot->no_memory;
	pthread_mutex_lock(&b->lock);
	stream->busy = false;
	slot->ready = true;
	return true;
}

static void *
help(void *blocks)
{
	struct blocks *b = blocks;

	pthread_mutex_lock(&b->lock);
	while (!b->closing) {
		if (unpack_next(b))
			pthread_cond_signal(&b->has_block);
		else
			pthread_cond_wait(&b->has_work, &b->lock);
	}
	pthread_mutex_unlock(&b->lock);
	return NULL;
}

/* 1, 0 at the end of the file, or -1. A size that is none stays unread. */
static int
read_block(struct pt_input *in, struct slot *slot, struct pt_error *e)
{
	const uint8_t *p;

	slot->offset = pt_input_offset(in);
	if (pt_input_fill(in, 4, e) == -1)
		return -1;
	if (pt_input_left(in) == 0)
		return 0;
	if (pt_input_left(in) < 4)
		return pt_fail_at_byte(
		    e, in, slot->offset, "cut short in the size of a block");
	slot->packed_len = pt_load32(in->p);
	if (slot->packed_len == 0 || slot->packed_len > sizeof(slot->packed))
		return pt_fail_at_byte(e, in, slot->offset,
		    "damaged: a block cannot have %zu bytes", slot->packed_len);
	in->p += 4;
	if ((p = pt_input_take(in, slot->packed_len, "a block", e)) == NULL)
		return -1;
	memcpy(slot->packed, p, slot->packed_len);
	slot->len = slot->growth = 0;
	slot->ready = slot->no_memory = false;
	slot->fault = NULL;
	return 1;
}

/* A failure is kept until the blocks before it have been used. */
static void
read_ahead(struct blocks *b)
{
	size_t queued = b->queued;

	/* A wake-up costs nearly as much as a block, so queue several. */
	if (b->at_end || queued - b->used > SLOTS - 4)
		return;
	while (!b->at_end && queued - b->used < SLOTS) {
		const int status = read_block(
		    b->d->in, &b->slots[queued % SLOTS], &b->failure);

		b->at_end = status != 1;
		b->failed = status == -1;
		queued += status == 1;
	}
	pthread_mutex_lock(&b->lock);
	b->queued = queued;
	pthread_cond_signal(&b->has_work);
	pthread_mutex_unlock(&b->lock);
	if (b->used == 0 && !b->at_end && pt_os_processors() > 1)
		b->has_helper = pthread_create(&b->helper, NULL, help, b) == 0;
}

/* Make the next block ready for use: 1, 0 at the end, or -1. */
static int
await_block(struct blocks *b, struct pt_error *e)
{
	const struct slot *slot = &b->slots[b->used % SLOTS];

	read_ahead(b);
	if (b->used == b->queued) {
		if (b->failed)
			*e = b->failure;
		return b->failed ? -1 : 0;
	}
	pthread_mutex_lock(&b->lock);
	while (!slot->ready) {
		if (unpack_next(b))
			pthread_cond_signal(&b->has_work);
		else
			pthread_cond_wait(&b->has_block, &b->lock);
	}
	pthread_mutex_unlock(&b->lock);
	if (slot->no_memory)
		return pt_nomem(e);
	if (slot->fault != NULL)
		return pt_fail_at_byte(e, b->d->in, slot->offset,
		    "damaged: cannot unpack a block: %s", slot->fault);
	if (slot->len == 0 || b->after_short)
		return pt_fail_at_byte(e, b->d->in, slot->offset,
		    "damaged: this block or the one before is too short");
	b->after_short = slot->len < BLOCK_BYTES;
	pt_section_charge(b->d->section, slot->growth);
	return pt_decoder_check(b->d, e) == -1 ? -1 : 1;
}

static ssize_t
read_unpacked(void *blocks, void *p, size_t len, struct pt_error *e)
{
	struct blocks *b = blocks;
	const struct slot *slot = &b->slots[b->used % SLOTS];
	int status;

	if (b->used_bytes == 0 && (status = await_block(b, e)) != 1)
		return status;
	len = PT_MIN(len, slot->len - b->used_bytes);
	memcpy(p, slot->bytes + b->used_bytes, len);
	if ((b->used_bytes += len) == slot->len) {
		b->used_bytes = 0;
		b->used++;
	}
	return (ssize_t)len;
}

static void
close_blocks(void *blocks)
{
	struct blocks *b = blocks;

	pthread_mutex_lock(&b->lock);
	b->closing = true;
	pthread_cond_signal(&b->has_work);
	pthread_mutex_unlock(&b->lock);
	if (b->has_helper)
		pthread_join(b->helper, NULL);
	for (size_t i = 0; i < b->nstreams; i++) {
		ZSTD_freeDStream(b->streams[i].zstd);
		free(b->streams[i].previous);
	}
	free(b->slots);
	free(b);
}

static int
read_header(struct blocks *b, struct pt_error *e)
{
	struct pt_input *in = b->d->in;
	const uint64_t offset = pt_input_offset(in);
	const uint8_t *p =
	    pt_input_take(in, PT_TRACY_MAGIC_BYTES, "the magic number", e);
	const char *magic;

	if (p == NULL)
		return -1;
	if ((magic = pt_tracy_magic(pt_str(p, PT_TRACY_MAGIC_BYTES))) == NULL)
		return pt_fail_at_byte(e, in, offset, "not a Tracy capture");
	b->is_zstd = strcmp(magic, OLD_ZSTD_MAGIC) == 0;
	b->nstreams = 1;
	if (strcmp(magic, MAGIC) != 0)
		return 0;
	if ((p = pt_input_take(in, 2, "the header", e)) == NULL)
		return -1;
	if (p[0] > 1)
		return pt_fail_at_byte(e, in, offset + 4,
		    "compression %d is unknown; pt reads LZ4 (0) and zstd (1)",
		    p[0]);
	if (p[1] == 0)
		return pt_fail_at_byte(
		    e, in, offset + 5, "damaged: the number of streams is 0");
	b->is_zstd = p[0] == 1;
	b->nstreams = p[1];
	return 0;
}

struct pt_input *
pt_tracy_unpack(struct pt_decoder *d, struct pt_error *e)
{
	static const struct pt_input_ops ops = {read_unpacked, close_blocks};
	struct blocks *b = malloc(sizeof(*b));
	struct pt_buf name = {0};
	struct pt_input *unpacked = NULL;

	if (b == NULL) {
		pt_nomem(e);
		return NULL;
	}
	*b = (struct blocks){.d = d,
	    .slots = malloc(SLOTS * sizeof(*b->slots)),
	    .lock = PTHREAD_MUTEX_INITIALIZER,
	    .has_work = PTHREAD_COND_INITIALIZER,
	    .has_block = PTHREAD_COND_INITIALIZER};
	pt_buf_printf(&name, "%s, unpacked", d->in->name);
	if ((b->slots == NULL || name.failed ? pt_nomem(e) :
					       read_header(b, e)) == -1)
		close_blocks(b);
	else
		unpacked = pt_input_new(pt_buf_cstr(&name), &ops, b, e);
	pt_buf_free(&name);
	return unpacked;
}
