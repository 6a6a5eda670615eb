/* Short names that stay the same from one build to the next. */
#ifndef PT_TRANSFORM_SIMPLIFY_H
#define PT_TRANSFORM_SIMPLIFY_H

#include "base/buf.h"

/*
 * Put the name in an empty buffer, less its parameters, its template or type
 * arguments, and what compilers and runtimes number anew in each build.
 */
void pt_simplify(struct pt_buf *, struct pt_str name);

/*
 * The first pair of brackets with all in it, or else an empty text. Those of
 * "operator()" and of Go's "pkg.(*T)" are part of a name, and do not count.
 */
struct pt_str pt_next_brackets(struct pt_str name);

#endif
