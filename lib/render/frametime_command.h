/* The command that pt-frames suggests for looking inside a frame. */
#ifndef PT_RENDER_FRAMETIME_COMMAND_H
#define PT_RENDER_FRAMETIME_COMMAND_H

#include "analysis/frametime.h"
#include "io/paths.h"

/* What the command needs to know of the one that made the report. */
struct pt_command_line {
	const struct pt_paths *paths;
	const char *from; /* --from, or NULL */
	bool filtered;    /* so the frames are not numbered as in the file */
};

/* Append the command's words, quoted for a shell. */
void pt_frametime_command(struct pt_buf *, const struct pt_frametimes *,
    const struct pt_frametime *, const struct pt_command_line *);

/* Append only the words that name the frame's capture; none for a pipe. */
void pt_frametime_input(struct pt_buf *, const struct pt_frametimes *,
    const struct pt_frametime *, const struct pt_paths *);

#endif
