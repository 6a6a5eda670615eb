#include "io/os.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <malloc.h>
#include <poll.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/uio.h>
#include <unistd.h>

#define HUGE_PAGE ((size_t)2 << 20)
#define WIDE_HEAP (12 * HUGE_PAGE)

/* Most of a sanitized program's memory is the sanitizer's. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SANITIZED 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED 1
#endif
#endif
#ifndef SANITIZED
#define SANITIZED 0
#endif

/* Whether a call that failed is worth making again. */
static bool
should_retry(int fd, short event)
{
	struct pollfd wait = {.fd = fd, .events = event};

	if (errno == EAGAIN)
		return poll(&wait, 1, -1) != -1 || errno == EINTR;
	return errno == EINTR;
}

ssize_t
pt_os_read(int fd, void *p, size_t len)
{
	ssize_t n;

	do
		n = read(fd, p, len);
	while (n == -1 && should_retry(fd, POLLIN));
	return n;
}

int
pt_os_write(int fd, const void *p, size_t len)
{
	for (size_t done = 0; done < len;) {
		ssize_t n = write(fd, (const char *)p + done, len - done);

		if (n >= 0)
			done += (size_t)n;
		else if (!should_retry(fd, POLLOUT))
			return -1;
	}
	return 0;
}

ssize_t
pt_os_read_at(int fd, void *p, size_t len, uint64_t offset)
{
	size_t done = 0;

	while (done < len) {
		ssize_t n = pread(
		    fd, (char *)p + done, len - done, (off_t)(offset + done));

		if (n == 0)
			break;
		if (n > 0)
			done += (size_t)n;
		else if (errno != EINTR)
			return -1;
	}
	return (ssize_t)done;
}

void
pt_os_widen_pipe(int fd)
{
#ifdef F_SETPIPE_SZ
	/* The most that Linux grants by default. A refusal only costs speed. */
	fcntl(fd, F_SETPIPE_SZ, 1 << 20);
#else
	(void)fd;
#endif
}

