/*
 * Buffered input: peek at bytes, then consume them. An input is a file, or a
 * layer (decompression, an archive's member) over another input.
 */
#ifndef PT_IO_INPUT_H
#define PT_IO_INPUT_H

#include <inttypes.h>
#include <sys/types.h>

#include "base/error.h"
#include "base/str.h"

/* Bytes past the buffered ones that may be read, for word-wide scanning. */
#define PT_INPUT_PAD 128

struct pt_input_ops {
	/* As read(2): the count, 0 at the end, or -1. */
	ssize_t (*read)(void *context, void *, size_t, struct pt_error *);
	void (*close)(void *context); /* may be NULL */
};

struct pt_input {
	char *name;        /* for messages: "a.prof", "night.tar(a.prof)" */
	char *p, *end;     /* the bytes that are buffered and not consumed */
	bool eof;          /* nothing follows end */
	bool unterminated; /* the last line has been lent, and had no LF */
	uint64_t line;     /* lines taken so far */
	int fd;        /* a regular file that holds exactly this input, or -1 */
	uint64_t size; /* of that file */
	const struct pt_input *outer; /* what it is unpacked from, or NULL */

	char *buffer;
	size_t cap;
	uint64_t end_offset;
	int spool; /* a temporary file with the bytes from spool_offset on */
	uint64_t spool_offset;
	struct pt_error *failure; /* kept until the bytes before it are used */
	const struct pt_input_ops *ops;
	void *context;
};

/* "-" is standard input. Progress goes to the pt_diag, which may be NULL. */
struct pt_input *pt_input_open(
    const char *path, const struct pt_diag *, struct pt_error *);
/* The same of a descriptor, which it owns; -1 fails with errno. */
struct pt_input *pt_input_of_fd(
    int fd, const char *name, const struct pt_diag *, struct pt_error *);
/* A layer. It owns the context, and closes it on failure too. */
struct pt_input *pt_input_new(const char *name, const struct pt_input_ops *,
    void *context, struct pt_error *);
/* Owns the bytes, which are from malloc with room for PT_INPUT_PAD more. */
struct pt_input *pt_input_adopt(
    const char *name, char *bytes, size_t len, struct pt_error *);
void pt_input_close(struct pt_input *);

/*
 * Buffer n bytes, or all that are left. This may move the buffer. On failure
 * the bytes before the fault are buffered, and asking for no more succeeds.
 */
int pt_input_fill(struct pt_input *, size_t n, struct pt_error *);

/* The same, for as many bytes as can be had; a fault shows at a later read. */
struct pt_str pt_input_peek(struct pt_input *, size_t n);

/* Consume UTF-8's byte-order mark, if it is next. */
void pt_input_skip_mark(struct pt_input *);

/* Buffer all that is left, unless it is more than max bytes. */
int pt_input_slurp(struct pt_input *, size_t max, struct pt_error *);

/* Consume n bytes and lend them. Too few is "byte N: cut short: WHAT...". */
const uint8_t *pt_input_take(
    struct pt_input *, size_t n, const char *what, struct pt_error *);

/* Go on from this offset of an input that has an fd. */
int pt_input_skip_to(struct pt_input *, uint64_t offset, struct pt_error *);

/* Consume and lend whatever comes next: 1, 0 at the end, or -1. */
int pt_input_block(struct pt_input *, struct pt_str *, struct pt_error *);

/* The next line, without its LF or CRLF: 1, 0 at the end, or -1. */
int pt_input_line(struct pt_input *, struct pt_str *, struct pt_error *);

/*
 * For readers that split lines themselves: lend one or more whole lines, each
 * ending in LF (one is supplied after the last), and consume nothing. The
 * caller counts them in `line`. 1, 0 at the end, or -1.
 */
int pt_input_lines(struct pt_input *, struct pt_str *, struct pt_error *);

/*
 * Allow pt_input_reread of the bytes from here on. Unless the input is a file,
 * what is read is copied to $TMPDIR. Calling it again releases the earlier
 * bytes.
 */
int pt_input_keep(struct pt_input *, struct pt_error *);
/* Copy out bytes that were read before. Threads may do so at once. */
int pt_input_reread(const struct pt_input *, uint64_t offset, void *, size_t,
    struct pt_error *);

static inline size_t
pt_input_left(const struct pt_input *in)
{
	return (size_t)(in->end - in->p);
}

/* The offset of the next byte to consume. */
static inline uint64_t
pt_input_offset(const struct pt_input *in)
{
	return in->end_offset - pt_input_left(in);
}

/* pt_fail, with "NAME: byte N: " or "NAME: line N: " before the cause. */
#define pt_fail_at_byte(e, in, offset, ...) \
	(pt_fail(e, __VA_ARGS__), \
	    pt_fail_in( \
		e, "%s: byte %" PRIu64, (in)->name, (uint64_t)(offset)))
#define pt_fail_at_line(e, in, ...) \
	(pt_fail(e, __VA_ARGS__), \
	    pt_fail_in(e, "%s: line %" PRIu64, (in)->name, (in)->line))

#endif
