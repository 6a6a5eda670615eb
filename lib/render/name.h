/* A long name in a narrow column. */
#ifndef PT_RENDER_NAME_H
#define PT_RENDER_NAME_H

#include "base/buf.h"

/*
 * Like pt_text_fit, but it elides a path's directories first, and then
 * bracketed text: "a<…>::sort<…>(…)" says more than the two ends of that name
 * do.
 */
void pt_name_fit(struct pt_buf *, struct pt_str escaped, size_t width);

#endif
