#include "bundle/store.h"

#include <unistd.h>

#include "bundle/lock.h"
#include "bundle/reader.h"
#include "bundle/scan.h"
#include "io/rewind.h"

/* The mtime of input from a pipe: 1980, the earliest that a zip can hold. */
#define NO_TIME 315532800

struct store {
	const struct pt_store_opts *opts;
	struct pt_scan scan;
	struct pt_bundle_reader old;
	struct pt_writer *writer;
	struct pt_checksummer checksummer;
	struct pt_bundle_lock lock;
	bool exists; /* there was a bundle when the lock was taken */
	struct stat target;
};

static bool
is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

static int
open_old(struct store *s, const struct pt_output *out, struct pt_error *e)
{
	const struct pt_diag *diag = s->opts->source->decode.diag;
	const char *target = s->opts->target;

	if (s->opts->add && out->temp == NULL)
		return pt_fail(e, "%s: can add only to a file", out->name);
	if (!s->opts->add && (out->temp == NULL || access(target, F_OK) == -1))
		return 0;
	if (pt_bundle_lock(&s->lock, out->target, diag, e) == -1)
		return -1;
	s->exists = s->lock.placeholder == NULL;
	fstat(s->lock.fd, &s->target);
	if (!s->opts->add || !s->exists)
		return 0;
	if (pt_bundle_open(&s->old, target, (struct pt_bundle_check_opts){0},
		diag, e) == -1 ||
	    pt_bundle_start(&s->old, e) == -1 ||
	    pt_bundle_need_names(&s->old, e) == -1)
		return -1;
	return pt_scan_old(&s->scan, s->old.manifest, e);
}

static bool
is_target(const struct store *s, const char *path)
{
	struct stat st;

	return s->exists && stat(path, &st) == 0 &&
	    is_same_file(&st, &s->target);
}

static int
take_in(struct store *s, const struct pt_paths *paths, struct pt_error *e)
{
	for (size_t i = 0; i < paths->count; i++) {
		const struct pt_path *path = &paths->at[i];

		if (!is_target(s, path->name)) {
			if (pt_scan_new(&s->scan, path, e) == -1)
				return -1;
		} else if (path->folder == NULL) {
			return pt_fail(
			    e, "%s: a bundle cannot hold itself", path->name);
		}
	}
	if (pt_source_finish(s->opts->source, s->scan.count, e) == -1)
		return -1;
	if (pt_kept_print(&s->scan.kept, &s->scan.manifest.names, e) == -1)
		return -1;
	return pt_manifest_print(&s->scan.manifest, e);
}

static int64_t
time_of(const struct store *s, const struct pt_new_capture *n)
{
	if (s->opts->has_epoch)
		return s->opts->epoch;
	return n->spool != NULL ? NO_TIME : n->stat.st_mtim.tv_sec;
}

static int
store_text(struct store *s, const char *path, const struct pt_buf *text,
    struct pt_error *e)
{
	int64_t newest = INT64_MIN;

	for (size_t i = 0; i < s->scan.nadded; i++)
		newest = PT_MAX(newest, time_of(s, &s->scan.added[i]));
	if (pt_writer_begin(s->writer, path, text->len, newest, e) == -1)
		return -1;
	return pt_writer_write(s->writer, pt_buf_str(text), e);
}

/* 1 if the input holds what the entry says, 0 if it does not, or -1. */
static int
store_file(struct store *s, const struct pt_entry *entry, int64_t mtime,
    struct pt_input *in, struct pt_error *e)
{
	struct pt_str block;
	int status;

	if (pt_checksummer_start(&s->checksummer, e) == -1 ||
	    pt_writer_begin(
		s->writer, entry->path, entry->sum.size, mtime, e) == -1)
		return -1;
	while ((status = pt_input_block(in, &block, e)) == 1) {
		pt_checksummer_add(&s->checksummer, block);
		if (s->checksummer.size > entry->sum.size)
			return 0;
		if (pt_writer_write(s->writer, block, e) == -1)
			return -1;
	}
	if (status == -1)
		return -1;
	return s->checksummer.size == entry->sum.size &&
	    pt_checksum_equal(
		pt_checksummer_result(&s->checksummer), entry->sum);
}

