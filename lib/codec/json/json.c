#include "codec/json/json.h"

/* The current item while there is none. */
static const struct pt_json_item nothing = {.key = {"", 0}, .text = {"", 0}};

bool
pt_json_refill(struct pt_json *j)
{
	const struct pt_json_batch *batch;

	j->item = &nothing;
	if (j->fault != PT_JSON_OK ||
	    (j->d != NULL && !pt_json_check(j, pt_decoder_check(j->d, j->e))) ||
	    (batch = pt_json_feed_next(j->feed, &j->fault, j->e)) == NULL)
		return false;
	j->flaws = batch->flaws;
	j->next = batch->items;
	j->end = batch->items + batch->count;
	return true;
}

void
pt_json_open_input(struct pt_json *j, struct pt_input *in, size_t max_memory,
    struct pt_error *e)
{
	*j = (struct pt_json){.item = &nothing, .e = e, .in = in};
	if ((j->feed = pt_json_feed_new(in, max_memory, e)) == NULL)
		j->fault = PT_JSON_REFUSED;
	pt_json_next(j, 0);
}

void
pt_json_open(struct pt_json *j, struct pt_decoder *d, struct pt_error *e)
{
	pt_json_open_input(j, d->in, d->opts->max_memory, e);
	j->d = d;
}

int
pt_json_finish(struct pt_json *j)
{
	pt_json_next(j, 0);
	return j->fault == PT_JSON_OK ? 0 : -1;
}

void
pt_json_close(struct pt_json *j)
{
	struct pt_buf text = {0};

	if (j->d != NULL && j->flaws.any && j->fault != PT_JSON_REFUSED) {
		pt_json_describe_flaws(&j->flaws, &text);
		pt_decoder_warn(j->d,
		    "repaired invalid JSON, first at byte %" PRIu64 ": %s",
		    j->flaws.first, pt_buf_cstr(&text));
		pt_buf_free(&text);
	}
	pt_json_feed_free(j->feed);
}

bool
pt_json_check(struct pt_json *j, int status)
{
	if (status == -1) {
		j->fault = PT_JSON_REFUSED;
		j->next = j->end;
	}
	return j->fault == PT_JSON_OK;
}

bool
pt_json_may_salvage(const struct pt_json *j)
{
	return j->d->opts->keep_going && !j->e->fatal &&
	    j->d->section->fault == PT_SECTION_OK;
}

void
pt_json_fail(struct pt_json *j, const char *format, ...)
{
	struct pt_buf text = {0};
	va_list args;

	if (j->fault != PT_JSON_OK)
		return;
	va_start(args, format);
	pt_buf_vprintf(&text, format, args);
	va_end(args);
	pt_json_check(j,
	    pt_fail_at_byte(
		j->e, j->in, j->item->offset, "%s", pt_buf_cstr(&text)));
	pt_buf_free(&text);
}

void
pt_json_expected(struct pt_json *j, const char *what)
{
	static const char *const kinds[] = {
	    "null", "", "", "the string ", "an array", "an object", "nothing"};
	const struct pt_json_item *item = j->item;
	const char *quote = item->kind == PT_JSON_STRING ? "\"" : "";

	pt_json_fail(j, "%.*s%sexpected %s, found %s%s%.*s%s",
	    PT_STR_ARG(item->key), item->key.len > 0 ? ": " : "", what,
	    kinds[item->kind], quote, PT_STR_ARG(item->text), quote);
}

int64_t
pt_json_int(struct pt_json *j)
{
	int64_t n;
	pt_weight w;

	if (pt_parse_int(j->item->text, &n))
		return n;
	/* Some writers know only floating point, and say 7.0 or 1e3. */
	if (pt_parse_weight(j->item->text, &w) && w % PT_WEIGHT_ONE == 0)
		return pt_weight_whole(w);
	pt_json_expected(j, "a 64-bit integer");
	return 0;
}

/* Append digits to a number that is known to have room for them. */
static inline bool
add_digits(uint64_t *n, struct pt_str digits)
{
#pragma GCC unroll 4
	for (size_t i = 0; i < digits.len; i++) {
		const uint64_t digit = (uint64_t)(uint8_t)digits.p[i] - '0';

		if (digit > 9)
			return false;
		*n = *n * 10 + digit;
	}
	return true;
}

/* The usual time: up to 16 digits, and perhaps a point and three more. */
static inline bool
parse_plain_time(struct pt_str text, int64_t *time)
{
	const bool has_point = text.len > 4 && text.p[text.len - 4] == '.';
	const size_t whole = has_point ? text.len - 4 : text.len;
	uint64_t n = 0;

	if (whole == 0 || whole > 16 || !add_digits(&n, pt_str(text.p, whole)))
		return false;
	if (!has_point)
		n *= 1000;
	else if (!add_digits(&n, pt_str(text.p + whole + 1, 3)))
		return false;
	if (n > PT_JSON_MAX_TIME)
		return false;
	*time = (int64_t)n;
	return true;
}

bool
pt_json_parse_time(struct pt_str text, int64_t *time)
{
	pt_weight w;

	if (parse_plain_time(text, time))
		return true;
	if (!pt_parse_scaled(text, 3, &w) ||
	    pt_weight_abs(w) > PT_JSON_MAX_TIME)
		return false;
	*time = (int64_t)w;
	return true;
}

int64_t
pt_json_time(struct pt_json *j)
{
	int64_t time = 0;

	if (!pt_json_parse_time(j->item->text, &time))
		pt_json_expected(j, "microseconds, at most 146 years of them");
	return time;
}
