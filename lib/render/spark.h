/* The blocks that sparklines are drawn with. */
#ifndef PT_RENDER_SPARK_H
#define PT_RENDER_SPARK_H

#include <stddef.h>

#define PT_SPARK_TOP 7

/* The level is from 0 to PT_SPARK_TOP. */
static inline const char *
pt_spark_block(size_t level)
{
	static const char *const blocks[PT_SPARK_TOP + 1] = {
	    "▁", "▂", "▃", "▄", "▅", "▆", "▇", "█"};

	return blocks[level];
}

#endif
