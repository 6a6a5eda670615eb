/* easy_profiler's recorded values as the type and text of a counter. */
#ifndef PT_FORMAT_EASYPROF_VALUE_H
#define PT_FORMAT_EASYPROF_VALUE_H

#include "base/buf.h"

/* What is wrong with the value record of this size, or NULL. */
const char *pt_easy_value_fault(const uint8_t *record, size_t size);

/* Append a sound record's type ("i32", "f64[]", "text") and its value. */
void pt_easy_value_spell(
    const uint8_t *record, struct pt_buf *type, struct pt_buf *text);

#endif
