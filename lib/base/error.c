#include "base/error.h"

#include <stdio.h>
#include <string.h>

void
pt_error_set(struct pt_error *e, bool fatal, const char *format, ...)
{
	va_list args;

	va_start(args, format);
	vsnprintf(e->text, sizeof(e->text), format, args);
	va_end(args);
	e->fatal = fatal;
}

void
pt_error_prefix(struct pt_error *e, const char *format, ...)
{
	char place[sizeof(e->text) / 2], cause[sizeof(e->text)];
	va_list args;

	va_start(args, format);
	vsnprintf(place, sizeof(place), format, args);
	va_end(args);
	memcpy(cause, e->text, sizeof(cause));
	pt_error_set(e, e->fatal, "%s: %s", place, cause);
}

void
pt_warn(const struct pt_diag *diag, const char *format, ...)
{
	char text[2048];
	va_list args;

	if (diag == NULL || diag->warn == NULL)
		return;
	va_start(args, format);
	vsnprintf(text, sizeof(text), format, args);
	va_end(args);
	diag->warn(diag->context, text);
}
