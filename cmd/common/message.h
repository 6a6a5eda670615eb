/* Standard error: messages, and progress if it is a terminal. */
#ifndef CMD_COMMON_MESSAGE_H
#define CMD_COMMON_MESSAGE_H

#include "base/error.h"

/* Start the clock, and return where the library is to send its warnings. */
const struct pt_diag *message_start(const char *tool);

/* "TOOL: TEXT", with any bytes in the text made safe. From any thread. */
void message(const char *format, ...) PT_PRINTF(1, 2);

/* Show progress from the start, and not only after a second. */
void message_hasten_progress(void);

/* Take the progress line off the terminal: for now, or for good. */
void message_erase_progress(void);
void message_end_progress(void);

#endif
