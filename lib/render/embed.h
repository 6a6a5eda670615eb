/* Files that the assembler copies into the program. */
#ifndef PT_RENDER_EMBED_H
#define PT_RENDER_EMBED_H

/*
 * Define a C string that holds a file, named from the top of the tree. The
 * compiler does not list it as a dependency, so a makefile must.
 */
#define PT_EMBED(name, path) \
	__asm__(".pushsection .rodata\n.globl " name "\n" name \
		":\n.incbin \"" path "\"\n.byte 0\n.popsection")

#endif
