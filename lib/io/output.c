#include "io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/array.h"

#define BUFFER_SIZE ((size_t)256 << 10)

/* As many symbolic links as Linux follows in one path. */
#define LINKS_MAX 40

/* The length of the path up to and with its last slash. */
static int
folder_length(const char *path)
{
	const char *slash = strrchr(path, '/');

	return slash == NULL ? 0 : (int)(slash + 1 - path);
}

/* Not mkstemp, whose mode ignores the umask. Returns -1 with errno set. */
static int
open_beside(struct pt_output *out)
{
	for (unsigned try = 0;; try++) {
		char *temp;
		int fd;

		if (asprintf(&temp, "%.*s.pt-%ld-%u.tmp",
			folder_length(out->target), out->target, (long)getpid(),
			try) == -1)
			return -1;
		fd = open(temp, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
		if (fd != -1) {
			out->temp = temp;
			return fd;
		}
		free(temp);
		if (errno != EEXIST)
			return -1;
	}
}

bool
pt_output_names_descriptor(const char *path)
{
	struct pt_str s;

	if (path == NULL || strcmp(path, "-") == 0)
		return true;
	s = pt_cstr(path);
	return pt_str_starts(s, "/dev/std") || pt_str_starts(s, "/dev/fd/") ||
	    pt_str_starts(s, "/proc/self/fd/");
}

/*
 * Copy what ownership we may: only root can set the owner, but a team shares a
 * group.
 */
static void
inherit(int fd, const struct stat *old)
{
	if (fchown(fd, old->st_uid, old->st_gid) == -1)
		(void)!fchown(fd, (uid_t)-1, old->st_gid);
	fchmod(fd, old->st_mode & 0777);
}

/*
 * The path that a chain of symbolic links ends in, which need not exist. NULL
 * with errno set on failure.
 */
static char *
follow_links(const char *path)
{
	char *at = strdup(path), link[PATH_MAX];

	for (int i = 0; at != NULL && i <= LINKS_MAX; i++) {
		const ssize_t len = readlink(at, link, sizeof(link));
		char *next;

		if (len <= 0)
			return at;
		if (asprintf(&next, "%.*s%.*s",
			link[0] == '/' ? 0 : folder_length(at), at, (int)len,
			link) == -1)
			next = NULL;
		free(at);
		at = next;
	}
	errno = at == NULL ? ENOMEM : ELOOP;
	free(at);
	return NULL;
}

/* Returns -1 with errno set. */
static int
open_target(struct pt_output *out, const char *path)
{
	struct stat st;
	bool exists = stat(path, &st) == 0;
	int fd;

	if (exists &&
	    (!S_ISREG(st.st_mode) || pt_output_names_descriptor(path)))
		return open(path,
		    O_WRONLY | O_CLOEXEC |
			(S_ISREG(st.st_mode) ? O_APPEND : 0));
	/* A rename would get round a file's lack of write permission. */
	if (exists && access(path, W_OK) == -1)
		return -1;
	out->target = follow_links(path);
	if (out->target == NULL || (fd = open_beside(out)) == -1)
		return -1;
	if (exists)
		inherit(fd, &st);
	return fd;
}

static struct pt_output *
output_new(const char *name, struct pt_error *e)
{
	struct pt_output *out = calloc(1, sizeof(*out));

	if (out != NULL) {
		out->fd = -1;
		out->name = strdup(name);
		out->own_buffer = out->buffer = out->p = malloc(BUFFER_SIZE);
	}
	if (out == NULL || out->name == NULL || out->buffer == NULL) {
		pt_output_close(out);
		pt_nomem(e);
		return NULL;
	}
	out->end = out->p + BUFFER_SIZE;
	return out;
}

struct pt_output *
pt_output_open(const char *path, struct pt_error *e)
{
	bool is_stdout = path == NULL || strcmp(path, "-") == 0;
	struct pt_output *out =
	    output_new(is_stdout ? "standard output" : path, e);
	struct stat st;

	if (out == NULL)
		return NULL;
	if ((out->fd = is_stdout ? STDOUT_FILENO : open_target(out, path)) ==
	    -1) {
		pt_fatal(e, "%s: %s", path, strerror(errno));
		pt_output_close(out);
		return NULL;
	}
	out->terminal = isatty(out->fd);
	out->gzip = !is_stdout && strlen(path) > 3 &&
	    strcasecmp(path + strlen(path) - 3, ".gz") == 0;
	out->gives_pages = fstat(out->fd, &st) == 0 && S_ISFIFO(st.st_mode);
	pt_os_widen_pipe(out->fd);
	return out;
}

struct pt_output *
pt_output_temp(struct pt_error *e)
{
	struct pt_output *out = output_new("temporary file in $TMPDIR", e);

	if (out != NULL && (out->fd = pt_temp_open(e)) == -1) {
		pt_output_close(out);
		return NULL;
	}
	return out;
}

struct pt_output *
pt_output_memory(struct pt_buf *memory, struct pt_error *e)
{
	struct pt_output *out = output_new("memory", e);

	if (out != NULL)
		out->memory = memory;
	return out;
}

/* Keep the first failure of a call that returns -1 with errno set. */
static void
keep_failure(struct pt_output *out, int status)
{
	if (status == -1 && out->failure == 0)
		out->failure = errno;
}

/* Compress the buffer's contents and write them. `mode` is zlib's flush. */
static void
write_compressed(struct pt_output *out, int mode)
{
	z_stream *z = out->deflater;
	Bytef packed[16384];

	if (z == NULL &&
	    ((z = out->deflater = calloc(1, sizeof(*z))) == NULL ||
		deflateInit2(z, Z_BEST_SPEED, Z_DEFLATED, 16 + MAX_WBITS,
		    MAX_MEM_LEVEL, Z_DEFAULT_STRATEGY) != Z_OK)) {
		out->failure = ENOMEM;
		return;
	}
	z->next_in = (Bytef *)out->buffer;
	z->avail_in = (uInt)(out->p - out->buffer);
	do {
		z->next_out = packed;
		z->avail_out = sizeof(packed);
		deflate(z, mode);
		keep_failure(out,
		    pt_os_write(
			out->fd, packed, sizeof(packed) - z->avail_out));
	} while (z->avail_out == 0 && out->failure == 0);
}

/* Make the rename durable. */
static void
sync_folder(struct pt_output *out)
{
	char folder[PATH_MAX];
	int fd;

	snprintf(folder, sizeof(folder), "%.*s.", folder_length(out->target),
	    out->target);
	if ((fd = open(folder, O_RDONLY | O_CLOEXEC)) == -1)
		return;
	/* Some file systems cannot sync a folder. */
	if (fsync(fd) == -1 && errno != EINVAL)
		keep_failure(out, -1);
	close(fd);
}

int
pt_output_commit(struct pt_output *out, struct pt_error *e)
{
	pt_output_flush(out);
	if (out->gzip && out->failure == 0)
		write_compressed(out, Z_FINISH);
	if (out->durable && out->temp != NULL)
		keep_failure(out, fsync(out->fd));
	keep_failure(out, close(out->fd));
	out->fd = -1;
	if (out->temp != NULL && out->failure == 0)
		keep_failure(out, rename(out->temp, out->target));
	if (out->temp != NULL && out->failure == 0) {
		/* Emptied, not freed: a signal handler may hold the pointer. */
		out->temp[0] = '\0';
		if (out->durable)
			sync_folder(out);
	}
	return pt_output_check(out, e);
}

void
pt_output_close(struct pt_output *out)
{
	if (out == NULL)
		return;
	if (out->fd > STDERR_FILENO)
		close(out->fd);
	if (out->temp != NULL && out->temp[0] != '\0')
		unlink(out->temp);
	if (out->deflater != NULL)
		deflateEnd(out->deflater);
	free(out->deflater);
	free(out->temp);
	free(out->target);
	free(out->own_buffer);
	pt_os_pages_free(&out->pages);
	free(out->name);
	free(out);
}

int
pt_output_check_ending(const struct pt_output *out, struct pt_error *e)
{
	static const char *const endings[] = {".bz2", ".lz", ".lz4", ".tar",
	    ".tar.gz", ".tgz", ".xz", ".zip", ".zst"};

	for (size_t i = 0; i < PT_COUNT(endings); i++)
		if (pt_str_ends(pt_cstr(out->name), endings[i]))
			return pt_fatal(e,
			    "%s: cannot write %s; end the name in .gz, or pipe the output to a compressor",
			    out->name, endings[i]);
	return 0;
}

int
pt_output_check(const struct pt_output *out, struct pt_error *e)
{
	if (out->failure == ENOMEM)
		return pt_nomem(e);
	if (out->failure != 0)
		return pt_fatal(e, "%s: %s", out->name, strerror(out->failure));
	return 0;
}

/*
 * Write the buffer as it is. Once a pipe has had a full buffer, the next ones
 * are fresh pages that the pipe keeps, which spares the kernel a copy.
 */
static void
write_plain(struct pt_output *out, size_t len)
{
	size_t given = 0;
	char *fresh = NULL;

	if (out->buffer != out->own_buffer) {
		given = pt_os_pages_give(out->fd, out->buffer, len);
		out->gives_pages = given == len;
	}
	keep_failure(
	    out, pt_os_write(out->fd, out->buffer + given, len - given));
	if (out->gives_pages && len >= BUFFER_SIZE / 2)
		fresh = pt_os_pages_take(&out->pages, BUFFER_SIZE);
	out->buffer = fresh != NULL ? fresh : out->own_buffer;
	out->end = out->buffer + BUFFER_SIZE;
}

void
pt_output_flush(struct pt_output *out)
{
	const size_t len = (size_t)(out->p - out->buffer);

	if (out->memory != NULL) {
		pt_buf_add(out->memory, pt_str(out->buffer, len));
		if (out->memory->failed)
			out->failure = ENOMEM;
	} else if (out->failure == 0 && out->gzip) {
		write_compressed(out, Z_NO_FLUSH);
	} else if (out->failure == 0) {
		write_plain(out, len);
	}
	out->p = out->buffer;
}

void
pt_output_write(struct pt_output *out, struct pt_str s)
{
	while (s.len > 0) {
		char *p = pt_output_reserve(out, 1);
		size_t n = PT_MIN(s.len, (size_t)(out->end - p));

		out->p = mempcpy(p, s.p, n);
		s = pt_str_from(s, n);
	}
}

void
pt_output_drain(struct pt_output *out, struct pt_buf *b)
{
	if (b->failed && out->failure == 0)
		out->failure = ENOMEM;
	pt_output_write(out, pt_buf_str(b));
	b->len = 0;
}

void
pt_output_printf(struct pt_output *out, const char *format, ...)
{
	struct pt_buf text = {0};
	va_list args;

	va_start(args, format);
	pt_buf_vprintf(&text, format, args);
	va_end(args);
	pt_output_drain(out, &text);
	pt_buf_free(&text);
}
