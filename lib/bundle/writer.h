/* Writing a tar or zip whose bytes depend on nothing but what it is given. */
#ifndef PT_BUNDLE_WRITER_H
#define PT_BUNDLE_WRITER_H

#include "io/checksum.h"
#include "io/input.h"
#include "io/output.h"

enum pt_container {
	PT_TAR,
	PT_TAR_GZ,
	PT_TAR_XZ,
	PT_TAR_ZST,
	PT_ZIP,
};

/* In the order of the enum. */
#define PT_CONTAINER_NAMES "tar|tar.gz|tar.xz|tar.zst|zip"

/* The container that a file's name suggests; false if there is none. */
bool pt_container_of_path(const char *path, enum pt_container *);

struct pt_writer;

/* A zip's times are in the process's time zone, so set that to UTC. */
struct pt_writer *pt_writer_open(
    struct pt_output *, enum pt_container, struct pt_error *);
/* Write the end of the archive. The output is the caller's to commit. */
int pt_writer_finish(struct pt_writer *, struct pt_error *);
void pt_writer_close(struct pt_writer *);

/* Begin a file, and then give it exactly that many bytes. */
int pt_writer_begin(struct pt_writer *, const char *path, uint64_t size,
    int64_t mtime, struct pt_error *);
int pt_writer_write(struct pt_writer *, struct pt_str, struct pt_error *);

/*
 * Respell a UTF-8 path as it will be read back. libarchive composes accents in
 * reading, and the manifest has to agree with it.
 */
void pt_writer_respell(struct pt_buf *path);

#endif
