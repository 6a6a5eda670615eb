/*
 * The folder that perf record --threads writes. Its file "data" is a perf.data,
 * and each thread has put bare records in a part: "data.0", "data.1" and so on.
 */
#ifndef PT_FORMAT_PERFDATA_FOLDER_H
#define PT_FORMAT_PERFDATA_FOLDER_H

#include "io/input.h"

/* Whether the input is a part, which is read along with its "data". */
bool pt_perfdata_is_part(const struct pt_input *);

/* Open each part beside this "data", and pass it on. Returns how many, or -1.
 */
int pt_perfdata_each_part(const struct pt_input *data,
    int (*use)(void *context, struct pt_input *, struct pt_error *),
    void *context, const struct pt_diag *, struct pt_error *);

#endif
