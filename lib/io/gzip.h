/*
 * gzip, the one compression that libarchive does not read for us: it checks
 * no CRC, so damage would pass for data, and it is a third of the speed of
 * libdeflate on the small files that pprof profiles are.
 */
#ifndef PT_IO_GZIP_H
#define PT_IO_GZIP_H

#include "io/input.h"

bool pt_gzip_starts(struct pt_str head);

/* The unpacked bytes. The packed input must outlive them. */
struct pt_input *pt_gzip_open(struct pt_input *, struct pt_error *);

#endif
