/* The table of what bundles hold. */
#ifndef PT_BUNDLE_LIST_H
#define PT_BUNDLE_LIST_H

#include "render/report.h"
#include "source/source.h"

/* Each path is a bundle, packed or unpacked. No capture is checked. */
int pt_bundle_list(const struct pt_report *, const struct pt_source_opts *,
    const char *const *paths, size_t count, struct pt_source_count *,
    struct pt_error *);

#endif
