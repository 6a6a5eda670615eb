#include "base/shell.h"

void
pt_shell_word(struct pt_buf *line, const char *word)
{
	static const char plain[] = "abcdefghijklmnopqrstuvwxyz0123456789"
				    "ABCDEFGHIJKLMNOPQRSTUVWXYZ%+,-./:=@_";
	const bool quoted = *word == '\0' || word[strspn(word, plain)] != '\0';

	pt_buf_repeat(line, ' ', line->len > 0);
	pt_buf_repeat(line, '\'', quoted);
	for (; *word != '\0'; word++)
		pt_buf_add(
		    line, *word == '\'' ? PT_STR("'\\''") : pt_str(word, 1));
	pt_buf_repeat(line, '\'', quoted);
}
