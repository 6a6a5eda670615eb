/* Stack frames of native code, named the same way by every reader. */
#ifndef PT_CODEC_NATIVE_FRAME_H
#define PT_CODEC_NATIVE_FRAME_H

#include "codec/decoder.h"

struct pt_native_frame {
	struct pt_str symbol; /* the linker's name; empty if it is unknown */
	uint32_t module;      /* of the section, or 0 */
	uint64_t address;
	struct pt_str file;
	int64_t line;
	bool inlined; /* into its caller */
};

/*
 * Add the frame. A symbol is demangled, and kept as the attr system_name. A
 * frame without one is named after its module. The section remembers failure.
 */
uint32_t pt_add_native_frame(
    struct pt_decoder *, const struct pt_native_frame *);

/* Append the name of a frame that has none: "[libc.so.6]" or "[unknown]". */
void pt_name_by_module(struct pt_buf *, struct pt_str module_path);

#endif
