#include "io/source_files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "base/number.h"
#include "io/os.h"

/* A larger file is not taken for source code. */
#define FILE_BYTES_MAX ((off_t)64 << 20)

/* Past this, the files that were read are forgotten. */
#define CACHE_BYTES_MAX ((size_t)64 << 20)

int
pt_source_files_check(const struct pt_source_files *s, struct pt_error *e)
{
	struct stat st;

	for (size_t i = 0; i < s->ndirs; i++) {
		if (stat(s->dirs[i], &st) == -1)
			return pt_fatal(
			    e, "%s: %s", s->dirs[i], strerror(errno));
		if (!S_ISDIR(st.st_mode))
			return pt_fatal(e, "%s: not a folder", s->dirs[i]);
	}
	return 0;
}

/* Append the path with forward slashes. V8 records file: URLs. */
static void
add_local_path(struct pt_buf *to, struct pt_str path)
{
	const bool is_url = pt_str_starts(path, "file://");

	for (size_t i = is_url ? strlen("file://") : 0; i < path.len; i++) {
		uint64_t byte = (uint8_t)path.p[i];

		if (is_url && byte == '%' && i + 2 < path.len &&
		    pt_parse_hex(pt_str(path.p + i + 1, 2), &byte))
			i += 2;
		pt_buf_char(to, (char)(byte == '\\' ? '/' : byte));
	}
}

/* Append "/PART" for each part of the path, with "." and ".." resolved. */
static void
add_plain_parts(struct pt_buf *to, struct pt_str path)
{
	struct pt_str part;

	while (pt_str_split(&path, '/', &part)) {
		if (pt_str_is(part, "..")) {
			while (to->len > 0 && to->p[--to->len] != '/')
				continue;
		} else if (part.len > 0 && !pt_str_is(part, ".")) {
			pt_buf_char(to, '/');
			pt_buf_add(to, part);
		}
	}
}

static bool
is_source_file(const struct stat *st)
{
	return S_ISREG(st->st_mode) && st->st_size <= FILE_BYTES_MAX;
}

/* Whether a path without links lies under one of the folders. */
static bool
is_under_dirs(const struct pt_source_files *s, const char *real)
{
	char dir[PATH_MAX];

	for (size_t i = 0; i < s->ndirs; i++) {
		if (realpath(s->dirs[i], dir) == NULL)
			continue;
		if (strcmp(dir, "/") == 0 ||
		    (pt_str_starts(pt_cstr(real), dir) &&
			real[strlen(dir)] == '/'))
			return true;
	}
	return false;
}

/* A descriptor, or -1. Opening a device can act on it, so stat comes first. */
static int
open_source(const struct pt_source_files *s, const char *path, struct stat *st)
{
	char real[PATH_MAX];
	int fd;

	if (stat(path, st) == -1 || !is_source_file(st) ||
	    realpath(path, real) == NULL ||
	    (s->confined && !is_under_dirs(s, real)))
		return -1;
	fd = open(
	    real, O_RDONLY | O_CLOEXEC | O_NOCTTY | O_NOFOLLOW | O_NONBLOCK);
	if (fd != -1 && (fstat(fd, st) == -1 || !is_source_file(st))) {
		close(fd);
		return -1;
	}
	return fd;
}

/* The text has room for one more byte, so that every line can end in LF. */
static int
index_lines(struct pt_source_file *f, size_t len)
{
	size_t line = 0;

	if (len > 0 && f->text[len - 1] != '\n')
		f->text[len++] = '\n';
	for (size_t i = 0; i < len; i++)
		f->nlines += f->text[i] == '\n';
	if ((f->line_starts = calloc(f->nlines + 1, sizeof(uint32_t))) == NULL)
		return -1;
	if (pt_str_starts(pt_str(f->text, len), "\xef\xbb\xbf"))
		f->line_starts[0] = 3;
	for (size_t i = 0; i < len; i++)
		if (f->text[i] == '\n')
			f->line_starts[++line] = (uint32_t)i + 1;
	return 0;
}

static void
free_file(struct pt_source_file *f)
{
	free(f->path);
	free(f->text);
	free(f->line_starts);
	*f = (struct pt_source_file){0};
}

