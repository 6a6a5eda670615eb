/*
 * py-spy --subprocesses names a frame after each process and its command line,
 * as in: process 123:"python app.py --password x". The arguments are private.
 */
#ifndef PT_CODEC_PROCESS_NAME_H
#define PT_CODEC_PROCESS_NAME_H

#include "model/section.h"

/* The length of the part up to the command line, or 0 for any other name. */
size_t pt_process_prefix(struct pt_str name);

/* As pt_add_string, but a command line keeps only its program and script. */
uint32_t pt_add_public_name(struct pt_section *, struct pt_str name);

#endif
