#include "flags.h"

#include <strings.h>

#include "base/array.h"
#include "base/nearest.h"
#include "base/unit.h"

#define HELP_COLUMN 30

static int
add_word(struct words *words, const char *word, struct pt_error *e)
{
	if (PT_GROW(words->at, words->cap, words->count + 1) == -1)
		return pt_nomem(e);
	words->at[words->count++] = word;
	return 0;
}

int
take_switch(const struct flag *f, const char *text, struct pt_error *e)
{
	(void)text, (void)e;
	*(bool *)f->target = true;
	return 0;
}

int
take_text(const struct flag *f, const char *text, struct pt_error *e)
{
	(void)e;
	*(const char **)f->target = text;
	return 0;
}

int
take_word(const struct flag *f, const char *text, struct pt_error *e)
{
	return add_word(f->target, text, e);
}

int
take_count(const struct flag *f, const char *text, struct pt_error *e)
{
	if (!pt_parse_uint(pt_cstr(text), f->target) ||
	    *(uint64_t *)f->target > INT64_MAX)
		return pt_fail(
		    e, "'%s' is not a whole number, 0 or more", text);
	return 0;
}

int
take_time(const struct flag *f, const char *text, struct pt_error *e)
{
	if (!pt_parse_amount(pt_cstr(text), PT_UNIT_TIME, f->target))
		return pt_fail(e,
		    "'%s' is not a time with a unit, such as 1.5s or 200ms",
		    text);
	return 0;
}

int
take_budget(const struct flag *f, const char *text, struct pt_error *e)
{
	const struct pt_str rate = pt_cstr(text);
	int64_t *budget = f->target;
	pt_weight fps;

	if (pt_parse_amount(rate, PT_UNIT_TIME, budget) && *budget >= 0)
		return 0;
	if (rate.len < 3 || strcasecmp(text + rate.len - 3, "fps") != 0 ||
	    !pt_parse_weight(pt_str(text, rate.len - 3), &fps) || fps <= 0)
		return pt_fail(
		    e, "'%s' is not a budget, such as 16.7ms or 60fps", text);
	*budget = (int64_t)((pt_weight_of(1000000000) + fps - 1) / fps);
	return 0;
}

int
take_size(const struct flag *f, const char *text, struct pt_error *e)
{
	int64_t size;

	if (!pt_parse_amount(pt_cstr(text), PT_UNIT_BYTES, &size) || size <= 0)
		return pt_fail(
		    e, "'%s' is not a size such as 512M or 8G", text);
	*(size_t *)f->target = (size_t)size;
	return 0;
}

int
take_real(const struct flag *f, const char *text, struct pt_error *e)
{
	struct pt_str number = pt_cstr(text);
	pt_weight scaled;

	number.len -= pt_str_ends(number, "%");
	if (!pt_parse_scaled(number, 15, &scaled) || scaled < 0)
		return pt_fail(e, "'%s' is not a number, 0 or more", text);
	*(double *)f->target = (double)((long double)scaled / 1e15L);
	return 0;
}

int
take_choice(const struct flag *f, const char *text, struct pt_error *e)
{
	struct pt_str rest = pt_cstr(f->argument), word;

	for (unsigned i = 0; pt_str_split(&rest, '|', &word); i++) {
		if (pt_str_is(word, text)) {
			*(unsigned *)f->target = i;
			return 0;
		}
	}
	return pt_fail(e, "'%s' is not one of %s", text, f->argument);
}

/* The flag with this long name, or else with this letter. */
static const struct flag *
find(const struct flag *const *tables, struct pt_str name, bool is_long,
    struct pt_error *e)
{
	struct pt_nearest nearest = {0};

	for (; *tables != NULL; tables++) {
		for (const struct flag *f = *tables; f->name != NULL; f++) {
			if (is_long ? pt_str_is(name, f->name) :
				      *name.p == f->letter)
				return f;
			if (is_long)
				pt_nearest_offer(
				    &nearest, name, pt_cstr(f->name));
		}
	}
	if (nearest.count > 0)
		pt_fail(e, "unknown option --%.*s; the nearest is --%s",
		    PT_STR_ARG(name), nearest.best[0].name);
	else
		pt_fail(e, "unknown option %s%.*s", is_long ? "--" : "-",
		    PT_STR_ARG(name));
	return NULL;
}

/* The parser's position, and the lists that it fills. */
struct parser {
	const struct flag *const *tables;
	char **argv;
	struct words *operands;
	struct flag_uses *uses;
};

/* attached is the argument if it was in the flag's own word, else NULL. */
static int
take(struct parser *p, const struct flag *f, const char *attached,
    struct pt_error *e)
{
	if (f->argument == NULL && attached != NULL)
		return pt_fail(e, "--%s takes no argument", f->name);
	if (f->take == NULL)
		return add_word(p->operands, NULL, e);
	if (f->argument != NULL && attached == NULL &&
	    (attached = *++p->argv) == NULL)
		return pt_fail(
		    e, "--%s needs an argument: %s", f->name, f->argument);
	if (f->take(f, attached, e) == -1)
		return pt_fail_in(e, "--%s", f->name);
	if (PT_GROW(p->uses->at, p->uses->cap, p->uses->count + 1) == -1)
		return pt_nomem(e);
	p->uses->at[p->uses->count++] = (struct flag_use){f, attached};
	return 0;
}

static int
take_long(struct parser *p, struct pt_error *e)
{
	struct pt_str rest = pt_cstr(*p->argv + 2), name;
	const struct flag *f;

	pt_str_split(&rest, '=', &name);
	f = find(p->tables, name, true, e);
	return f == NULL ? -1 : take(p, f, rest.p, e);
}

static int
take_letters(struct parser *p, struct pt_error *e)
{
	for (const char *c = *p->argv + 1; *c != '\0'; c++) {
		const struct flag *f = find(p->tables, pt_str(c, 1), false, e);

		if (f != NULL && f->argument != NULL)
			return take(p, f, c[1] != '\0' ? c + 1 : NULL, e);
		if (f == NULL || take(p, f, NULL, e) == -1)
			return -1;
	}
	return 0;
}

/* Not getopt_long, which takes abbreviations and prints names unescaped. */
int
flags_parse(const struct flag *const *tables, char *argv[],
    struct words *operands, struct flag_uses *uses, struct pt_error *e)
{
	struct parser p = {tables, argv, operands, uses};
	bool only_operands = false;
	int status = 0;

	while (status == 0 && *++p.argv != NULL) {
		const char *word = *p.argv;

		if (only_operands || word[0] != '-' || word[1] == '\0')
			status = add_word(operands, word, e);
		else if (strcmp(word, "--") == 0)
			only_operands = true;
		else if (word[1] == '-')
			status = take_long(&p, e);
		else
			status = take_letters(&p, e);
	}
	return status;
}

void
flags_print(FILE *to, const struct flag *table)
{
	for (const struct flag *f = table; f->name != NULL; f++) {
		int used = f->letter != 0 ? fprintf(to, "  -%c, ", f->letter) :
					    fprintf(to, "      ");

		used += fprintf(to, "--%s", f->name);
		if (f->argument != NULL)
			used += fprintf(to, " %s", f->argument);
		if (used > HELP_COLUMN - 2) {
			fputc('\n', to);
			used = 0;
		}
		fprintf(to, "%*s%s\n", HELP_COLUMN - used, "", f->help);
	}
}
