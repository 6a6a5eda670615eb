/* Adding a track, which holds spans that overlap others of their thread. */
#ifndef PT_CODEC_TRACK_H
#define PT_CODEC_TRACK_H

#include "codec/decoder.h"

/* Always a new track of the thread. The section remembers any failure. */
uint32_t pt_decoder_track(
    struct pt_decoder *, uint32_t thread, uint32_t number, bool async);

#endif
