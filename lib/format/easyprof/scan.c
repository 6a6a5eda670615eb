/*
 * A thread's bytes are cut into cells of equal size, and a chunk is the records
 * that start in one cell. Only the sizes of all earlier records say where the
 * first of them is. So in a long thread of a file, other processors scan cells
 * ahead from a guess, and their work is used where the guess proves right.
 */
#include "format/easyprof/scan.h"

#include <stdlib.h>

#include "format/easyprof/record.h"
#include "io/workers.h"

#define CELL PT_EASYPROF_CHUNK_BYTES
/* Few records run further than this past the end of their cell. */
#define OVERRUN ((size_t)1 << 10)
/* A guess is an offset at which so many valid records follow each other. */
#define EVIDENCE 4
/* A thread with fewer records is not worth another processor. */
#define LONG_THREAD 50000

/* The most memory for outlines, and the most of a chunk that is worth keeping.
 */
#define OUTLINES_MAX ((size_t)8 << 20)
#define OUTLINE_MAX (CELL / 8)

/* When each record of a chunk begins, and where it and the chunk's end are. */
struct starts {
	uint64_t begins[PT_EASYPROF_CHUNK_RECORDS];
	uint32_t offsets[PT_EASYPROF_CHUNK_RECORDS + 1];
};

/* What a scan of one cell found. */
struct finding {
	struct pt_easyprof_chunk chunk;
	uint32_t records;
	/* Why it stopped early: a fault, or a record of so many bytes is cut.
	 */
	const char *fault;
	size_t wanted;
	char outline[OUTLINE_MAX];
};

struct guess {
	bool found;
	struct finding finding;
	char bytes[CELL + OVERRUN + PT_INPUT_PAD];
};

struct scanner {
	struct pt_easyprof_reader *r;
	struct pt_easyprof_chunks *chunks;
	uint64_t start;        /* of the first cell */
	uint32_t left;         /* records */
	struct guess *guesses; /* by slot */
};

static void
make_outline(const struct pt_easyprof_reader *r, struct finding *f,
    const char *bytes, const struct starts *starts)
{
	uint32_t chosen[PT_EASYPROF_CHUNK_RECORDS], size = 0;
	const size_t count = pt_easyprof_choose_outline(
	    &r->clock, starts->begins, f->records, chosen);

	if (count > OUTLINE_MAX / PT_EASYPROF_PLAIN_BYTES)
		return;
	for (size_t i = 0; i < count; i++) {
		const uint32_t *at = &starts->offsets[chosen[i]];

		if (size + at[1] - at[0] > OUTLINE_MAX)
			return;
		memcpy(f->outline + size, bytes + at[0], at[1] - at[0]);
		size += at[1] - at[0];
	}
	f->chunk.outline_size = size;
}

/*
 * Take records of the commonest kind while they are valid and in order, up to
 * index `stop`. Returns the index of the first that is left.
 */
static inline size_t
scan_plain(const struct pt_easyprof_reader *r, const char *bytes,
    struct starts *starts, size_t i, size_t stop, uint64_t *last_end)
{
	const struct pt_easyprof_site *const sites = r->sites;
	const size_t nsites = r->nsites;
	const uint64_t first = r->origin_ticks, last = r->clock.max_ticks;
	uint64_t latest = *last_end;

	for (uint32_t at = starts->offsets[i]; i < stop; i++) {
		const uint8_t *p = (const uint8_t *)bytes + at + 2;
		const uint64_t begin = pt_load64(p + PT_EASYPROF_BEGIN);
		const uint64_t end = pt_load64(p + PT_EASYPROF_END);

		if (begin < first || end < begin || end < latest ||
		    end > last ||
		    pt_easyprof_plain_frame(sites, nsites, p) == 0)
			break;
		latest = end;
		starts->begins[i] = begin;
		starts->offsets[i + 1] = at += PT_EASYPROF_PLAIN_BYTES;
	}
	*last_end = latest;
	return i;
}

/* Scan up to `most` records that start in the first `room` of the bytes. */
static void
scan_cell(const struct pt_easyprof_reader *r, struct pt_str have, size_t room,
    size_t most, struct finding *f)
{
	const size_t plain_room = PT_MIN(have.len, room);
	struct starts starts;
	uint64_t last_end = 0;
	size_t n = 0, at = 0;
	bool orderly = true;

	f->fault = NULL;
	f->wanted = 0;
	for (starts.offsets[0] = 0; n < most && at < room;) {
		const size_t fit = (plain_room - at) / PT_EASYPROF_PLAIN_BYTES;
		const uint8_t *p;
		uint64_t begin, end;
		size_t size;

		n = scan_plain(
		    r, have.p, &starts, n, PT_MIN(n + fit, most), &last_end);
		at = starts.offsets[n];
		if (n == most || at == room)
			break;
		/* The padding makes it safe to read the size first. */
		p = (const uint8_t *)have.p + at + 2;
		size = pt_load16(p - 2);
		if (at + 2 + size > have.len) {
			f->wanted = 2 + size;
			break;
		}
		if ((f->fault = pt_easyprof_find_fault(r, p, size)) != NULL)
			break;
		begin = pt_load64(p + PT_EASYPROF_BEGIN);
		end = pt_load64(p + PT_EASYPROF_END);
		orderly &=
		    r->origin_ticks <= begin && begin <= end && last_end <= end;
		last_end = end;
		at += 2 + size;
		starts.begins[n] = pt_easyprof_begin_of(r->sites, p);
		starts.offsets[++n] = (uint32_t)at;
	}
	f->records = (uint32_t)n;
	f->chunk = (struct pt_easyprof_chunk){
	    .size = (uint32_t)at, .orderly = orderly};
	if (orderly)
		make_outline(r, f, have.p, &starts);
}

