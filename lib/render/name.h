/* A long name in a narrow column. */
#ifndef PT_RENDER_NAME_H
#define PT_RENDER_NAME_H

#include "base/buf.h"

/*
 * As pt_text_fit, but what is in brackets goes first: "a<…>::sort<…>(…)" says
 * more than the two ends of that name do.
 */
void pt_name_fit(struct pt_buf *, struct pt_str escaped, size_t width);

#endif
