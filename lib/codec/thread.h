/* Adding a thread, with its attrs spelled the same way by every reader. */
#ifndef PT_CODEC_THREAD_H
#define PT_CODEC_THREAD_H

#include "codec/decoder.h"

/* Each part is raw text, and is left out if its p is NULL. */
struct pt_thread_spec {
	struct pt_str name, tid, pid, process;
};

/* Always a new thread. The section remembers any failure. */
uint32_t pt_decoder_thread(struct pt_decoder *, struct pt_thread_spec);

/* A pid or tid as text in the given room, for a pt_thread_spec. */
static inline struct pt_str
pt_id_text(char room[PT_NUMBER_MAX], uint64_t id)
{
	return pt_str(room, (size_t)(pt_put_uint(room, id) - room));
}

#endif
