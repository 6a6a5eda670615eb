/* Reading an input more than once. */
#ifndef PT_IO_REWIND_H
#define PT_IO_REWIND_H

#include "io/input.h"

/* Consume the input, and give a copy in $TMPDIR that has the same name. */
struct pt_input *pt_input_copy(struct pt_input *, struct pt_error *);
/*
 * The same, but if the input fails, copy what came before and put the failure
 * in *fault, whose text is otherwise empty.
 */
struct pt_input *pt_input_copy_sound(
    struct pt_input *, struct pt_error *fault, struct pt_error *);

/* As lseek(2), for an input that has an fd; what is buffered is dropped. */
off_t pt_input_seek(struct pt_input *, off_t offset, int whence);
int pt_input_rewind(struct pt_input *, struct pt_error *);

#endif
