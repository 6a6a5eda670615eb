# The assembler reads these into the object, so the compiler does not list them.
$(B)/obj/lib/render/flame.o: lib/render/flame.css lib/render/flame.js

# The README's flame graph.
PICTURE = man/flame.svg
picture: $(B)/bin/pt-flame
	$< --threads --title game.prof -o $(PICTURE) tests/data/game.prof

.PHONY: picture

# The README's picture of pt-view. It needs tmux and Python.
picture-view: $(B)/bin/pt-view
	scripts/picture-view $< >$(B)/view.svg
	mv $(B)/view.svg man/view.svg

.PHONY: picture-view
