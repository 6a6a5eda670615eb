# pt-report embeds its style, its script, and the script's hash, by which the
# page's content security policy knows it.
REPORT_HASH = $(B)/obj/lib/render/html/report.js.sha256

$(REPORT_HASH): lib/render/html/report.js
	@mkdir -p $(@D)
	sha256sum <$< | cut -c 1-64 | tr a-f A-F | basenc -d --base16 | base64 -w 0 >$@

$(B)/obj/lib/render/html/document.o: lib/render/html/report.css $(REPORT_HASH)
$(B)/obj/lib/render/html/document.o: PT_FLAGS += -Wa,-I$(dir $(REPORT_HASH))

# The README's picture of a report. "scripts/setup ci" installs what it needs.
report-picture: $(B)/bin/pt-report
	scripts/report-picture $< man/report.png

.PHONY: report-picture
