#include "io/gzip.h"

#include <libdeflate.h>
#include <limits.h>
#include <stdlib.h>
#define ZLIB_CONST
#include <zlib.h>

#include "base/array.h"
#include "base/bytes.h"

/* The most that is unpacked in one piece, and the most that it comes from. */
#define WHOLE_MAX ((size_t)16 << 20)
#define PACKED_MAX ((size_t)4 << 20)

struct gzip {
	struct pt_input *in;
	z_stream z;
	bool between_members;
};

bool
pt_gzip_starts(struct pt_str head)
{
	return pt_str_starts(head, "\x1f\x8b");
}

/* Move to the next member: 1, or 0 at the end. Zeros may pad the file. */
static int
next_member(struct gzip *g, struct pt_error *e)
{
	struct pt_input *in = g->in;

	for (;; in->p++) {
		if (pt_input_fill(in, 1, e) == -1)
			return -1;
		if (pt_input_left(in) == 0)
			return 0;
		if (*in->p != '\0')
			break;
	}
	inflateReset(&g->z);
	g->between_members = false;
	return 1;
}

static ssize_t
gzip_read(void *context, void *p, size_t len, struct pt_error *e)
{
	struct gzip *g = context;
	struct pt_input *in = g->in;
	int status;

	g->z.next_out = p;
	g->z.avail_out = (uInt)PT_MIN(len, UINT_MAX);
	while (g->z.next_out == p) {
		if (g->between_members && (status = next_member(g, e)) != 1)
			return status;
		if (pt_input_fill(in, 1, e) == -1)
			return -1;
		g->z.next_in = (const Bytef *)in->p;
		g->z.avail_in = (uInt)PT_MIN(pt_input_left(in), UINT_MAX);
		status = inflate(&g->z, Z_NO_FLUSH);
		in->p += g->z.next_in - (const Bytef *)in->p;
		if (status == Z_MEM_ERROR)
			return pt_nomem(e);
		if (status == Z_BUF_ERROR)
			return pt_fail_at_byte(e, in, pt_input_offset(in),
			    "the gzip data is cut short");
		if (status != Z_OK && status != Z_STREAM_END)
			return pt_fail_at_byte(e, in, pt_input_offset(in),
			    "damaged gzip data: %s",
			    g->z.msg != NULL ? g->z.msg : zError(status));
		g->between_members = status == Z_STREAM_END;
	}
	return g->z.next_out - (Bytef *)p;
}

static void
gzip_close(void *context)
{
	struct gzip *g = context;

	inflateEnd(&g->z);
	free(g);
}

/* The bytes of a small, valid file of one member; else NULL. */
static char *
unpack_whole(struct pt_input *in, size_t *size)
{
	struct pt_str packed = pt_input_peek(in, PACKED_MAX);
	struct libdeflate_decompressor *d;
	size_t used = 0;
	char *bytes;

	if (!in->eof || packed.len < 4 || packed.len < pt_input_left(in) ||
	    (*size = pt_load32(packed.p + packed.len - 4)) > WHOLE_MAX)
		return NULL;
	bytes = malloc(*size + PT_INPUT_PAD);
	d = libdeflate_alloc_decompressor();
	if (bytes == NULL || d == NULL ||
	    libdeflate_gzip_decompress_ex(d, packed.p, packed.len, bytes, *size,
		&used, NULL) != LIBDEFLATE_SUCCESS ||
	    used != packed.len) {
		free(bytes);
		bytes = NULL;
	}
	libdeflate_free_decompressor(d);
	return bytes;
}

struct pt_input *
pt_gzip_open(struct pt_input *in, struct pt_error *e)
{
	static const struct pt_input_ops ops = {gzip_read, gzip_close};
	size_t size;
	char *bytes = unpack_whole(in, &size);
	struct gzip *g;

	if (bytes != NULL) {
		in->p = in->end;
		return pt_input_adopt(in->name, bytes, size, e);
	}
	if ((g = calloc(1, sizeof(*g))) == NULL ||
	    inflateInit2(&g->z, 16 + MAX_WBITS) != Z_OK) {
		free(g);
		pt_nomem(e);
		return NULL;
	}
	g->in = in;
	return pt_input_new(in->name, &ops, g, e);
}