/* 1 if the file was read, 0 if it cannot be, or -1 if memory runs out. */
static int
try_path(struct pt_source_files *s, const char *path, struct pt_source_file *f)
{
	struct stat st;
	const int fd = open_source(s, path, &st);
	ssize_t len = -1;
	int status = -1;

	if (fd == -1)
		return 0;
	if ((f->path = strdup(path)) != NULL &&
	    (f->text = malloc((size_t)st.st_size + 1)) != NULL) {
		len = pt_os_read_at(fd, f->text, (size_t)st.st_size, 0);
		status = len == -1                   ? 0 :
		    index_lines(f, (size_t)len) == 0 ? 1 :
						       -1;
	}
	close(fd);
	if (status == 1)
		s->bytes += (size_t)len + f->nlines * sizeof(*f->line_starts);
	else
		free_file(f);
	return status;
}

static int
try_tails(
    struct pt_source_files *s, struct pt_str path, struct pt_source_file *f)
{
	struct pt_buf parts = {0}, candidate = {0};
	int status = 0;

	add_plain_parts(&parts, path);
	for (const char *tail = pt_buf_cstr(&parts);
	     status == 0 && tail != NULL && *tail != '\0';
	     tail = strchr(tail + 1, '/')) {
		for (size_t i = 0; status == 0 && i < s->ndirs; i++) {
			candidate.len = 0;
			pt_buf_printf(&candidate, "%s%s", s->dirs[i],
			    tail + pt_str_ends(pt_cstr(s->dirs[i]), "/"));
			status = try_path(s, pt_buf_cstr(&candidate), f);
		}
	}
	if (parts.failed || candidate.failed)
		status = -1;
	pt_buf_free(&parts);
	pt_buf_free(&candidate);
	return status;
}

static int
search(struct pt_source_files *s, struct pt_str path, struct pt_source_file *f)
{
	struct pt_buf local = {0};
	int status = 0;

	add_local_path(&local, path);
	if (local.len < PATH_MAX && strlen(pt_buf_cstr(&local)) == local.len) {
		status = try_tails(s, pt_buf_str(&local), f);
		if (status == 0 && !s->confined)
			status = try_path(s, pt_buf_cstr(&local), f);
	}
	if (local.failed)
		status = -1;
	pt_buf_free(&local);
	return status;
}

const struct pt_source_file *
pt_source_files_find(
    struct pt_source_files *s, struct pt_str path, struct pt_error *e)
{
	uint32_t id = pt_strings_find(&s->paths, path);

	if (id != 0)
		return &s->files[id];
	if (s->bytes > CACHE_BYTES_MAX)
		pt_source_files_free(s);
	if (PT_GROW_ZERO(s->files, s->cap, (size_t)s->paths.count + 2) == -1 ||
	    pt_strings_add(&s->paths, path, &id) == -1 ||
	    (id != 0 && search(s, path, &s->files[id]) == -1)) {
		pt_nomem(e);
		return NULL;
	}
	return &s->files[id];
}

void
pt_source_files_where(
    const struct pt_source_files *s, struct pt_str path, struct pt_buf *to)
{
	for (size_t i = 0; i < s->ndirs; i++)
		pt_buf_printf(to, "%s%s", i == 0 ? "under " : ", ", s->dirs[i]);
	if (!s->confined) {
		pt_buf_printf(to, "%sat ", s->ndirs > 0 ? " or " : "");
		pt_buf_add(to, path);
	} else if (s->ndirs == 0) {
		pt_buf_printf(to, "without --source-dir");
	}
}

void
pt_source_files_free(struct pt_source_files *s)
{
	for (size_t i = 0; i < s->cap; i++)
		free_file(&s->files[i]);
	free(s->files);
	pt_strings_free(&s->paths);
	*s = (struct pt_source_files){
	    .dirs = s->dirs, .ndirs = s->ndirs, .confined = s->confined};
}

struct pt_str
pt_source_line(const struct pt_source_file *f, int64_t number)
{
	struct pt_str line;

	if (number < 1 || (uint64_t)number > f->nlines)
		return pt_str(NULL, 0);
	line = pt_str(f->text + f->line_starts[number - 1],
	    f->line_starts[number] - f->line_starts[number - 1] - 1);
	line.len -= pt_str_ends(line, "\r");
	return line;
}
