/* A copy of a section, for a sink that may change it. */
#ifndef PT_MODEL_SECTION_COPY_H
#define PT_MODEL_SECTION_COPY_H

#include "model/section.h"

/* Every row keeps its id. The copy shares nothing with the original. */
struct pt_section *pt_section_copy(
    const struct pt_section *, struct pt_error *);

#endif