char *
pt_os_pages_take(struct pt_os_pages *pages, size_t size)
{
	if (pages->left < size) {
		char *p = mmap(NULL, 2 * HUGE_PAGE, PROT_READ | PROT_WRITE,
		    MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

		pt_os_pages_free(pages);
		if (p == MAP_FAILED)
			return NULL;
		*pages = (struct pt_os_pages){
		    p, p + -(uintptr_t)p % HUGE_PAGE, HUGE_PAGE};
#ifdef MADV_HUGEPAGE
		madvise(pages->next, HUGE_PAGE, MADV_HUGEPAGE);
#endif
	}
	pages->next += size;
	pages->left -= size;
	return pages->next - size;
}

void
pt_os_pages_free(struct pt_os_pages *pages)
{
	if (pages->mapping != NULL)
		munmap(pages->mapping, 2 * HUGE_PAGE);
	*pages = (struct pt_os_pages){0};
}

size_t
pt_os_pages_give(int fd, char *p, size_t len)
{
	size_t done = 0;

#ifdef SPLICE_F_GIFT
	while (done < len) {
		const ssize_t n =
		    vmsplice(fd, &(struct iovec){p + done, len - done}, 1, 0);

		if (n > 0)
			done += (size_t)n;
		else if (n == 0 || !should_retry(fd, POLLOUT))
			break;
	}
#else
	(void)fd, (void)p, (void)len;
#endif
	return done;
}

/*
 * Page faults take a quarter of a short run. So allocate a stretch of the heap,
 * advise huge pages for it, and free it for malloc to reuse. Its start stays in
 * small pages, which are all that a small capture needs.
 */
void
pt_os_widen_heap(void)
{
#if defined(M_MMAP_THRESHOLD) && defined(MADV_HUGEPAGE)
	char *p;

	mallopt(M_MMAP_THRESHOLD, WIDE_HEAP + HUGE_PAGE);
	mallopt(M_TRIM_THRESHOLD, 2 * WIDE_HEAP);
	if ((p = malloc(WIDE_HEAP)) != NULL)
		madvise(p + 2 * HUGE_PAGE - (uintptr_t)p % HUGE_PAGE,
		    WIDE_HEAP - 2 * HUGE_PAGE, MADV_HUGEPAGE);
	free(p);
	/* Larger arrays stay apart, where they grow without being copied. */
	mallopt(M_MMAP_THRESHOLD, 2 * HUGE_PAGE);
#endif
}

/* Advice for only a part would split its mapping, which realloc then copies. */
void
pt_os_widen_block(void *p)
{
#if defined(M_MMAP_THRESHOLD) && defined(MADV_HUGEPAGE)
	const size_t before = (uintptr_t)p % (size_t)getpagesize();

	if (malloc_usable_size(p) >= 4 * HUGE_PAGE)
		madvise((char *)p - before, before + malloc_usable_size(p),
		    MADV_HUGEPAGE);
#else
	(void)p;
#endif
}

/* Resident memory that no file backs, or 0 if that cannot be told. */
static size_t
private_bytes(void)
{
	char text[128] = "", *rest = text;
	const int fd = open("/proc/self/statm", O_RDONLY | O_CLOEXEC);
	size_t pages[3]; /* mapped, resident, and of those shared */

	if (fd == -1)
		return 0;
	pt_os_read(fd, text, sizeof(text) - 1);
	close(fd);
	for (size_t i = 0; i < sizeof(pages) / sizeof(*pages); i++)
		pages[i] = strtoull(rest, &rest, 10);
	return (pages[1] - pages[2]) * (size_t)sysconf(_SC_PAGESIZE);
}

bool
pt_os_holds_more_than(size_t bytes)
{
	if (SANITIZED || private_bytes() <= bytes)
		return false;
#ifdef M_TRIM_THRESHOLD
	/* Some of it may be free, as after a capture that was too large. */
	malloc_trim(0);
#endif
	return private_bytes() > bytes;
}

unsigned
pt_os_processors(void)
{
	long online;
#ifdef CPU_COUNT
	cpu_set_t allowed;

	if (sched_getaffinity(0, sizeof(allowed), &allowed) == 0)
		return (unsigned)CPU_COUNT(&allowed);
#endif
	online = sysconf(_SC_NPROCESSORS_ONLN);
	return online > 0 ? (unsigned)online : 1;
}

static const char *
temp_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder != NULL && *folder != '\0' ? folder : "/tmp";
}

static int
temp_fail(int cause, struct pt_error *e)
{
	return pt_fatal(e, "temporary file in %s: %s (set TMPDIR to move it)",
	    temp_folder(), strerror(cause));
}

int
pt_temp_open(struct pt_error *e)
{
	char path[PATH_MAX];
	sigset_t all, before;
	int fd, cause;

	snprintf(path, sizeof(path), "%s/pt.XXXXXX", temp_folder());
	/* No signal may come while the file has a name. */
	sigfillset(&all);
	pthread_sigmask(SIG_BLOCK, &all, &before);
	fd = mkstemp(path);
	cause = errno;
	if (fd != -1)
		unlink(path);
	pthread_sigmask(SIG_SETMASK, &before, NULL);
	return fd == -1 ? temp_fail(cause, e) : fd;
}

int
pt_temp_write(int fd, const void *p, size_t len, struct pt_error *e)
{
	return pt_os_write(fd, p, len) == -1 ? temp_fail(errno, e) : 0;
}

int
pt_temp_read_at(
    int fd, void *p, size_t len, uint64_t offset, struct pt_error *e)
{
	return pt_os_read_at(fd, p, len, offset) == -1 ? temp_fail(errno, e) :
							 0;
}

int
pt_temp_seek(int fd, uint64_t offset, struct pt_error *e)
{
	return lseek(fd, (off_t)offset, SEEK_SET) == -1 ? temp_fail(errno, e) :
							  0;
}
