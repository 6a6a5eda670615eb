/* Mono's AOT profile: what its reader and its writer share. */
#ifndef PT_FORMAT_AOTPROFILE_AOTPROFILE_H
#define PT_FORMAT_AOTPROFILE_AOTPROFILE_H

#include "codec/decoder.h"

#define PT_AOTPROFILE_MAGIC "AOTPROFILE"
#define PT_AOTPROFILE_VERSION 0x00010000

/* The first byte of every TYPE record, whether class or struct. */
#define PT_AOTPROFILE_CLASS 0x12

/* In place of the id of a list of generic arguments. */
#define PT_AOTPROFILE_NONE UINT32_MAX

enum pt_aotprofile_kind {
	PT_AOTPROFILE_END,
	PT_AOTPROFILE_IMAGE,
	PT_AOTPROFILE_TYPE,
	PT_AOTPROFILE_GINST,
	PT_AOTPROFILE_METHOD,
};

/*
 * A method's frame has all of its record in attrs, so that it can be written
 * whatever a filter or a merge does to the other frames: method, signature,
 * parameters (their count), type (a TYPE) and, if generic, arguments (ARGS).
 *
 *	TYPE = assembly "|" MVID "|" name [ARGS]
 *	ARGS = "{" [TYPE {";" TYPE}] "}"
 *
 * In the three texts, each of the bytes below is written as % and its place
 * among them, from 0.
 */
#define PT_AOTPROFILE_SPECIAL "%|{;}"

int pt_aotprofile_decode(struct pt_decoder *, struct pt_error *);
struct pt_sink *pt_aotprofile_writer_new(
    const struct pt_encode_opts *, struct pt_error *);

#endif
