#include "model/loop_record.h"

#include "base/limits.h"
#include "base/text.h"
#include "model/attrs.h"

static void
add_number(struct pt_buf *b, int64_t number)
{
	char text[PT_NUMBER_MAX];

	if (b->len > 0)
		pt_buf_char(b, ',');
	pt_buf_add(b, pt_str(text, (size_t)(pt_put_int(text, number) - text)));
}

void
pt_loop_record_put(struct pt_section *s, const struct pt_loop *loop)
{
	const struct pt_thread *thread = &s->threads[loop->thread];
	struct pt_buf frames = {0}, list = {0};

	for (size_t i = 0; i < loop->count && frames.len <= PT_MAX_NAME; i++) {
		const struct pt_loop_frame *f = &loop->frames[i];

		add_number(&frames,
		    i == 0 ? f->start : pt_time_between(f[-1].start, f->start));
		add_number(&frames, f->duration - f->gap);
	}
	pt_attr_add(&list, "name", pt_string(s, loop->name));
	if (loop->kind == PT_LOOP_OF_INSTANTS)
		pt_attr_add_int(&list, "instants", 1);
	pt_attr_add(&list, "thread", pt_string(s, thread->name));
	pt_attr_add(&list, "thread_attrs", pt_string(s, thread->attrs));
	pt_attr_add(&list, "frames", pt_buf_str(&frames));
	list.failed |= frames.failed;
	if (list.len <= PT_MAX_NAME)
		pt_section_set(
		    s, PT_ATTR_LOOP, pt_string(s, pt_add_buf(s, &list)));
	pt_buf_free(&frames);
	pt_buf_free(&list);
}

static uint32_t
add_item(struct pt_section *s, struct pt_str list, const char *key)
{
	struct pt_buf room = {0};
	const struct pt_str text = pt_unescape(&room, pt_attr_get(list, key));
	const uint32_t id = pt_add_string(s, text);

	pt_buf_free(&room);
	return id;
}

/* The filter may have removed the loop's thread too. */
static uint32_t
find_thread(struct pt_section *s, struct pt_str list)
{
	const uint32_t name = add_item(s, list, "thread");
	const uint32_t attrs = add_item(s, list, "thread_attrs");

	for (uint32_t id = 0; id <= s->nthreads; id++)
		if (s->threads[id].name == name &&
		    s->threads[id].attrs == attrs)
			return id;
	return pt_add_thread(s, (struct pt_thread){name, attrs});
}

static bool
take_number(struct pt_str *rest, int64_t *number)
{
	struct pt_str text;

	return pt_str_split(rest, ',', &text) && pt_parse_int(text, number);
}

/* 1, 0 if the text is not a list of frames, or -1 if memory runs out. */
static int
take_frames(struct pt_str rest, struct pt_loop *loop)
{
	int64_t start = 0, step, duration, end;
	size_t cap = 0;

	while (rest.len > 0) {
		if (!take_number(&rest, &step) ||
		    !take_number(&rest, &duration) || duration < 0 ||
		    (loop->count > 0 && step < 0) ||
		    __builtin_add_overflow(start, step, &start) ||
		    __builtin_add_overflow(start, duration, &end) ||
		    start == PT_NO_TIME)
			return 0;
		if (PT_GROW(loop->frames, cap, loop->count + 1) == -1)
			return -1;
		loop->frames[loop->count++] =
		    (struct pt_loop_frame){start, duration, 0};
	}
	return loop->count > 0;
}

int
pt_loop_record_get(
    struct pt_section *s, struct pt_loop *loop, struct pt_error *e)
{
	const struct pt_str list = pt_section_get(s, PT_ATTR_LOOP);
	const int status = take_frames(pt_attr_get(list, "frames"), loop);

	if (status != 1) {
		pt_loop_free(loop);
		return status == -1 ? pt_nomem(e) : 0;
	}
	loop->kind = pt_attr_int(list, "instants", 0) != 0 ?
	    PT_LOOP_OF_INSTANTS :
	    PT_LOOP_OF_SPANS;
	loop->name = add_item(s, list, "name");
	loop->thread = find_thread(s, list);
	return pt_loop_charge(s, loop->count * sizeof(*loop->frames), e) == -1 ?
	    -1 :
	    1;
}

bool
pt_filter_may_remove_loop(const struct pt_section *s)
{
	static const char *const harmless[] = {"--since", "--until",
	    "--frame-no", "-l", "--label", "--exclude-label"};
	struct pt_str filter = pt_section_get(s, PT_ATTR_FILTER), word;

	while (pt_str_split(&filter, ' ', &word)) {
		size_t i = 0;

		while (i < PT_COUNT(harmless) && !pt_str_is(word, harmless[i]))
			i++;
		if (pt_str_starts(word, "-") && i == PT_COUNT(harmless))
			return true;
	}
	return false;
}
