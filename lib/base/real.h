/* Reading floating-point numbers, which only counters have. */
#ifndef PT_BASE_REAL_H
#define PT_BASE_REAL_H

#include "base/str.h"

/* The reverse of pt_put_real. It takes the whole text, or returns false. */
bool pt_parse_real(struct pt_str, bool single, double *);

#endif
