#include "base/unit.h"

#include <math.h>
#include <stdio.h>
#include <strings.h>

#include "base/array.h"

#define SECOND ((int64_t)1000000000)

static const struct {
	const char *names; /* each may also end in an s */
	enum pt_unit kind;
	int64_t factor;
} units[] = {
    {"ns nanosecond nsec", PT_UNIT_TIME, 1},
    {"us µs μs microsecond usec", PT_UNIT_TIME, 1000},
    {"ms millisecond msec", PT_UNIT_TIME, 1000000},
    {"s sec second", PT_UNIT_TIME, SECOND},
    {"min minute", PT_UNIT_TIME, 60 * SECOND},
    {"h hr hour", PT_UNIT_TIME, 3600 * SECOND},
    {"b byte", PT_UNIT_BYTES, 1},
    {"kb kib kbyte kilobyte", PT_UNIT_BYTES, (int64_t)1 << 10},
    {"mb mib mbyte megabyte", PT_UNIT_BYTES, (int64_t)1 << 20},
    {"gb gib gbyte gigabyte", PT_UNIT_BYTES, (int64_t)1 << 30},
    {"tb tib tbyte terabyte", PT_UNIT_BYTES, (int64_t)1 << 40},
    {"pb pib pbyte petabyte", PT_UNIT_BYTES, (int64_t)1 << 50},
};

static bool
is_spelling(struct pt_str text, struct pt_str name)
{
	if (name.len > 1 && text.len == name.len + 1 &&
	    (text.p[name.len] | 0x20) == 's')
		text.len--;
	return text.len == name.len &&
	    strncasecmp(text.p, name.p, name.len) == 0;
}

enum pt_unit
pt_unit_parse(struct pt_str text, int64_t *factor)
{
	for (size_t i = 0; i < PT_COUNT(units); i++) {
		struct pt_str rest = pt_cstr(units[i].names), name;

		while (pt_str_split(&rest, ' ', &name)) {
			if (is_spelling(text, name)) {
				*factor = units[i].factor;
				return units[i].kind;
			}
		}
	}
	*factor = 1;
	return PT_UNIT_COUNT;
}

const char *
pt_unit_name(enum pt_unit kind)
{
	static const char *const names[] = {"count", "nanoseconds", "bytes"};

	return names[kind];
}

bool
pt_parse_amount(struct pt_str s, enum pt_unit kind, int64_t *out)
{
	struct pt_str number = pt_str(s.p, 0), unit;
	char sized[2] = {0, 'b'};
	int64_t factor;
	pt_weight v;

	while (number.len < s.len && s.p[number.len] != '\0' &&
	    strchr("+-.0123456789", s.p[number.len]) != NULL)
		number.len++;
	unit = pt_str_from(s, number.len);
	if (pt_str_starts(unit, " "))
		unit = pt_str_from(unit, 1);
	/* 512M, as sort(1) has it. */
	if (kind == PT_UNIT_BYTES && unit.len == 1 && (*unit.p | 0x20) != 'b') {
		sized[0] = *unit.p;
		unit = pt_str(sized, 2);
	}
	if (!pt_parse_scaled(number, 9, &v))
		return false;
	/* A bare time could mean any unit, unless it is 0. */
	if (pt_unit_parse(unit, &factor) != kind &&
	    (unit.len > 0 || (kind == PT_UNIT_TIME && v != 0)))
		return false;
	if (__builtin_mul_overflow(v, factor, &v) || !pt_weight_fits(v / 1000))
		return false;
	*out = pt_weight_round(v / 1000);
	return true;
}

static struct pt_short
with_commas(pt_weight w)
{
	char digits[PT_NUMBER_MAX] = "";
	struct pt_short out;
	char *p = digits, *to = out.text;
	size_t whole;

	*pt_put_weight(digits, w) = '\0';
	if (*p == '-')
		*to++ = *p++;
	for (whole = strcspn(p, "."); whole > 0; whole--) {
		*to++ = *p++;
		if (whole > 1 && whole % 3 == 1)
			*to++ = ',';
	}
	memcpy(to, p, strlen(p) + 1);
	return out;
}

struct pt_short
pt_human(pt_weight w, enum pt_unit kind)
{
	static const char *const times[] = {"ns", "us", "ms", "s", NULL};
	static const char *const sizes[] = {
	    "B", "KiB", "MiB", "GiB", "TiB", "PiB", NULL};
	const char *const *name = kind == PT_UNIT_TIME ? times : sizes;
	double v = pt_weight_real(w);
	struct pt_short out;
	size_t step = 0;
	int places;

	if (kind == PT_UNIT_COUNT || w == 0)
		return with_commas(w);
	for (; fabs(v) >= 999.5 && name[step + 1] != NULL; step++)
		v /= kind == PT_UNIT_TIME ? 1000 : 1024;
	/* Three significant digits, but never a fraction of a base unit. */
	places = (fabs(v) < 9.995) + (fabs(v) < 99.95);
	if (step == 0 && w % PT_WEIGHT_ONE == 0)
		places = 0;
	snprintf(out.text, sizeof(out.text), "%.*f %s", places, v, name[step]);
	return out;
}

struct pt_short
pt_human_time(int64_t nanoseconds)
{
	return pt_human(pt_weight_of(nanoseconds), PT_UNIT_TIME);
}

struct pt_short
pt_human_count(uint64_t n)
{
	return with_commas((pt_weight)n * PT_WEIGHT_ONE);
}

struct pt_short
pt_exact_time(int64_t nanoseconds)
{
	struct pt_short out;

	/* A nanosecond is a millionth of a millisecond. */
	memcpy(pt_put_weight(out.text, nanoseconds), "ms", sizeof("ms"));
	return out;
}
