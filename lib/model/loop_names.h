/* What the names of spans and threads say about where the main loop is. */
#ifndef PT_MODEL_LOOP_NAMES_H
#define PT_MODEL_LOOP_NAMES_H

#include "model/section.h"

/* From the least like a frame to the most. */
enum pt_name_hint {
	PT_HINT_IDLE, /* Idle, WaitForMain, sleep */
	PT_HINT_NONE,
	PT_HINT_STEP,       /* Update, Physics step */
	PT_HINT_LOOP,       /* PlayerLoop, FEngineLoop::Tick */
	PT_HINT_SOME_FRAME, /* RenderFrame, Choreographer#doFrame */
	PT_HINT_FRAME,      /* Frame, FrameMark, MainFrame */
};

enum pt_name_hint pt_name_hint(struct pt_str name);

/* The name without a frame's own number: "Frame" for "Frame 17". */
struct pt_str pt_name_without_number(struct pt_str name);

/* 1 for what looks like a main thread, -1 for a worker, and otherwise 0. */
int pt_thread_hint(const struct pt_section *, uint32_t thread);

#endif
