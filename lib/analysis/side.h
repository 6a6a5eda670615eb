/* The two sides of a comparison. A report on one profile has only the new. */
#ifndef PT_ANALYSIS_SIDE_H
#define PT_ANALYSIS_SIDE_H

enum pt_side {
	PT_NEW,
	PT_BASE,
	PT_SIDES
};

#endif
