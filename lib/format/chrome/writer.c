#include "format/chrome/writer.h"

#include "base/text.h"

void
pt_chrome_write_time(struct pt_chrome_writer *w, int64_t time)
{
	char digits[PT_NUMBER_MAX];

	pt_buf_add(&w->text,
	    pt_str(
		digits, (size_t)(pt_chrome_put_time(digits, time) - digits)));
}

void
pt_chrome_write_begin(
    struct pt_chrome_writer *w, char phase, struct pt_str name, int64_t time)
{
	pt_buf_printf(&w->text,
	    "%s\n{\"ph\":\"%c\",\"name\":", w->any_event ? "," : "", phase);
	pt_quote_json(&w->text, name);
	pt_buf_add(&w->text, pt_buf_str(&w->place));
	pt_chrome_write_time(w, pt_chrome_shifted(w, time));
	w->any_event = true;
}

void
pt_chrome_write_end(struct pt_chrome_writer *w, const char *end)
{
	pt_buf_add(&w->text, pt_cstr(end));
	w->text.failed |= w->scratch.failed || w->place.failed;
	pt_output_drain(w->out, &w->text);
}
