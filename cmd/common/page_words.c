#include "page_words.h"

#include "base/shell.h"

/* Whether the flag's name is in a list that has a space around each name. */
static bool
is_among(const struct flag *flag, const char *names)
{
	char word[64];

	snprintf(word, sizeof(word), " %s ", flag->name);
	return strstr(names, word) != NULL;
}

static bool
is_in_table(const struct flag *flag, const struct flag *table)
{
	while (table->name != NULL && table != flag)
		table++;
	return table == flag;
}

static void
spell(struct pt_buf *line, const struct flag_use *use)
{
	pt_buf_repeat(line, ' ', line->len > 0);
	if (use->flag->letter != 0)
		pt_buf_printf(line, "-%c", use->flag->letter);
	else
		pt_buf_printf(line, "--%s", use->flag->name);
	if (use->argument != NULL)
		pt_shell_word(line, use->argument);
}

static void
spell_own(
    struct pt_page_words *w, const struct run *run, const struct flag_use *use)
{
	if (is_among(use->flag, " frame budget "))
		spell(&w->loop, use);
	if (is_among(use->flag, " frame ") &&
	    run->filter_opts.frame_no != PT_NO_FRAME)
		spell(&w->filter_frame, use);
	if (is_among(use->flag, " source-dir "))
		spell(&w->sources, use);
	else if (is_among(use->flag, " over "))
		spell(&w->points, use);
	else if (!is_among(use->flag, " budget fail-above title "))
		spell(&w->comparing, use);
}

static void
spell_shared(struct pt_page_words *w, const struct flag_use *use)
{
	if (is_among(use->flag, " output "))
		return;
	spell(&w->options, use);
	if (!is_among(use->flag, " since until frame-no member "))
		spell(&w->options_of_any_window, use);
}

/* A file whose name starts with a dash must not read as a flag. */
static void
spell_operand(struct pt_buf *line, const char *operand)
{
	struct pt_buf word = {0};

	pt_buf_printf(&word, "%s%s",
	    operand[0] == '-' && operand[1] != '\0' ? "./" : "", operand);
	pt_shell_word(line, pt_buf_cstr(&word));
	line->failed |= word.failed;
	pt_buf_free(&word);
}

void
page_words_spell(struct pt_page_words *w, const struct run *run,
    const struct flag *own, const struct runs_sides *sides)
{
	*w = (struct pt_page_words){
	    .paths = &run->paths, .reads_pipe = run->operands.count == 0};
	for (size_t i = 0; i < run->uses->count; i++) {
		if (is_in_table(run->uses->at[i].flag, own))
			spell_own(w, run, &run->uses->at[i]);
		else
			spell_shared(w, &run->uses->at[i]);
	}
	for (size_t i = 0; i < sides->count[PT_BASE]; i++) {
		spell_operand(&w->base_inputs, sides->at[PT_BASE][i]);
		pt_shell_word(&w->base_options, "--base");
		pt_shell_word(&w->base_options, sides->at[PT_BASE][i]);
	}
	for (size_t i = 0; i < sides->count[PT_NEW]; i++)
		spell_operand(&w->inputs, sides->at[PT_NEW][i]);
}

void
page_words_free(struct pt_page_words *w)
{
	struct pt_buf *const all[] = {&w->options, &w->options_of_any_window,
	    &w->loop, &w->sources, &w->comparing, &w->points, &w->filter_frame,
	    &w->inputs, &w->base_inputs, &w->base_options};

	for (size_t i = 0; i < PT_COUNT(all); i++)
		pt_buf_free(all[i]);
}
