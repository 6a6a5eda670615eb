/*
 * drop_frames and keep_frames: the functions that a profile asks to have
 * removed.
 */
#ifndef PT_FORMAT_PPROF_DROP_H
#define PT_FORMAT_PPROF_DROP_H

#include "codec/decoder.h"

struct pt_pprof_drop;

/*
 * NULL if memory runs out. A pattern that cannot be used draws a warning and
 * marks nothing from then on; pprof ignores it too.
 */
struct pt_pprof_drop *pt_pprof_drop_new(
    const struct pt_decoder *, struct pt_str drop, struct pt_str keep);
void pt_pprof_drop_free(struct pt_pprof_drop *);

/*
 * Whether the name, a string of the section, matches drop and not keep. pprof
 * first shortens a name that is the symbol itself, which is_symbol says.
 */
bool pt_pprof_drop_marks(struct pt_pprof_drop *, uint32_t name, bool is_symbol);

#endif
