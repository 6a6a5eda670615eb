/* The middle and the scatter of a few runs, in forms that one wild run cannot
 * move. */
#ifndef PT_ANALYSIS_SPREAD_H
#define PT_ANALYSIS_SPREAD_H

#include <stddef.h>

#include "base/number.h"

/* All zeros if there are no values. */
struct pt_spread {
	pt_weight median, min, max;
	/* The mean without the least and the greatest value, if that leaves
	 * any. */
	pt_weight trimmed_mean;
	size_t count;
};

/* These three reorder the values. The median of an even count is a mean. */
struct pt_spread pt_spread_of(pt_weight *, size_t count);
pt_weight pt_median(pt_weight *, size_t count);
double pt_median_real(double *, size_t count);

/* The median distance from the median (MAD). This overwrites the values. */
pt_weight pt_median_deviation(pt_weight *, size_t count);

/* The change from before, in percent; infinite if it starts from 0. */
double pt_change_percent(pt_weight before, pt_weight after);

#endif
