/* What to tell a user who asks for lines of a capture that has none. */
#ifndef PT_MODEL_LINE_ADVICE_H
#define PT_MODEL_LINE_ADVICE_H

#include "model/section.h"

/* NULL if some frame has a line. Otherwise, how to record lines. */
const char *pt_line_advice(const struct pt_section *);

#endif
