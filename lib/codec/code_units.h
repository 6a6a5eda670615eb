/* Text from UTF-16 code units, for formats whose strings lie among binary. */
#ifndef PT_CODEC_CODE_UNITS_H
#define PT_CODEC_CODE_UNITS_H

#include "base/buf.h"

/*
 * Append the unit as UTF-8. A low surrogate joins a high one that ends the
 * buffer. A lone surrogate stays as three bytes, which every output escapes.
 */
void pt_add_code_unit(struct pt_buf *, uint16_t unit);

#endif
