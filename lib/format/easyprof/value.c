#include "format/easyprof/value.h"

#include "base/real.h"
#include "base/text.h"
#include "format/easyprof/easyprof.h"

#define MAX_DATA ((size_t)UINT16_MAX - PT_EASYPROF_VALUE_DATA)

enum form {
	BOOL,
	CHARS,
	SIGNED,
	UNSIGNED,
	REAL,
	TEXT
};

/* By their numbers in the file. */
static const struct type {
	const char *name, *array_name;
	size_t width;
	enum form form;
} types[] = {
    {"bool", "bool[]", 1, BOOL},
    {"char", "char[]", 1, CHARS},
    {"i8", "i8[]", 1, SIGNED},
    {"u8", "u8[]", 1, UNSIGNED},
    {"i16", "i16[]", 2, SIGNED},
    {"u16", "u16[]", 2, UNSIGNED},
    {"i32", "i32[]", 4, SIGNED},
    {"u32", "u32[]", 4, UNSIGNED},
    {"i64", "i64[]", 8, SIGNED},
    {"u64", "u64[]", 8, UNSIGNED},
    {"f32", "f32[]", 4, REAL},
    {"f64", "f64[]", 8, REAL},
    {"text", "text", 1, TEXT},
};

const char *
pt_easyprof_value_fault(const uint8_t *record, size_t size)
{
	size_t length, width;

	if (size < PT_EASYPROF_VALUE_DATA)
		return "a value is too short for its header";
	length = pt_load16(record + PT_EASYPROF_VALUE_LENGTH);
	if (length > size - PT_EASYPROF_VALUE_DATA)
		return "a value's data runs past its record";
	if (record[PT_EASYPROF_VALUE_TYPE] >= PT_COUNT(types))
		return "a value has an unknown data type";
	width = types[record[PT_EASYPROF_VALUE_TYPE]].width;
	/* Every width is a power of two. */
	if ((length & (width - 1)) != 0)
		return "a value's length does not suit its type";
	return NULL;
}

static char *
put_real(char *p, uint64_t bits, size_t width)
{
	uint32_t low = (uint32_t)bits;
	double wide;
	float narrow;

	memcpy(&wide, &bits, sizeof(wide));
	memcpy(&narrow, &low, sizeof(narrow));
	return width == 4 ? pt_put_real(p, narrow, true) :
			    pt_put_real(p, wide, false);
}

static char *
put_element(char *p, const struct type *type, const uint8_t *data)
{
	const uint64_t sign = (uint64_t)1 << (8 * type->width - 1);
	uint64_t bits = 0;

	for (size_t i = 0; i < type->width; i++)
		bits |= (uint64_t)data[i] << 8 * i;
	if (type->form == BOOL)
		return stpcpy(p, bits != 0 ? "true" : "false");
	if (type->form == REAL)
		return put_real(p, bits, type->width);
	if (type->form == SIGNED)
		return pt_put_int(p, (int64_t)((bits ^ sign) - sign));
	return pt_put_uint(p, bits);
}

struct pt_str
pt_easyprof_value_spell(const uint8_t *record, struct pt_buf *text)
{
	const struct type *type = &types[record[PT_EASYPROF_VALUE_TYPE]];
	const uint8_t *data = record + PT_EASYPROF_VALUE_DATA;
	const size_t length = pt_load16(record + PT_EASYPROF_VALUE_LENGTH);
	const bool is_array =
	    record[PT_EASYPROF_VALUE_IS_ARRAY] != 0 || length != type->width;
	char *p;

	if (type->form == TEXT || type->form == CHARS) {
		const bool ends_in_nul = type->form == TEXT && length > 0 &&
		    data[length - 1] == '\0';

		pt_buf_add(text, pt_str(data, length - ends_in_nul));
	} else {
		for (size_t at = 0; at < length &&
		     (p = pt_buf_reserve(text, PT_NUMBER_MAX + 1)) != NULL;
		     at += type->width) {
			if (at > 0)
				*p++ = ',';
			text->len =
			    (size_t)(put_element(p, type, data + at) - text->p);
		}
	}
	return pt_cstr(is_array ? type->array_name : type->name);
}

static bool
parse_real(struct pt_str text, size_t width, uint64_t *bits)
{
	uint32_t low;
	double wide;
	float narrow;

	if (!pt_parse_real(text, width == 4, &wide))
		return false;
	memcpy(bits, &wide, sizeof(wide));
	if (width == 4) {
		narrow = (float)wide;
		memcpy(&low, &narrow, sizeof(low));
		*bits = low;
	}
	return true;
}

static bool
parse_element(const struct type *type, struct pt_str text, uint64_t *bits)
{
	const uint64_t max = UINT64_MAX >> (64 - 8 * type->width);
	int64_t n;

	if (type->form == BOOL)
		return (*bits = pt_str_is(text, "true")) ||
		    pt_str_is(text, "false");
	if (type->form == REAL)
		return parse_real(text, type->width, bits);
	if (type->form == UNSIGNED)
		return pt_parse_uint(text, bits) && *bits <= max;
	if (!pt_parse_int(text, &n))
		return false;
	*bits = (uint64_t)n;
	return *bits + max / 2 + 1 <= max;
}

static bool
add_data(struct pt_buf *record, const struct type *type, struct pt_str text,
    bool array)
{
	struct pt_str element;
	uint8_t bytes[8];
	uint64_t bits;

	if (type->form == CHARS) {
		pt_buf_add(record, text);
	} else if (text.len > 0) {
		while (pt_str_split(&text, ',', &element)) {
			if (!parse_element(type, element, &bits))
				return false;
			pt_store64(bytes, bits);
			pt_buf_add(record, pt_str(bytes, type->width));
		}
	}
	return array ? record->len <= UINT16_MAX :
		       record->len == PT_EASYPROF_VALUE_DATA + type->width;
}

bool
pt_easyprof_value_parse(
    struct pt_buf *record, struct pt_str name, struct pt_str text)
{
	const struct type *const as_text = &types[PT_COUNT(types) - 1];
	const struct type *type = types;
	bool array = pt_str_ends(name, "[]"), whole = true;

	name.len -= array ? 2 : 0;
	while (type < as_text && !pt_str_is(name, type->name))
		type++;
	if (type == as_text || !add_data(record, type, text, array)) {
		whole = pt_str_is(name, as_text->name) && text.len < MAX_DATA;
		type = as_text;
		array = true;
		record->len = PT_MIN(record->len, PT_EASYPROF_VALUE_DATA);
		pt_buf_add(record, pt_utf8_cut(text, MAX_DATA - 1));
		pt_buf_char(record, '\0');
	}
	if (record->failed)
		return false;
	pt_store16(record->p + PT_EASYPROF_VALUE_LENGTH,
	    (uint16_t)(record->len - PT_EASYPROF_VALUE_DATA));
	record->p[PT_EASYPROF_VALUE_TYPE] = (char)(type - types);
	record->p[PT_EASYPROF_VALUE_IS_ARRAY] = (char)array;
	return whole;
}
