#include "view/terminal.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <termios.h>
#include <unistd.h>

#define NCURSES_WIDECHAR 1
#include <curses.h>
#include <term.h>

/* term.h defines this and many other plain words as macros. */
#undef columns

#include "base/array.h"

/* How long Esc waits to see whether it is the start of another key. */
#define ESCAPE_MS 25

/* No capability turns off the reports of the mouse that ncurses turns on. */
#define MOUSE_OFF "\033[?1006;1000l"

struct pt_terminal {
	FILE *in, *out;
	int in_fd, out_fd;
	SCREEN *screen;
	bool color;
	int pressed_x; /* where the mouse's button went down, or -1 */

	/* What pt_terminal_restore needs. */
	volatile sig_atomic_t taken;
	struct termios modes;
	struct pt_buf leave;
};

static int
find_streams(struct pt_terminal *t, struct pt_error *e)
{
	t->out = isatty(STDOUT_FILENO) ? stdout : stderr;
	t->out_fd = fileno(t->out);
	if (!isatty(t->out_fd))
		return pt_fatal(e, "the output is not a terminal");
	t->in = isatty(STDIN_FILENO) ? stdin : fopen("/dev/tty", "re");
	if (t->in == NULL)
		return pt_fatal(e, "there is no terminal to read keys from");
	t->in_fd = fileno(t->in);
	return 0;
}

static int
check_type(const struct pt_terminal *t, struct pt_error *e)
{
	const char *type = getenv("TERM");
	int status;
	bool usable;

	if (setupterm(NULL, t->out_fd, &status) == ERR)
		return pt_fatal(e, "the terminal type '%s' is unknown",
		    type == NULL ? "" : type);
	usable = cursor_address != NULL;
	del_curterm(cur_term);
	if (!usable)
		return pt_fatal(
		    e, "the terminal type '%s' cannot move the cursor", type);
	return 0;
}

struct pt_terminal *
pt_terminal_open(bool color, struct pt_error *e)
{
	struct pt_terminal *t = calloc(1, sizeof(*t));

	if (t == NULL) {
		pt_nomem(e);
		return NULL;
	}
	t->color = color;
	t->pressed_x = -1;
	if (find_streams(t, e) == -1 || check_type(t, e) == -1) {
		pt_terminal_close(t);
		return NULL;
	}
	return t;
}

void
pt_terminal_close(struct pt_terminal *t)
{
	if (t == NULL)
		return;
	if (t->screen != NULL)
		delscreen(t->screen);
	if (t->in != NULL && t->in != stdin)
		fclose(t->in);
	pt_buf_free(&t->leave);
	free(t);
}

/* Append a capability without its delays, which are spelled "$<5>". */
static void
add_capability(struct pt_buf *to, const char *text)
{
	while (text != NULL && *text != '\0') {
		if (strncmp(text, "$<", 2) == 0 && strchr(text, '>') != NULL)
			text = strchr(text, '>') + 1;
		else
			pt_buf_char(to, *text++);
	}
}

int
pt_terminal_start(struct pt_terminal *t, struct pt_error *e)
{
	if (tcgetattr(t->out_fd, &t->modes) == -1)
		return pt_fatal(e, "the terminal: %s", strerror(errno));
	/* If these are set, ncurses keeps to them and does not follow a resize.
	 */
	unsetenv("LINES");
	unsetenv("COLUMNS");
	if ((t->screen = newterm(NULL, t->out, t->in)) == NULL)
		return pt_fatal(e, "cannot start the terminal");
	add_capability(&t->leave, key_mouse != NULL ? MOUSE_OFF : NULL);
	add_capability(&t->leave, exit_attribute_mode);
	add_capability(&t->leave, cursor_normal);
	add_capability(&t->leave, keypad_local);
	add_capability(&t->leave, exit_ca_mode);
	t->taken = true;
	t->color = t->color && has_colors() && start_color() == OK &&
	    use_default_colors() == OK;
	cbreak();
	noecho();
	keypad(stdscr, TRUE);
	curs_set(0);
	if (getenv("ESCDELAY") == NULL)
		set_escdelay(ESCAPE_MS);
	mouseinterval(0);
	mousemask(BUTTON1_PRESSED | BUTTON1_RELEASED | BUTTON3_RELEASED |
		BUTTON4_PRESSED | BUTTON5_PRESSED,
	    NULL);
	return t->leave.failed ? pt_nomem(e) : 0;
}

