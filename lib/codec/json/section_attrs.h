/*
 * The attrs that change how a capture's numbers must be read, such as the mark
 * that it is incomplete. Our JSON writers keep them as members of the document,
 * which viewers ignore.
 */
#ifndef PT_CODEC_JSON_SECTION_ATTRS_H
#define PT_CODEC_JSON_SECTION_ATTRS_H

#include "codec/json/json.h"

/* Append each that the section has, with a comma before it. */
void pt_json_write_section_attrs(struct pt_buf *, const struct pt_section *);

/* If the current item is one of them, set it on the decoder's section. */
void pt_json_read_section_attr(struct pt_json *);

#endif
