/* Commands that people can paste into a shell. */
#ifndef PT_BASE_SHELL_H
#define PT_BASE_SHELL_H

#include "base/buf.h"

/* Append a word, in quotes if it needs them, with a space after any other. */
void pt_shell_word(struct pt_buf *line, const char *word);

#endif