void
pt_terminal_stop(struct pt_terminal *t)
{
	endwin();
	t->taken = false;
}

void
pt_terminal_restore(struct pt_terminal *t)
{
	const pid_t foreground = tcgetpgrp(t->out_fd);

	/* If we were suspended, ncurses has already given the screen back. */
	if (!t->taken || (foreground != -1 && foreground != getpgrp()))
		return;
	t->taken = false;
	tcsetattr(t->out_fd, TCSAFLUSH, &t->modes);
	if (write(t->out_fd, t->leave.p, t->leave.len) == -1)
		return; /* nothing more can be done */
}

void
pt_terminal_size(const struct pt_terminal *t, int *rows, int *columns)
{
	(void)t;
	getmaxyx(stdscr, *rows, *columns);
}

bool
pt_terminal_has_color(const struct pt_terminal *t)
{
	return t->color;
}

/* The nearest level of the colour cube: 0, 95, 135, 175, 215 or 255. */
static int
cube_level(int value)
{
	return value < 48 ? 0 : value < 115 ? 1 : (value - 35) / 40;
}

/* The number of a colour on this terminal, or -1 for its default. */
static int
color_number(uint32_t color)
{
	const int red = (uint8_t)(color >> 16), green = (uint8_t)(color >> 8),
		  blue = (uint8_t)color;
	const int most = PT_MAX(red, PT_MAX(green, blue)),
		  least = PT_MIN(red, PT_MIN(green, blue));
	const int middle = (most + least) / 2;
	const bool grey = most - least < 12;

	if (color < PT_RGB(0))
		return color == PT_INK_DEFAULT ? -1 : (int)color;
	if (COLORS > 0xffffff)
		return (int)(color & 0xffffff);
	if (COLORS >= 256 && grey)
		return middle > 246 ? 231 : 232 + PT_MIN(23, (middle - 3) / 10);
	if (COLORS >= 256)
		return 16 + 36 * cube_level(red) + 6 * cube_level(green) +
		    cube_level(blue);
	if (grey)
		return middle < 128 ? COLOR_BLACK : COLOR_WHITE;
	return (red > middle) | (green > middle) << 1 | (blue > middle) << 2;
}

static void
set_look(const struct pt_terminal *t, struct pt_look look)
{
	const int ink = color_number(look.ink),
		  paper = color_number(look.paper);
	/* With few colours, a dark background could not be seen. */
	const bool color = t->color && paper != COLOR_BLACK;
	const unsigned wanted =
	    look.attributes | (color ? 0u : look.without_color);
	int pair = color && (ink != -1 || paper != -1) ?
	    PT_MAX(alloc_pair(ink, paper), 0) :
	    0;

	attr_set((wanted & PT_LOOK_BOLD ? A_BOLD : 0) |
		(wanted & PT_LOOK_DIM ? A_DIM : 0) |
		(wanted & PT_LOOK_REVERSE ? A_REVERSE : 0) |
		(wanted & PT_LOOK_UNDERLINE ? A_UNDERLINE : 0),
	    0, &pair);
}

