/* Formats that pt recognises but does not read. */
#ifndef PT_SOURCE_UNSUPPORTED_H
#define PT_SOURCE_UNSUPPORTED_H

#include "base/str.h"

/* What the input is and how to convert it, or NULL if it is none of them. */
const char *pt_unsupported(struct pt_str head);

#endif