static int
store_old(struct store *s, struct pt_error *e)
{
	struct pt_checked_member m;
	int status;

	while ((status = pt_bundle_next(&s->old, &m, e)) == 1) {
		status = store_file(s, m.entry, m.member.mtime, m.member.in, e);
		if (status == 0)
			pt_problem_fail(e, PT_CHANGED, m.member.in->name);
		if (status != 1)
			return -1;
	}
	return status;
}

/* The checksum would miss a change made between decoding and checksumming. */
static bool
is_untouched(const struct pt_new_capture *n, const struct pt_input *in)
{
	struct stat now;

	return n->spool != NULL ||
	    (fstat(in->fd, &now) == 0 && is_same_file(&now, &n->stat) &&
		now.st_size == n->stat.st_size &&
		now.st_mtim.tv_sec == n->stat.st_mtim.tv_sec &&
		now.st_mtim.tv_nsec == n->stat.st_mtim.tv_nsec);
}

static int
store_new(struct store *s, const struct pt_new_capture *n,
    const struct pt_entry *entry, struct pt_error *e)
{
	struct pt_input *in = n->spool, *file = NULL;
	int status;

	if (in == NULL)
		in = file =
		    pt_input_open(n->path, s->opts->source->decode.diag, e);
	else if (pt_input_rewind(in, e) == -1)
		return -1;
	if (in == NULL)
		return -1;
	status = store_file(s, entry, time_of(s, n), in, e);
	if (status == 0 || (status == 1 && !is_untouched(n, in)))
		status = pt_fail(
		    e, "%s: changed while it was being stored", in->name);
	pt_input_close(file);
	return status;
}

static int
store_all(struct store *s, struct pt_output *out, struct pt_error *e)
{
	const struct pt_scan *t = &s->scan;
	const struct pt_manifest *m = &t->manifest;
	const struct pt_entry *entries = m->at + m->count - t->nadded;

	out->gzip = false;
	if ((s->writer = pt_writer_open(out, s->opts->container, e)) == NULL ||
	    store_text(s, PT_MANIFEST_NAME, &m->text, e) == -1 ||
	    store_text(s, PT_SUMS_NAME, &m->sums, e) == -1 ||
	    (m->names.len > 0 &&
		store_text(s, PT_NAMES_NAME, &m->names, e) == -1) ||
	    (s->opts->add && s->exists && store_old(s, e) == -1))
		return -1;
	for (size_t i = 0; i < t->nadded; i++)
		if (store_new(s, &t->added[i], &entries[i], e) == -1)
			return -1;
	if (pt_writer_finish(s->writer, e) == -1)
		return -1;
	/* A first add may be under way, whose rename must not undo this one. */
	if (s->lock.fd == -1 && out->temp != NULL &&
	    pt_bundle_lock(
		&s->lock, out->target, s->opts->source->decode.diag, e) == -1)
		return -1;
	out->durable = true;
	return pt_output_commit(out, e);
}

int
pt_bundle_store(const struct pt_store_opts *opts, const struct pt_paths *paths,
    struct pt_output *out, struct pt_source_count *count, struct pt_error *e)
{
	struct store s = {.opts = opts,
	    .scan = {.source = opts->source, .count = count},
	    .lock.fd = -1};
	int status = open_old(&s, out, e);

	if (status == 0 && (status = take_in(&s, paths, e)) == 0)
		status = store_all(&s, out, e);
	pt_writer_close(s.writer);
	pt_checksummer_free(&s.checksummer);
	pt_scan_free(&s.scan);
	pt_bundle_close(&s.old);
	pt_bundle_unlock(&s.lock);
	return status;
}