void
pt_terminal_show(struct pt_terminal *t, const struct pt_canvas *c)
{
	erase();
	for (int y = 0; y < c->rows; y++) {
		for (int x = 0; x < c->columns; x++) {
			const struct pt_canvas_cell *cell =
			    pt_canvas_at(c, y, x);
			wchar_t text[PT_COUNT(cell->text) + 1] = {0};

			if (cell->text[0] == 0)
				continue;
			for (size_t i = 0; i < PT_COUNT(cell->text); i++)
				text[i] = (wchar_t)cell->text[i];
			set_look(t, cell->look);
			mvaddwstr(y, x, text);
		}
	}
	refresh();
}

/*
 * A press is a click at once, and a release far from it is a drag as well. If
 * the two arrive together, ncurses reports only the release.
 */
static void
read_mouse(struct pt_terminal *t, struct pt_view_event *event)
{
	MEVENT mouse;

	if (getmouse(&mouse) != OK)
		return;
	event->x = mouse.x;
	event->y = mouse.y;
	event->start_x = t->pressed_x;
	if ((mouse.bstate & BUTTON1_PRESSED) ||
	    ((mouse.bstate & BUTTON1_RELEASED) && t->pressed_x == -1))
		event->key = PT_MOUSE_CLICK;
	else if (mouse.bstate & BUTTON3_RELEASED)
		event->key = PT_PRESS_ESC;
	else if (mouse.bstate & BUTTON4_PRESSED)
		event->key = PT_MOUSE_WHEEL_UP;
	else if (mouse.bstate & BUTTON5_PRESSED)
		event->key = PT_MOUSE_WHEEL_DOWN;
	else if ((mouse.bstate & BUTTON1_RELEASED) &&
	    abs(mouse.x - t->pressed_x) > 1)
		event->key = PT_MOUSE_DRAG;
	t->pressed_x = mouse.bstate & BUTTON1_PRESSED ? mouse.x : -1;
}

static int
function_key(wint_t code)
{
	static const struct {
		wint_t code;
		int key;
	} keys[] = {{KEY_UP, PT_PRESS_UP}, {KEY_DOWN, PT_PRESS_DOWN},
	    {KEY_LEFT, PT_PRESS_LEFT}, {KEY_RIGHT, PT_PRESS_RIGHT},
	    {KEY_SLEFT, PT_PRESS_SHIFT_LEFT},
	    {KEY_SRIGHT, PT_PRESS_SHIFT_RIGHT}, {KEY_PPAGE, PT_PRESS_PAGE_UP},
	    {KEY_NPAGE, PT_PRESS_PAGE_DOWN}, {KEY_HOME, PT_PRESS_HOME},
	    {KEY_END, PT_PRESS_END}, {KEY_BTAB, PT_PRESS_BACK_TAB},
	    {KEY_ENTER, PT_PRESS_ENTER}, {KEY_BACKSPACE, PT_PRESS_BACKSPACE},
	    {KEY_F(1), '?'}};

	for (size_t i = 0; i < PT_COUNT(keys); i++)
		if (keys[i].code == code)
			return keys[i].key;
	return 0;
}

static bool
has_hung_up(const struct pt_terminal *t)
{
	struct pollfd input = {.fd = t->in_fd};

	return poll(&input, 1, 0) == 1;
}

int
pt_terminal_read(struct pt_terminal *t, int wait_ms,
    struct pt_view_event *event, struct pt_error *e)
{
	wint_t code = 0;
	int kind;

	*event = (struct pt_view_event){0};
	timeout(wait_ms);
	errno = 0;
	kind = get_wch(&code);
	if (kind == ERR && (errno == EIO || has_hung_up(t)))
		return pt_fatal(e, "the terminal is gone");
	if (kind == ERR)
		return 0;
	if (kind == KEY_CODE_YES && code == KEY_MOUSE)
		read_mouse(t, event);
	else if (kind == KEY_CODE_YES)
		event->key = function_key(code);
	else if (code == PT_PRESS_CONTROL('L'))
		clearok(curscr, TRUE);
	else
		event->key = code == '\b' ? PT_PRESS_BACKSPACE : (int)code;
	return 1;
}
