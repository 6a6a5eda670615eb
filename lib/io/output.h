/*
 * Buffered output. A file is written beside its target and renamed by
 * pt_output_commit. Like a FILE it remembers failure: write freely, and ask
 * pt_output_check now and then.
 */
#ifndef PT_IO_OUTPUT_H
#define PT_IO_OUTPUT_H

#include "base/buf.h"
#include "io/os.h"

/* The most that pt_output_reserve gives. */
#define PT_OUTPUT_RESERVE_MAX ((size_t)64 << 10)

struct pt_output {
	char *p, *end; /* the free part of the buffer */
	char *name;    /* for messages */
	char *temp;    /* the file beside the target until commit, or NULL */
	bool terminal;
	bool durable; /* set it to have commit fsync the file and its folder */
	/* The name ends in .gz. A writer that compresses for itself clears it.
	 */
	bool gzip;

	char *buffer; /* own_buffer or, for a busy pipe, part of the pages */
	char *own_buffer, *target;
	struct pt_os_pages pages;
	bool gives_pages;
	struct pt_buf *memory; /* takes the bytes in place of fd, or is NULL */
	struct z_stream_s *deflater;
	int fd, failure; /* an errno */
};

/* Whether the path is standard output, or a name for an open descriptor. */
bool pt_output_names_descriptor(const char *path);

/* NULL or "-" is standard output. */
struct pt_output *pt_output_open(const char *path, struct pt_error *);
/* A file in $TMPDIR with no name, which can be read through fd. */
struct pt_output *pt_output_temp(struct pt_error *);
/* Each flush appends to the buffer, which is borrowed. There is no commit. */
struct pt_output *pt_output_memory(struct pt_buf *, struct pt_error *);
/* Flush, close and rename. */
int pt_output_commit(struct pt_output *, struct pt_error *);
/* Without a commit, the target stays as it was. */
void pt_output_close(struct pt_output *);

/* Fail if the name promises a compression or archive other than gzip. */
int pt_output_check_ending(const struct pt_output *, struct pt_error *);

int pt_output_check(const struct pt_output *, struct pt_error *);
void pt_output_flush(struct pt_output *);
void pt_output_write(struct pt_output *, struct pt_str);
void pt_output_printf(struct pt_output *, const char *format, ...)
    PT_PRINTF(2, 3);
/* Write the buffer's contents, take on its failure, and empty it. */
void pt_output_drain(struct pt_output *, struct pt_buf *);

/* Room for n bytes. The caller sets p to the end of what it wrote. */
static inline char *
pt_output_reserve(struct pt_output *out, size_t n)
{
	if ((size_t)(out->end - out->p) < n)
		pt_output_flush(out);
	return out->p;
}

#endif
