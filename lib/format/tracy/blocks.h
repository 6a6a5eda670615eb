/*
 * Tracy's container: a header, then blocks that each unpack to 64 KiB. The
 * blocks are dealt in turn to several LZ4 or zstd streams.
 */
#ifndef PT_FORMAT_TRACY_BLOCKS_H
#define PT_FORMAT_TRACY_BLOCKS_H

#include "codec/decoder.h"

#define PT_TRACY_MAGIC_BYTES 4

/* The magic number that the bytes start with, or NULL. */
const char *pt_tracy_magic(struct pt_str head);

/*
 * The unpacked data of the decoder's input. A long capture is unpacked on a
 * second thread. A capture that follows this one is left unread.
 */
struct pt_input *pt_tracy_unpack(struct pt_decoder *, struct pt_error *);

#endif
