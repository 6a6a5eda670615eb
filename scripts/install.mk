# Installing and packaging.

BINDIR = $(DESTDIR)$(PREFIX)/bin
SHAREDIR = $(DESTDIR)$(PREFIX)/share
BASHDIR = $(SHAREDIR)/bash-completion/completions
ZSHDIR ?= $(SHAREDIR)/zsh/site-functions

NAMES := $(notdir $(TOOLS))
PAGES := $(notdir $(wildcard man/*.[157]))
BASH_COMPLETIONS := $(NAMES:%=$(B)/completions/bash/%)
ZSH_COMPLETIONS := $(NAMES:%=$(B)/completions/zsh/_%)

$(B)/completions/bash/%: $(B)/bin/% $(B)/bin/pt-decode $(B)/bin/pt-filter scripts/completions
	@mkdir -p $(@D)
	scripts/completions bash $< >$@

$(B)/completions/zsh/_%: $(B)/bin/% $(B)/bin/pt-decode $(B)/bin/pt-filter scripts/completions
	@mkdir -p $(@D)
	scripts/completions zsh $< >$@

completions: $(BASH_COMPLETIONS) $(ZSH_COMPLETIONS)

install: $(TOOLS) completions
	install -D -m 755 -t '$(BINDIR)' $(TOOLS)
	install -D -m 644 -t '$(BASHDIR)' $(BASH_COMPLETIONS)
	install -D -m 644 -t '$(ZSHDIR)' $(ZSH_COMPLETIONS)
	install -D -m 644 -t '$(SHAREDIR)/doc/pt' README.md tests/data/game.prof
	for n in 1 5 7; do \
		install -D -m 644 -t '$(SHAREDIR)'/man/man$$n man/*.$$n || exit; \
	done

uninstall:
	for name in $(NAMES); do \
		rm -f '$(BINDIR)'/$$name '$(BASHDIR)'/$$name '$(ZSHDIR)'/_$$name; \
	done
	for page in $(PAGES); do rm -f '$(SHAREDIR)'/man/man$${page##*.}/$$page; done
	rm -f '$(SHAREDIR)/doc/pt/README.md' '$(SHAREDIR)/doc/pt/game.prof'
	rmdir '$(SHAREDIR)/doc/pt' 2>/dev/null || :

dist:
	@mkdir -p $(B)
	git archive --prefix=pt-$(VERSION)/ -o $(B)/pt-$(VERSION).tar.gz HEAD

deb: $(TOOLS) completions
	rm -rf $(B)/deb
	$(MAKE) install DESTDIR=$(B)/deb PREFIX=/usr \
		ZSHDIR=$(B)/deb/usr/share/zsh/vendor-completions
	scripts/make-deb $(B)/deb $(VERSION) $(B)

.PHONY: completions deb dist install uninstall
