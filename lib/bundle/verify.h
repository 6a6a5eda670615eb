/* Checking bundles against their checksums. */
#ifndef PT_BUNDLE_VERIFY_H
#define PT_BUNDLE_VERIFY_H

#include "render/report.h"
#include "source/source.h"

/*
 * Write a row for each member that is changed, missing or unlisted. Each path
 * is a bundle, packed or unpacked. Returns 1 if all is well, 0 if not, or -1.
 */
int pt_bundle_verify(const struct pt_report *, const struct pt_source_opts *,
    const char *const *paths, size_t count, struct pt_source_count *,
    struct pt_error *);

#endif
