#include "codec/json/feed.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/limits.h"
#include "io/os.h"

#define SLOTS 4

/* The first pieces are small, since detecting the format seldom needs more. */
#define FIRST_PIECES 16
#define FIRST_PIECE_BYTES ((size_t)8 << 10)
#define PIECE_BYTES ((size_t)64 << 10)

struct pt_json_feed {
	struct pt_input *in;
	struct pt_json_parser *parser;
	size_t
	    max_token; /* it is held in a few buffers, which grow by doubling */
	struct pt_json_batch slots[SLOTS]; /* batch k is in k % SLOTS */
	size_t taken;
	bool drained, failed; /* the input is; `failure` says why it failed */
	struct pt_error failure;

	bool threaded;
	pthread_t thread;
	pthread_mutex_t lock; /* for what follows */
	pthread_cond_t changed;
	size_t filled, parsed;
	bool over;
};

static void *
parse_ahead(void *feed)
{
	struct pt_json_feed *f = feed;

	pthread_mutex_lock(&f->lock);
	while (!f->over) {
		if (f->parsed == f->filled) {
			pthread_cond_wait(&f->changed, &f->lock);
			continue;
		}
		pthread_mutex_unlock(&f->lock);
		pt_json_parse(f->parser, &f->slots[f->parsed % SLOTS]);
		pthread_mutex_lock(&f->lock);
		f->parsed++;
		pthread_cond_signal(&f->changed);
	}
	pthread_mutex_unlock(&f->lock);
	return NULL;
}

/*
 * An unfinished token is scanned from its start with each piece, so the pieces
 * grow with the token to keep the work linear.
 */
static void
fill(struct pt_json_feed *f, size_t unfinished)
{
	struct pt_json_batch *b = &f->slots[f->filled % SLOTS];
	const size_t usual =
	    f->filled < FIRST_PIECES ? FIRST_PIECE_BYTES : PIECE_BYTES;
	const struct pt_str piece =
	    pt_input_peek(f->in, PT_MAX(usual, unfinished / 8));

	b->offset = pt_input_offset(f->in);
	b->bytes.len = 0;
	pt_buf_add(&b->bytes, piece);
	f->in->p += piece.len;
	if (b->bytes.failed)
		f->failed = pt_nomem(&f->failure) == -1;
	else if (piece.len == 0)
		f->failed = pt_input_fill(f->in, 1, &f->failure) == -1;
	f->drained = f->failed || piece.len == 0;
	if (f->failed)
		return;
	pthread_mutex_lock(&f->lock);
	f->filled++;
	pthread_cond_signal(&f->changed);
	pthread_mutex_unlock(&f->lock);
}

/* The next batch, with items or not; NULL after the last. */
static const struct pt_json_batch *
take(struct pt_json_feed *f, size_t unfinished)
{
	struct pt_json_batch *b = &f->slots[f->taken % SLOTS];

	if (f->taken == FIRST_PIECES && !f->threaded && pt_os_processors() > 1)
		f->threaded =
		    pthread_create(&f->thread, NULL, parse_ahead, f) == 0;
	while (!f->drained && f->filled < f->taken + (f->threaded ? SLOTS : 1))
		fill(f, unfinished);
	if (f->taken == f->filled)
		return NULL;
	f->taken++;
	if (!f->threaded) {
		pt_json_parse(f->parser, b);
		f->parsed++;
		return b;
	}
	pthread_mutex_lock(&f->lock);
	while (f->parsed < f->taken)
		pthread_cond_wait(&f->changed, &f->lock);
	pthread_mutex_unlock(&f->lock);
	return b;
}

/* What, if anything, stops the reading after this batch. */
static enum pt_json_fault
fault_after(const struct pt_json_feed *f, const struct pt_json_batch *b,
    struct pt_error *e)
{
	if (b->fault != PT_JSON_OK) {
		*e = b->error;
		pt_fail_in(e, "%s", f->in->name);
		return b->fault;
	}
	if (b->unfinished <= f->max_token)
		return PT_JSON_OK;
	pt_fail_at_byte(e, f->in, b->end - b->unfinished,
	    "a JSON value is too long for the memory limit; raise it with --max-memory");
	return PT_JSON_REFUSED;
}

const struct pt_json_batch *
pt_json_feed_next(
    struct pt_json_feed *f, enum pt_json_fault *fault, struct pt_error *e)
{
	/* Before the first batch this is a slot that is still empty. */
	const struct pt_json_batch *b = &f->slots[(f->taken - 1) % SLOTS];

	do {
		if ((*fault = fault_after(f, b, e)) != PT_JSON_OK)
			return NULL;
	} while ((b = take(f, b->unfinished)) != NULL && b->count == 0);
	if (b == NULL && f->failed) {
		*fault = PT_JSON_REFUSED;
		*e = f->failure;
	}
	return b;
}

struct pt_json_feed *
pt_json_feed_new(struct pt_input *in, size_t max_memory, struct pt_error *e)
{
	struct pt_json_feed *f = malloc(sizeof(*f));

	if (f != NULL) {
		*f = (struct pt_json_feed){.in = in,
		    .parser = pt_json_parser_new(),
		    .max_token = max_memory / PT_JSON_VALUE_SHARE,
		    .lock = PTHREAD_MUTEX_INITIALIZER,
		    .changed = PTHREAD_COND_INITIALIZER};
		if (f->parser != NULL)
			return f;
	}
	free(f);
	pt_nomem(e);
	return NULL;
}

void
pt_json_feed_free(struct pt_json_feed *f)
{
	if (f == NULL)
		return;
	if (f->threaded) {
		pthread_mutex_lock(&f->lock);
		f->over = true;
		pthread_cond_signal(&f->changed);
		pthread_mutex_unlock(&f->lock);
		pthread_join(f->thread, NULL);
	}
	for (size_t i = 0; i < SLOTS; i++)
		pt_json_batch_free(&f->slots[i]);
	pt_json_parser_free(f->parser);
	free(f);
}
