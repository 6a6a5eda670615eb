#include "codec/code_units.h"

void
pt_add_code_unit(struct pt_buf *b, uint16_t unit)
{
	static const uint8_t lead[] = {0, 0xc0, 0xe0, 0xf0};
	uint32_t point = unit;
	int more;

	if (unit >> 10 == 0x37 && b->len >= 3) {
		const uint8_t *high = (const uint8_t *)b->p + b->len - 3;

		if (high[0] == 0xed && high[1] >> 4 == 0xa) {
			point = 0x10000 + ((high[1] & 0xfu) << 16) +
			    ((high[2] & 0x3fu) << 10) + (unit & 0x3ffu);
			b->len -= 3;
		}
	}
	more = (point >= 0x80) + (point >= 0x800) + (point >= 0x10000);
	pt_buf_char(b, (char)(lead[more] | point >> 6 * more));
	while (more-- > 0)
		pt_buf_char(b, (char)(0x80 | (point >> 6 * more & 0x3f)));
}
