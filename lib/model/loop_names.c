#include "model/loop_names.h"

#include <ctype.h>
#include <strings.h>

#include "model/attrs.h"

/* Take the next word off a name in camel case, snake case or plain prose. */
static bool
next_word(struct pt_str *rest, struct pt_str *word)
{
	const unsigned char *p = (const unsigned char *)rest->p;
	size_t start = 0, end;

	while (start < rest->len && !isalpha(p[start]))
		start++;
	if (start == rest->len)
		return false;
	for (end = start + 1; end < rest->len && isalpha(p[end]); end++)
		if (isupper(p[end]) &&
		    (islower(p[end - 1]) ||
			(end + 1 < rest->len && islower(p[end + 1]))))
			break;
	*word = pt_str(rest->p + start, end - start);
	*rest = pt_str_from(*rest, end);
	return true;
}

/* How many words of the name are in a list with spaces between. NULL is all. */
static size_t
count_words(struct pt_str name, const char *list)
{
	struct pt_str word, listed;
	size_t count = 0;

	while (next_word(&name, &word)) {
		struct pt_str rest = list == NULL ? word : pt_cstr(list);

		while (pt_str_split(&rest, ' ', &listed))
			count += listed.len == word.len &&
			    strncasecmp(listed.p, word.p, word.len) == 0;
	}
	return count;
}

enum pt_name_hint
pt_name_hint(struct pt_str name)
{
	if (count_words(name,
		"idle idling wait waiting sleep sleeping usleep nanosleep park parked yield futex epoll") >
	    0)
		return PT_HINT_IDLE;
	if (count_words(name, "loop mainloop gameloop") > 0)
		return PT_HINT_LOOP;
	if (count_words(name, "frame") > 0)
		return count_words(name, "frame main game mark marker") ==
			count_words(name, NULL) ?
		    PT_HINT_FRAME :
		    PT_HINT_SOME_FRAME;
	if (count_words(name, "tick iteration") > 0)
		return PT_HINT_LOOP;
	return count_words(name, "update step") > 0 ? PT_HINT_STEP :
						      PT_HINT_NONE;
}

struct pt_str
pt_name_without_number(struct pt_str name)
{
	size_t digits = name.len, len;

	while (digits > 0 && isdigit((unsigned char)name.p[digits - 1]))
		digits--;
	len = digits;
	while (len > 0 && (name.p[len - 1] == ' ' || name.p[len - 1] == '#'))
		len--;
	return digits < name.len && len < digits && len > 0 ?
	    pt_str(name.p, len) :
	    name;
}

int
pt_thread_hint(const struct pt_section *s, uint32_t thread)
{
	const struct pt_str name = pt_string(s, s->threads[thread].name);
	const struct pt_str attrs = pt_string(s, s->threads[thread].attrs);
	const int64_t pid = pt_attr_int(
	    attrs, PT_ATTR_PID, pt_section_get_int(s, PT_ATTR_PID, -1));

	if (count_words(name, "worker job jobs pool audio background") > 0)
		return -1;
	return count_words(name, "main game ui") > 0 ||
	    (pid > 0 && pid == pt_attr_int(attrs, PT_ATTR_TID, -1));
}
