#include "base/number.h"

#define TEN15 1000000000000000
#define TEN30 ((pt_weight)TEN15 * TEN15)

static bool
is_digit(char c)
{
	return c >= '0' && c <= '9';
}

bool
pt_parse_uint(struct pt_str s, uint64_t *out)
{
	uint64_t v = 0;

	for (size_t i = 0; i < s.len; i++)
		if (!is_digit(s.p[i]) || __builtin_mul_overflow(v, 10, &v) ||
		    __builtin_add_overflow(v, s.p[i] - '0', &v))
			return false;
	*out = v;
	return s.len > 0;
}

/* Take a leading sign off the text; true for a minus. */
static bool
take_sign(struct pt_str *s)
{
	bool minus = s->len > 0 && s->p[0] == '-';

	if (minus || (s->len > 0 && s->p[0] == '+'))
		*s = pt_str_from(*s, 1);
	return minus;
}

bool
pt_parse_int(struct pt_str s, int64_t *out)
{
	bool minus = take_sign(&s);
	uint64_t v;

	if (!pt_parse_uint(s, &v) || v > (uint64_t)INT64_MAX + minus)
		return false;
	*out = (int64_t)(minus ? -v : v);
	return true;
}

bool
pt_parse_hex(struct pt_str s, uint64_t *out)
{
	uint64_t v = 0;

	if (pt_str_starts(s, "0x") || pt_str_starts(s, "0X"))
		s = pt_str_from(s, 2);
	for (size_t i = 0; i < s.len; i++) {
		int letter = (s.p[i] | 0x20) - 'a';

		if (v >> 60 != 0)
			return false;
		if (is_digit(s.p[i]))
			v = v << 4 | (unsigned)(s.p[i] - '0');
		else if (letter >= 0 && letter < 6)
			v = v << 4 | (unsigned)(letter + 10);
		else
			return false;
	}
	*out = v;
	return s.len > 0;
}

/* Multiply by 10^power, rounding halves up. */
static bool
shift_decimal(pt_weight *v, int64_t power)
{
	for (; power > 0 && *v != 0; power--)
		if ((*v *= 10) > TEN30)
			return false;
	for (; power < 0 && *v != 0; power++)
		*v = (*v + (power == -1 ? 5 : 0)) / 10;
	return *v <= TEN30;
}

bool
pt_parse_scaled(struct pt_str s, int places, pt_weight *out)
{
	bool minus = take_sign(&s), point = false, digits = false;
	int64_t power = places, exponent = 0;
	pt_weight v = 0;
	size_t i;

	for (i = 0; i < s.len; i++) {
		if (s.p[i] == '.' && !point) {
			point = true;
			continue;
		}
		if (!is_digit(s.p[i]))
			break;
		digits = true;
		/*
		 * The first digits fit in 64 bits; those past the 32nd do not
		 * matter.
		 */
		if (i < 19) {
			v = (uint64_t)v * 10 + (uint64_t)(s.p[i] - '0');
			power -= point;
		} else if (v <= TEN30 * 10) {
			v = v * 10 + (s.p[i] - '0');
			power -= point;
		} else {
			power += !point;
		}
	}
	if (i < s.len &&
	    ((s.p[i] | 0x20) != 'e' ||
		!pt_parse_int(pt_str_from(s, i + 1), &exponent)))
		return false;
	if (!digits || __builtin_add_overflow(power, exponent, &power) ||
	    !shift_decimal(&v, power))
		return false;
	*out = minus ? -v : v;
	return true;
}

bool
pt_parse_sum(struct pt_str s, pt_weight *out)
{
	return pt_parse_scaled(s, 6, out);
}

bool
pt_parse_weight(struct pt_str s, pt_weight *out)
{
	return pt_parse_sum(s, out) && pt_weight_fits(*out);
}

/* Exactly eight digits. */
static char *
put_padded(char *p, uint64_t v)
{
	pt_store64(p, pt_eight_digits((uint32_t)v));
	return p + 8;
}

char *
pt_put_wide(char *p, uint64_t v)
{
	uint64_t high = v / PT_TEN8;

	if (high >= PT_TEN8)
		p = put_padded(pt_put_narrow(p, (uint32_t)(high / PT_TEN8)),
		    high % PT_TEN8);
	else
		p = pt_put_narrow(p, (uint32_t)high);
	return put_padded(p, v % PT_TEN8);
}

char *
pt_put_hex(char *p, uint64_t v)
{
	*p++ = '0';
	*p++ = 'x';
	for (int shift = (63 - __builtin_clzll(v | 1)) & ~3; shift >= 0;
	     shift -= 4)
		*p++ = "0123456789abcdef"[v >> shift & 15];
	return p;
}

char *
pt_put_fraction(char *p, pt_weight w)
{
	const uint64_t ten16 = (uint64_t)PT_TEN8 * PT_TEN8;
	pt_weight whole = pt_weight_abs(w) / PT_WEIGHT_ONE;
	uint32_t millionths = (uint32_t)(pt_weight_abs(w) % PT_WEIGHT_ONE);

	if (w < 0)
		*p++ = '-';
	if (whole > UINT64_MAX) {
		p = pt_put_uint(p, (uint64_t)(whole / ten16));
		p = put_padded(p, (uint64_t)(whole % ten16) / PT_TEN8);
		p = put_padded(p, (uint64_t)(whole % PT_TEN8));
	} else {
		p = pt_put_uint(p, (uint64_t)whole);
	}
	if (millionths == 0)
		return p;
	*p++ = '.';
	p = put_padded(p, (uint64_t)millionths * 100);
	while (p[-1] == '0')
		p--;
	return p;
}
