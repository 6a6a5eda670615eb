/*
 * Names for any capture that has addresses without them. A reader needs to do
 * nothing but describe the code, and must not call lib/symbol itself:
 *
 * - Add each such frame with pt_add_native_frame, with an empty symbol, a
 *   module and an address. A caller's address must lie within its call
 *   instruction, so subtract 1 from a return address unless the profiler did.
 * - Give the module its recorded path and, if known, the attr build_id: the ELF
 *   build id in hexadecimal (not a Breakpad id, whose bytes are swapped).
 *   Without one, only --symbols is searched, by the file's name.
 * - Say what the addresses count from, by the module's other attrs:
 *	start, limit, offset	they are as in memory, and `start` is where
 *				the file's byte `offset` was mapped (pprof)
 *	relative=1		they count from where the file's first byte
 *				was loaded (Firefox, samply)
 *	none of these		they are the ELF file's own addresses
 * - If the profiler has looked for the names already, give a relative module
 *   has=functions too. What is left is then named only if the user asks.
 *
 * Each frame that can be named is then replaced by its function and the calls
 * inlined there, with files and lines. One warning lists the modules that could
 * not be, --no-inline is applied, and a bundle keeps the names.
 */
#ifndef PT_SYMBOL_STAGE_H
#define PT_SYMBOL_STAGE_H

#include "codec/decoder.h"

/* As pt_decode, with that naming between the reader and the sink. */
int pt_decode_and_name(const struct pt_format *, struct pt_input *,
    const struct pt_decode_opts *, struct pt_str labels, struct pt_sink *,
    struct pt_error *);

#endif
