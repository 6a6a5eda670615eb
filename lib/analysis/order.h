/* Putting things in order. */
#ifndef PT_ANALYSIS_ORDER_H
#define PT_ANALYSIS_ORDER_H

#include <stddef.h>
#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

/* The ids from 1 to count, sorted, or NULL. The caller frees them. */
uint32_t *pt_sorted_ids(size_t count,
    int (*compare)(const void *context, uint32_t, uint32_t),
    const void *context, struct pt_error *);

#endif