/* List the chunk that is next in the input, and consume it. */
static int
add_chunk(struct scanner *s, const struct finding *f)
{
	struct pt_easyprof_reader *r = s->r;
	struct pt_easyprof_chunks *all = s->chunks;
	struct pt_easyprof_chunk chunk = f->chunk;

	if (PT_DECODER_GROW(r->d, all->at, all->cap, all->count + 1, r->e) ==
	    -1)
		return -1;
	chunk.offset = pt_input_offset(r->d->in);
	chunk.outline_at = (uint32_t)r->outlines.len;
	if (r->outlines.len + OUTLINE_MAX < OUTLINES_MAX)
		pt_buf_add(
		    &r->outlines, pt_str(f->outline, chunk.outline_size));
	chunk.outline_size = (uint32_t)r->outlines.len - chunk.outline_at;
	all->at[all->count++] = chunk;
	r->records += f->records;
	s->left -= f->records;
	return pt_input_skip_to(r->d->in, chunk.offset + chunk.size, r->e);
}

static int
scan_next_chunk(struct scanner *s)
{
	struct pt_input *in = s->r->d->in;
	const size_t room = CELL - (pt_input_offset(in) - s->start) % CELL;
	struct finding f;

	scan_cell(s->r, pt_input_peek(in, room + OVERRUN), room, s->left, &f);
	if (f.wanted > 0)
		scan_cell(s->r, pt_input_peek(in, PT_EASYPROF_CHUNK_ROOM), room,
		    s->left, &f);
	if (add_chunk(s, &f) == -1)
		return -1;
	if (f.fault != NULL)
		return pt_fail_at_byte(
		    s->r->e, in, pt_input_offset(in), "%s", f.fault);
	if (f.wanted > 0)
		return pt_input_take(in, f.wanted, "a block", s->r->e), -1;
	return 0;
}

/* Whether records seem to start at this offset of a cell. */
static bool
looks_like_records(
    const struct pt_easyprof_reader *r, const char *cell, size_t at)
{
	for (int i = 0; i < EVIDENCE; i++) {
		const size_t size = pt_load16(cell + at);

		if (at + 2 + size > CELL ||
		    pt_easyprof_find_fault(
			r, (const uint8_t *)cell + at + 2, size) != NULL)
			return false;
		at += 2 + size;
	}
	return true;
}

/* Whatever goes wrong here is left for scan_next_chunk to meet. */
static int
guess_chunk(void *scanner, size_t cell, struct pt_error *e)
{
	const struct scanner *s = scanner;
	struct guess *g = &s->guesses[cell % PT_WORKERS_SLOTS];
	const uint64_t offset = s->start + cell * CELL;
	size_t at = 0;

	g->found = false;
	if (pt_input_reread(s->r->d->in, offset, g->bytes, CELL + OVERRUN, e) ==
	    -1)
		return 0;
	while (!looks_like_records(s->r, g->bytes, at))
		if (++at == OVERRUN)
			return 0;
	scan_cell(s->r, pt_str(g->bytes + at, CELL + OVERRUN - at), CELL - at,
	    SIZE_MAX, &g->finding);
	g->finding.chunk.offset = offset + at;
	g->found = g->finding.fault == NULL && g->finding.wanted == 0;
	return 0;
}

/* Returns 1 at the end of the thread. */
static int
use_guess(void *scanner, size_t cell, struct pt_error *e)
{
	struct scanner *s = scanner;
	const struct guess *g = &s->guesses[cell % PT_WORKERS_SLOTS];
	const uint64_t offset = pt_input_offset(s->r->d->in);
	int status = 0;

	(void)e;
	if (g->found && g->finding.chunk.offset == offset &&
	    g->finding.records <= s->left)
		status = add_chunk(s, &g->finding);
	else if (offset < s->start + (cell + 1) * CELL)
		status = scan_next_chunk(s);
	return status == -1 ? -1 : s->left == 0;
}

/* Scan until the thread ends, or the file nearly does. */
static int
scan_ahead(struct scanner *s)
{
	const struct pt_input *in = s->r->d->in;
	struct pt_workers cells = {0, guess_chunk, use_guess, s};
	int status;

	if (in->fd == -1 || s->left < LONG_THREAD ||
	    in->size < s->start + OVERRUN)
		return 0;
	cells.jobs = (in->size - s->start - OVERRUN) / CELL;
	if ((s->guesses = calloc(PT_WORKERS_SLOTS, sizeof(*s->guesses))) ==
	    NULL)
		return pt_nomem(s->r->e);
	status = pt_workers_run(&cells, s->r->e);
	free(s->guesses);
	return status;
}

int
pt_easyprof_scan(struct pt_easyprof_reader *r, uint32_t count,
    struct pt_easyprof_chunks *chunks)
{
	struct scanner s = {r, chunks, pt_input_offset(r->d->in), count, NULL};

	r->outlines.len = 0;
	if (scan_ahead(&s) == -1)
		return -1;
	while (s.left > 0)
		if (scan_next_chunk(&s) == -1)
			return -1;
	return 0;
}
