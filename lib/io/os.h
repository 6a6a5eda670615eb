/* System calls with their loops, and the seam for what only Linux has. */
#ifndef PT_IO_OS_H
#define PT_IO_OS_H

#include <stddef.h>
#include <sys/types.h>

#include "base/error.h"

/*
 * These carry on after signals, short counts and a descriptor that some other
 * process made non-blocking. They return -1 with errno set.
 */
ssize_t pt_os_read(int fd, void *, size_t);
int pt_os_write(int fd, const void *, size_t);
/* Short only at the end of the file. */
ssize_t pt_os_read_at(int fd, void *, size_t, uint64_t offset);

/*
 * If fd is a pipe, enlarge its buffer, so that the two ends switch less often.
 */
void pt_os_widen_pipe(int fd);

/* Memory that is used only once, so that a pipe may keep it. Empty as {0}. */
struct pt_os_pages {
	char *mapping, *next;
	size_t left;
};

/* Room for up to 2 MiB that lasts until the next call, or NULL. */
char *pt_os_pages_take(struct pt_os_pages *, size_t);
void pt_os_pages_free(struct pt_os_pages *);

/*
 * Give such memory to a pipe without copying it. It must never change again:
 * the reader may pass the same pages on. Returns how many bytes were given,
 * which is too few if the system refuses.
 */
size_t pt_os_pages_give(int fd, char *, size_t);

/* Have the heap come in large pages. Call it once, before the first thread. */
void pt_os_widen_heap(void);

/* The same for one block from malloc, if it is large. Call it when it grows. */
void pt_os_widen_block(void *);

/* How many processors this process may use. */
unsigned pt_os_processors(void);

/* A file in $TMPDIR that has no name, so that nothing can leave it behind. */
int pt_temp_open(struct pt_error *);
int pt_temp_write(int fd, const void *, size_t, struct pt_error *);
/* Bytes that were never written are left as they are. */
int pt_temp_read_at(int fd, void *, size_t, uint64_t offset, struct pt_error *);
int pt_temp_seek(int fd, uint64_t offset, struct pt_error *);

/* Whether the process has more private memory than this resident. */
bool pt_os_holds_more_than(size_t bytes);

#endif
