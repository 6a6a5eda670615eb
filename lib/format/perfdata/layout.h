/* Finding the parts of a perf.data, which its first bytes point to. */
#ifndef PT_FORMAT_PERFDATA_LAYOUT_H
#define PT_FORMAT_PERFDATA_LAYOUT_H

#include "format/perfdata/header.h"

/* Read all but the records, and leave the input, a file, at the first one. */
int pt_perfdata_read_layout(struct pt_perfdata_header *, struct pt_error *);

#endif
