// clang --target=aarch64-linux-gnu -march=armv8.3-a -fuse-ld=lld -nostdlib \
//     -shared -Wl,--build-id,-z,max-page-size=4096,-z,pac-plt,-Ttext=0x1000 \
//     -o symbols/arm64 arm64.s
	.text
	.type leaf, %function
leaf:				// 0x1000: the return address is still in x30
	.cfi_startproc
	nop
	ret
	.cfi_endproc
	.size leaf, . - leaf

	.type middle, %function
middle:				// 0x1008: it signs its return address
	.cfi_startproc
	paciasp
	.cfi_negate_ra_state
inside:				// a label must not split its function
	stp x29, x30, [sp, #-32]!
	.cfi_def_cfa_offset 32
	.cfi_offset x29, -32
	.cfi_offset x30, -24
	bl leaf			// returns to 0x1014, the start of outer
	.cfi_endproc
	.size middle, . - middle

	.type outer, %function
outer:				// 0x1014: its frame is found from x29
	.cfi_startproc
	.cfi_def_cfa x29, 16
	.cfi_offset x29, -16
	.cfi_offset x30, -8
	bl middle		// returns to 0x1018
	bl imported
	.cfi_endproc
	.size outer, . - outer

start:				// 0x101c: the outermost frame, and only a label
	.cfi_startproc
	.cfi_undefined x30
	bl outer		// returns to 0x1020
	bl second		// pac-plt makes the entries longer than usual
	.cfi_endproc
