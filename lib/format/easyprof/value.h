/* easy_profiler's recorded values as the type and text of a counter. */
#ifndef PT_FORMAT_EASYPROF_VALUE_H
#define PT_FORMAT_EASYPROF_VALUE_H

#include "base/buf.h"

/* What is wrong with the value record of this size, or NULL. */
const char *pt_easyprof_value_fault(const uint8_t *record, size_t size);

/* Append a valid record's value, and return its type: "i32", "f64[]", "text".
 */
struct pt_str pt_easyprof_value_spell(
    const uint8_t *record, struct pt_buf *text);

/*
 * The reverse: append the data to a record that is whole up to it, and fill in
 * its length and type. What does not fit its type becomes text, cut if need
 * be, and the result is then false.
 */
bool pt_easyprof_value_parse(
    struct pt_buf *record, struct pt_str type, struct pt_str text);

#endif
