#include "render/frametime_command.h"

#include <inttypes.h>

#include "base/shell.h"
#include "base/text.h"

/* Add the buffer's contents as a word, and empty it. */
static void
add_word(struct pt_buf *line, struct pt_buf *word)
{
	pt_shell_word(line, pt_buf_cstr(word));
	line->failed |= word->failed;
	word->len = 0;
}

/* By its name if that is enough, else by its tid, with any pid. */
static void
add_thread(struct pt_buf *line, const struct pt_thread_table *names,
    uint32_t thread_row, struct pt_buf *word)
{
	const struct pt_thread_info *t = &names->at[thread_row];

	pt_buf_add(line, PT_STR(" --exact -t"));
	if (!t->name_is_shared || t->tid == 0) {
		pt_escape(word, pt_thread_table_name(names, t->name));
	} else {
		if (t->pid != 0)
			pt_buf_printf(
			    word, "%s/", pt_thread_table_name(names, t->pid).p);
		pt_buf_add(word, pt_thread_table_name(names, t->tid));
	}
	add_word(line, word);
}

/* The input is "MEMBER" in parentheses, once for each archive that it is in. */
static void
add_member(struct pt_buf *line, struct pt_str member, struct pt_buf *word)
{
	const char *inner;

	while ((inner = pt_str_find(member, PT_STR(")("))) != NULL)
		member = pt_str_from(member, (size_t)(inner + 1 - member.p));
	pt_shell_word(line, "--member");
	for (size_t i = 1; i + 1 < member.len; i++) {
		if (strchr("*?[\\", member.p[i]) != NULL)
			pt_buf_char(word, '\\');
		pt_buf_char(word, member.p[i]);
	}
	add_word(line, word);
}

/* Standard input has no name to give, so the command then reads it too. */
static void
add_input(struct pt_buf *line, struct pt_str input,
    const struct pt_paths *paths, struct pt_buf *word)
{
	const char *file = "";
	struct pt_str member;

	for (size_t i = 0; i < paths->count; i++) {
		const char *name = paths->at[i].name;
		const size_t len = strlen(name);

		if (len > strlen(file) && pt_str_starts(input, name) &&
		    (input.len == len || input.p[len] == '('))
			file = name;
	}
	if (*file == '\0')
		return;
	if ((member = pt_str_from(input, strlen(file))).len > 0)
		add_member(line, member, word);
	pt_buf_printf(word, "%s%s", *file == '-' ? "./" : "", file);
	add_word(line, word);
}

void
pt_frametime_input(struct pt_buf *line, const struct pt_frametimes *f,
    const struct pt_frametime *frame, const struct pt_paths *paths)
{
	struct pt_buf word = {0};

	add_input(line,
	    pt_thread_table_name(&f->thread_table, f->loops[frame->loop].input),
	    paths, &word);
	pt_buf_free(&word);
}

void
pt_frametime_command(struct pt_buf *line, const struct pt_frametimes *f,
    const struct pt_frametime *frame, const struct pt_command_line *given)
{
	const struct pt_frametime_loop *loop = &f->loops[frame->loop];
	struct pt_buf word = {0};

	if (given->filtered || f->opts.loop.frame != NULL)
		pt_buf_printf(line, "pt-tree --since %s --until %s",
		    pt_exact_time(frame->start).text,
		    pt_exact_time(frame->start + frame->duration).text);
	else
		pt_buf_printf(
		    line, "pt-tree --frame-no %" PRIu64, frame->number);
	/* Show all threads if another one may be to blame. */
	if (loop->kind != PT_LOOP_OF_MARKS &&
	    (frame->nmeanwhile == 0 ||
		f->meanwhile[frame->first_meanwhile].kind != PT_MEANWHILE_WORK))
		add_thread(line, &f->thread_table, loop->thread_row, &word);
	if (given->from != NULL)
		pt_buf_printf(line, " --from %s", given->from);
	pt_frametime_input(line, f, frame, given->paths);
	pt_buf_free(&word);
}
