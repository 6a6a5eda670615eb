/*
 * Only listed captures are written, and a manifest lists only plain paths under
 * captures/. What is left to guard against is a link that is in the folder
 * already, so each folder on the way is opened without following any.
 */
#include "bundle/extract.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "bundle/reader.h"
#include "io/os.h"

struct extraction {
	const struct pt_extract_opts *opts;
	struct pt_source_count *count;
	struct pt_bundle_reader reader;
	int folder, temp;
};

static int
fail_at(const struct extraction *x, const char *path, struct pt_error *e)
{
	const char *cause = strerror(errno);

	if (errno == EEXIST)
		cause = "already exists; --overwrite replaces it";
	else if (errno == ENOTDIR || errno == ELOOP)
		cause = "a link or a file is where one of its folders belongs";
	return pt_fatal(e, "%s/%s: %s", x->opts->folder, path, cause);
}

/*
 * Open the folder that holds the path, and point *base at the name in it.
 * Returns -1 with errno set.
 */
static int
open_parent(int top, const char *path, bool make, const char **base)
{
	int fd = dup(top);

	for (const char *slash; fd != -1 && (slash = strchr(path, '/')) != NULL;
	     path = slash + 1) {
		/* A name that is cut to fit this is too long all the same. */
		char name[NAME_MAX + 2];
		int inner, cause;

		snprintf(name, sizeof(name), "%.*s", (int)(slash - path), path);
		inner =
		    make && mkdirat(fd, name, 0777) == -1 && errno != EEXIST ?
		    -1 :
		    openat(fd, name, O_RDONLY | O_DIRECTORY | O_NOFOLLOW);
		cause = errno;
		close(fd);
		errno = cause;
		fd = inner;
	}
	*base = path;
	return fd;
}

static int
check_free(const struct extraction *x, const char *path, struct pt_error *e)
{
	const char *base;
	int parent = open_parent(x->folder, path, false, &base), status = 0;
	struct stat st;

	if (parent == -1)
		return errno == ENOENT ? 0 : fail_at(x, path, e);
	if (!x->opts->overwrite &&
	    fstatat(parent, base, &st, AT_SYMLINK_NOFOLLOW) == 0) {
		errno = EEXIST;
		status = fail_at(x, path, e);
	}
	close(parent);
	return status;
}

/*
 * Skip the manifest if only some captures are extracted: it would list missing
 * ones.
 */
static bool
wants_manifest(const struct extraction *x)
{
	return x->opts->source->nmembers == 0;
}

/* Refuse before anything is written, rather than half way. */
static int
check_all_free(const struct extraction *x, struct pt_error *e)
{
	const struct pt_source_opts *source = x->opts->source;
	const struct pt_manifest *m = x->reader.manifest;
	size_t picked = 0;

	for (size_t i = 0; i < m->count; i++) {
		if (!pt_source_picks(source, m->at[i].path))
			continue;
		picked++;
		if (check_free(x, m->at[i].path, e) == -1)
			return -1;
	}
	if (wants_manifest(x) && m->lists_names &&
	    (pt_bundle_need_names(&x->reader, e) == -1 ||
		check_free(x, PT_NAMES_NAME, e) == -1))
		return -1;
	if (wants_manifest(x))
		return check_free(x, PT_MANIFEST_NAME, e) == -1 ?
		    -1 :
		    check_free(x, PT_SUMS_NAME, e);
	if (picked == 0)
		return pt_fail(
		    e, "no capture matches --member '%s'", source->members[0]);
	return 0;
}

static int
open_temp(struct extraction *x, const char *path, struct pt_error *e)
{
	x->temp = open(x->opts->temp, O_WRONLY | O_CREAT | O_EXCL, 0666);
	if (x->temp == -1)
		return pt_fatal(
		    e, "%s/%s: %s", x->opts->folder, path, strerror(errno));
	return 0;
}

static void
drop_temp(struct extraction *x)
{
	if (x->temp == -1)
		return;
	close(x->temp);
	unlink(x->opts->temp);
	x->temp = -1;
}

/* Making an empty file claims the name on any file system. -1 sets errno. */
static int
claim(int parent, const char *base)
{
	int fd = openat(parent, base, O_WRONLY | O_CREAT | O_EXCL, 0666);

	return fd == -1 ? -1 : close(fd);
}

