/* Working out the column layout of perf script text from its first lines. */
#include "codec/lines.h"
#include "format/perf/perf.h"

/*
 * A frame's address ends in this column or later, even with two spaces for its
 * tab. That of a record which is only a frame ends just before.
 */
#define FRAME_COLUMN 18
#define TAB_WIDTH 8

#define NO_BREAK_SPACE PT_STR("\xc2\xa0")

struct votes {
	size_t heads, shapes[PT_PERF_SHAPES];
	size_t bare, padded; /* heads without ids, and with perf's own */
	size_t lone;         /* heads with one number and no time */
	size_t headless;     /* frames after a blank line */

	enum {
		NOTHING,
		BLANK,
		DOUBTFUL,
		RECORD
	} after; /* what the line before was */
	struct pt_perf_head doubtful;
};

struct pt_str
pt_perf_plain_spaces(struct pt_str text, struct pt_buf *copy)
{
	const char *at;

	if (memchr(text.p, NO_BREAK_SPACE.p[0], text.len) == NULL)
		return text;
	copy->len = 0;
	while ((at = pt_str_find(text, NO_BREAK_SPACE)) != NULL) {
		const size_t before = (size_t)(at - text.p);

		pt_buf_add(copy, pt_str(text.p, before));
		pt_buf_char(copy, ' ');
		text = pt_str_from(text, before + NO_BREAK_SPACE.len);
	}
	pt_buf_add(copy, text);
	return pt_buf_str(copy);
}

bool
pt_perf_is_plain_frame(struct pt_str line)
{
	struct pt_str rest = line;
	struct pt_perf_frame frame;
	size_t column = 0;

	if (!pt_perf_parse_frame(line, &frame))
		return false;
	pt_take_first_word(&rest);
	for (const char *p = line.p; p < rest.p; p++)
		column += *p == '\t' ? TAB_WIDTH - column % TAB_WIDTH : 1;
	return column >= FRAME_COLUMN ||
	    (frame.marked && pt_perf_find_address(line) == NULL);
}

static void
vote(struct votes *v, const struct pt_perf_head *h)
{
	struct pt_str command = h->command, word = pt_take_last_word(&command);

	v->heads++;
	v->shapes[h->shape]++;
	v->bare += !(h->shape & PT_PERF_IDS);
	v->padded += h->padded_ids;
	v->lone += h->time.len == 0 && h->period.len == 0 &&
	    pt_count_digits(word) < word.len;
}

static struct pt_perf_layout
count_votes(const struct votes *v)
{
	struct pt_perf_layout layout = {.no_ids = v->bare > v->padded,
	    .lone_number = v->lone > 0,
	    .no_heads = v->heads == 0 && v->headless > 0};

	for (unsigned shape = 0; shape < PT_PERF_SHAPES; shape++)
		if (v->shapes[shape] >= v->shapes[layout.shape])
			layout.shape = shape;
	if (layout.no_ids)
		layout.shape &= ~(unsigned)PT_PERF_IDS;
	return layout;
}

/* Whether a line is a head though no frames follow it. */
static bool
stands_alone(const struct pt_perf_head *h, struct pt_str line)
{
	struct pt_perf_frame frame;

	if ((h->shape & PT_PERF_TIME) && (h->shape & PT_PERF_EVENT))
		return true;
	if (pt_perf_parse_rest(h->rest, &frame))
		return frame.marked || frame.symbol.len > 0 || h->shape != 0 ||
		    h->thread.len == 0;
	/* Without a call graph, the command is aligned to the right. */
	if (h->shape > PT_PERF_IDS && line.p[0] == ' ' &&
	    h->command.p + h->command.len == line.p + PT_PERF_COMMAND_MAX + 1)
		return true;
	return pt_perf_head_is_sure(h) &&
	    (h->time.len == 0 || h->rest.len == 0);
}

/* A frame that lost its tab looks like a record, unless others have heads. */
static bool
is_frame(
    const struct votes *v, const struct pt_perf_head *h, struct pt_str line)
{
	if (h->time.len > 0)
		return false;
	return pt_perf_is_plain_frame(line) ||
	    (v->heads > v->shapes[0] && pt_perf_find_address(line) == line.p);
}

static bool
follows_frame(struct pt_str line)
{
	struct pt_perf_source source;

	return pt_perf_parse_source(line, &source) || pt_perf_is_trailer(line);
}

static void
survey_line(struct pt_perf_survey *survey, struct votes *v, struct pt_str line)
{
	struct pt_perf_head head;

	pt_perf_parse_head(line, &survey->layout, &head);
	if (is_frame(v, &head, line)) {
		/* A line that frames follow is a head after all. */
		if (v->after == DOUBTFUL) {
			vote(v, &v->doubtful);
			survey->others--;
		}
		v->headless += v->after == BLANK;
		survey->frames++;
	} else if (head.side_band) {
		survey->side_band++;
	} else if (stands_alone(&head, line)) {
		vote(v, &head);
	} else if (v->after != RECORD || !follows_frame(line)) {
		survey->others++;
		v->doubtful = head;
		v->after = DOUBTFUL;
		return;
	}
	v->after = RECORD;
}

struct pt_perf_survey
pt_perf_survey(struct pt_str text, bool whole)
{
	struct pt_perf_survey survey = {0};
	struct votes votes = {0};
	struct pt_buf copy = {0};
	struct pt_str line;

	text = pt_perf_plain_spaces(text, &copy);
	while (pt_str_split(&text, '\n', &line) && (whole || text.p != NULL)) {
		line = pt_trim_end(line);
		if (pt_is_blank_or_comment(line))
			votes.after = BLANK;
		else
			survey_line(&survey, &votes, line);
	}
	pt_buf_free(&copy);
	survey.heads = votes.heads;
	survey.layout = count_votes(&votes);
	return survey;
}
