#include "codec/process_name.h"

#include "model/private.h"

size_t
pt_process_prefix(struct pt_str name)
{
	const size_t first = strlen("process ");
	size_t end = first;

	if (!pt_str_starts(name, "process "))
		return 0;
	while (end < name.len && name.p[end] >= '0' && name.p[end] <= '9')
		end++;
	return end > first && pt_str_starts(pt_str_from(name, end), ":\"") ?
	    end + 2 :
	    0;
}

/* The program, and if that is Python, the script or module that follows it. */
static size_t
public_length(struct pt_str command)
{
	struct pt_str rest = command, program = command, word;

	pt_str_split(&rest, ' ', &program);
	word = pt_str_basename(program);
	if (!pt_str_starts(word, "python") && !pt_str_starts(word, "Python"))
		return program.len;
	if (!pt_str_split(&rest, ' ', &word) ||
	    (pt_str_is(word, "-m") && !pt_str_split(&rest, ' ', &word)) ||
	    pt_str_starts(word, "-"))
		return program.len;
	return (size_t)(word.p - command.p) + word.len;
}

uint32_t
pt_add_public_name(struct pt_section *s, struct pt_str name)
{
	const size_t prefix = pt_process_prefix(name);
	struct pt_buf text = {0};
	struct pt_str command;
	uint32_t id;

	if (prefix == 0)
		return pt_add_string(s, name);
	command = pt_str_from(name, prefix);
	command.len -= pt_str_ends(command, "\"");
	if (pt_section_private(s).len == 0)
		pt_section_set_private(s, PT_PRIVATE_COMMAND, command);
	pt_buf_add(&text, pt_str(name.p, prefix + public_length(command)));
	pt_buf_char(&text, '"');
	id = pt_add_buf(s, &text);
	pt_buf_free(&text);
	return id;
}