/* Give the temporary file its name. A link of that name is replaced. */
static int
place_temp(struct extraction *x, const char *path, struct pt_error *e)
{
	const char *base;
	int parent = -1, status = close(x->temp);

	x->temp = -1;
	if (status == -1 ||
	    (parent = open_parent(x->folder, path, true, &base)) == -1 ||
	    (!x->opts->overwrite && claim(parent, base) == -1) ||
	    renameat(AT_FDCWD, x->opts->temp, parent, base) == -1) {
		status = fail_at(x, path, e);
		unlink(x->opts->temp);
	}
	if (parent != -1)
		close(parent);
	return status;
}

static int
extract_text(struct extraction *x, const char *path, const struct pt_buf *text,
    struct pt_error *e)
{
	if (open_temp(x, path, e) == -1)
		return -1;
	if (pt_os_write(x->temp, text->p, text->len) == -1)
		return fail_at(x, path, e);
	return place_temp(x, path, e);
}

static int
extract_capture(
    struct extraction *x, const struct pt_checked_member *m, struct pt_error *e)
{
	const struct timespec times[] = {
	    {.tv_nsec = UTIME_OMIT}, {.tv_sec = (time_t)m->member.mtime}};
	const char *path = m->entry->path;
	struct pt_str block;
	int status;

	if (open_temp(x, path, e) == -1)
		return -1;
	while ((status = pt_input_block(m->member.in, &block, e)) == 1)
		if (pt_os_write(x->temp, block.p, block.len) == -1)
			return fail_at(x, path, e);
	if (status == -1 || pt_bundle_check_member(x->reader.checker, e) == -1)
		return -1;
	/* Some file systems keep no times, and the bytes are what matters. */
	futimens(x->temp, times);
	return place_temp(x, path, e);
}

static int
extract_captures(struct extraction *x, struct pt_error *e)
{
	const struct pt_source_opts *source = x->opts->source;
	struct pt_checked_member m;
	int status;

	while ((status = pt_bundle_next(&x->reader, &m, e)) != 0) {
		if (status == 1 && pt_source_picks(source, m.entry->path))
			status = extract_capture(x, &m, e);
		drop_temp(x);
		if (pt_source_tolerate(
			source, x->count, status, "; not extracted", e) == -1)
			return -1;
	}
	return 0;
}

/* As mkdir -p. Links are followed here, since the user named them. */
static int
open_folder(const char *folder, struct pt_error *e)
{
	char path[PATH_MAX];
	int fd;

	for (size_t i = 0; folder[i] != '\0' && i + 1 < sizeof(path); i++) {
		path[i] = folder[i];
		path[i + 1] = '\0';
		if ((folder[i + 1] == '/' || folder[i + 1] == '\0') &&
		    mkdir(path, 0777) == -1 && errno != EEXIST)
			return pt_fatal(e, "%s: %s", path, strerror(errno));
	}
	if ((fd = open(folder, O_RDONLY | O_DIRECTORY)) == -1)
		return pt_fatal(e, "%s: %s", folder, strerror(errno));
	return fd;
}

static int
extract(struct extraction *x, const char *bundle, struct pt_error *e)
{
	const struct pt_manifest *m;

	if (pt_bundle_open(&x->reader, bundle, (struct pt_bundle_check_opts){0},
		x->opts->source->decode.diag, e) == -1 ||
	    pt_bundle_start(&x->reader, e) == -1 ||
	    (x->folder = open_folder(x->opts->folder, e)) == -1 ||
	    check_all_free(x, e) == -1)
		return -1;
	/*
	 * Write these first, so that an unfinished folder fails verification.
	 */
	m = x->reader.manifest;
	if (wants_manifest(x) &&
	    (extract_text(x, PT_MANIFEST_NAME, &m->text, e) == -1 ||
		extract_text(x, PT_SUMS_NAME, &m->sums, e) == -1 ||
		(m->lists_names &&
		    extract_text(x, PT_NAMES_NAME, &m->names, e) == -1)))
		return -1;
	return extract_captures(x, e);
}

int
pt_bundle_extract(const struct pt_extract_opts *opts, const char *bundle,
    struct pt_source_count *count, struct pt_error *e)
{
	struct extraction x = {
	    .opts = opts, .count = count, .folder = -1, .temp = -1};
	int status = extract(&x, bundle, e);

	drop_temp(&x);
	if (x.folder != -1)
		close(x.folder);
	pt_bundle_close(&x.reader);
	return status;
}
