/* What the user does: a key, or a click on something that was drawn. */
#ifndef PT_VIEW_EVENT_H
#define PT_VIEW_EVENT_H

#include <stdint.h>

/* A key is a character, or one of these. */
enum {
	PT_PRESS_TAB = '\t',
	PT_PRESS_ENTER = '\n',
	PT_PRESS_ESC = 033,
	PT_PRESS_BACKSPACE = 0177,
	PT_PRESS_UP = 0x110000, /* past the last character */
	PT_PRESS_DOWN,
	PT_PRESS_LEFT,
	PT_PRESS_RIGHT,
	PT_PRESS_SHIFT_LEFT,
	PT_PRESS_SHIFT_RIGHT,
	PT_PRESS_PAGE_UP,
	PT_PRESS_PAGE_DOWN,
	PT_PRESS_HOME,
	PT_PRESS_END,
	PT_PRESS_BACK_TAB,
	PT_MOUSE_CLICK,
	PT_MOUSE_DRAG,
	PT_MOUSE_WHEEL_UP,
	PT_MOUSE_WHEEL_DOWN,
};

#define PT_PRESS_CONTROL(letter) ((letter)&037)

/* What a cell of the screen stands for. */
struct pt_target {
	enum pt_target_kind {
		PT_TARGET_NONE,
		PT_TARGET_KEY, /* a click presses the key that is the index */
		PT_TARGET_ROW, /* of a list, a menu or the timeline */
		PT_TARGET_COLUMN, /* the index is an order of the table */
		PT_TARGET_CALLER,
		PT_TARGET_CALLEE,
		PT_TARGET_NODE,   /* of a flame graph */
		PT_TARGET_FRAMES, /* the strip of frame times */
	} kind;
	uint32_t index;
};

struct pt_view_event {
	int key;
	/* For the mouse. A drag runs from start_x to x. */
	int x, y, start_x;
	struct pt_target target;
};

#endif
