#include "symbol/unwind.h"

#include <dwarf.h>
#include <stdlib.h>

#include "base/array.h"
#include "base/bytes.h"
#include "codec/wire.h"

#define VALUES_MAX 16
#define EXPRESSION_MAX 64

/* arm64 signs return addresses in the bits above these. */
#define ARM64_ADDRESS_MASK (((uint64_t)1 << 48) - 1)

/*
 * A rule is a run of operations, each a byte and a zigzag varint. They are
 * DWARF's, and these, which have numbers that DWARF does not use.
 */
enum {
	SET_CFA = 1,       /* pop the frame's address */
	LOAD_REGISTER = 2, /* pop the address of a saved register */
	SET_REGISTER = 4,  /* pop a register's value */
	RETURN = 5,        /* the register holds the return address */
	SIGNAL_FRAME = 7,  /* the caller was interrupted, and made no call */
};

static void
emit(struct pt_buf *rule, unsigned op, uint64_t operand)
{
	char bytes[1 + PT_VARINT_MAX] = {(char)op};
	const char *end =
	    pt_wire_put_varint(bytes + 1, operand << 1 ^ -(operand >> 63));

	pt_buf_add(rule, pt_str(bytes, (size_t)(end - bytes)));
}

/* Returns whether the result is a value, and not the address of one. */
static bool
emit_expression(struct pt_buf *rule, const Dwarf_Op *ops, size_t count)
{
	bool is_value = false;

	for (size_t i = 0; i < PT_MIN(count, EXPRESSION_MAX); i++) {
		const Dwarf_Op *op = &ops[i];
		const bool names_register =
		    op->atom == DW_OP_regx || op->atom == DW_OP_bregx;

		is_value |=
		    op->atom == DW_OP_regx || op->atom == DW_OP_stack_value;
		if (names_register && op->number < PT_REGISTERS)
			emit(rule, DW_OP_breg0 + (unsigned)op->number,
			    op->atom == DW_OP_bregx ? op->number2 : 0);
		else if (op->atom >= DW_OP_lit0 && op->atom <= DW_OP_lit31)
			emit(rule, DW_OP_consts, op->atom - DW_OP_lit0);
		else if (op->atom >= DW_OP_const1u && op->atom <= DW_OP_consts)
			emit(rule, DW_OP_consts, op->number);
		else if (op->atom != DW_OP_stack_value)
			emit(rule, op->atom, op->number);
	}
	return is_value;
}

/*
 * libdw calls a register undefined if the function does not touch it, so that
 * matters only for the return address.
 */
static void
emit_frame(struct pt_buf *rule, Dwarf_Frame *frame, int registers)
{
	Dwarf_Op room[3], *ops;
	bool is_signal = false, returns = true;
	const int link = dwarf_frame_info(frame, NULL, NULL, &is_signal);
	size_t count;

	if (link < 0 || link >= registers ||
	    dwarf_frame_cfa(frame, &ops, &count) != 0)
		return;
	if (is_signal)
		emit(rule, SIGNAL_FRAME, 0);
	emit_expression(rule, ops, count);
	emit(rule, SET_CFA, 0);
	for (int r = 0; r < registers; r++) {
		if (dwarf_frame_register(frame, r, room, &ops, &count) != 0)
			return;
		if (count > 0)
			emit(rule,
			    emit_expression(rule, ops, count) ? SET_REGISTER :
								LOAD_REGISTER,
			    (uint64_t)r);
		else if (r == link && ops != NULL)
			returns = false;
	}
	if (returns)
		emit(rule, RETURN, (uint64_t)link);
}

bool
pt_unwind_compile(
    Dwarf_CFI *cfi, unsigned machine, uint64_t address, struct pt_buf *rule)
{
	Dwarf_Frame *frame;

	if (cfi == NULL || (machine != EM_X86_64 && machine != EM_AARCH64) ||
	    dwarf_cfi_addrframe(cfi, address, &frame) != 0)
		return false;
	emit_frame(
	    rule, frame, machine == EM_X86_64 ? PT_X86_PC + 1 : PT_REGISTERS);
	free(frame);
	return true;
}

/* CFA = fp + 16; fp is saved at CFA - 16, and the return address at CFA - 8. */
struct pt_str
pt_unwind_frame_pointer_rule(unsigned machine)
{
	if (machine == EM_X86_64)
		return PT_STR("\x76\x20\1\0\x76\0\2\x0c\x76\x10\2\x20\5\x20");
	return PT_STR("\x8d\x20\1\0\x8d\0\2\x3a\x8d\x10\2\x3c\5\x3c");
}

/* On x86-64 the return address is on top of the stack; on arm64, in x30. */
struct pt_str
pt_unwind_entry_rule(unsigned machine)
{
	if (machine == EM_X86_64)
		return PT_STR("\x77\x10\1\0\x77\0\2\x20\5\x20");
	return machine == EM_AARCH64 ? PT_STR("\x8f\0\1\0\5\x3c") : PT_STR("");
}

struct machine {
	const struct pt_unwinder *callee;
	uint64_t values[VALUES_MAX], cfa;
	size_t count;
	bool lost; /* the expression needed bytes that were not recorded */
};

static bool
load(const struct pt_unwinder *u, uint64_t address, uint64_t *value)
{
	const uint64_t offset = address - u->stack_start;

	if (u->stack.len < 8 || offset > u->stack.len - 8)
		return false;
	*value = pt_load64(u->stack.p + offset);
	return true;
}

static bool
push(struct machine *m, uint64_t value)
{
	if (m->count == VALUES_MAX)
		return false;
	m->values[m->count++] = value;
	return true;
}

static bool
apply_binary(unsigned op, uint64_t *a, uint64_t b)
{
	switch (op) {
	case DW_OP_and:
		*a &= b;
		return true;
	case DW_OP_or:
		*a |= b;
		return true;
	case DW_OP_plus:
		*a += b;
		return true;
	case DW_OP_minus:
		*a -= b;
		return true;
	case DW_OP_mul:
		*a *= b;
		return true;
	case DW_OP_shl:
		*a <<= b % 64;
		return true;
	case DW_OP_shr:
		*a >>= b % 64;
		return true;
	case DW_OP_ge:
		*a = (int64_t)*a >= (int64_t)b;
		return true;
	case DW_OP_lt:
		*a = (int64_t)*a < (int64_t)b;
		return true;
	default:
		return false;
	}
}

/* One of DWARF's own operations. */
static bool
evaluate(struct machine *m, unsigned op, uint64_t operand)
{
	uint64_t *top;

	if (op >= DW_OP_breg0 && op <= DW_OP_breg31)
		return push(
		    m, m->callee->registers[op - DW_OP_breg0] + operand);
	if (op == DW_OP_call_frame_cfa || op == DW_OP_consts)
		return push(m, op == DW_OP_consts ? operand : m->cfa);
	if (m->count == 0)
		return false;
	top = &m->values[m->count - 1];
	if (op == DW_OP_plus_uconst)
		*top += operand;
	else if (op == DW_OP_deref)
		m->lost |= !load(m->callee, *top, top);
	else if (op == DW_OP_drop)
		m->count--;
	else
		return --m->count > 0 && apply_binary(op, top - 1, *top);
	return true;
}

/* The stack must unwind, or a damaged rule could go round for ever. */
static bool
enter_caller(struct pt_unwinder *u, const uint64_t *registers, uint64_t pc,
    bool is_signal)
{
	const bool is_x86 = u->machine == EM_X86_64;
	const unsigned sp = is_x86 ? PT_X86_SP : PT_ARM64_SP;

	if (!is_x86)
		pc &= ARM64_ADDRESS_MASK;
	if (pc == 0 || registers[sp] < u->registers[sp] ||
	    (registers[sp] == u->registers[sp] && (!u->exact || is_signal)))
		return false;
	memcpy(u->registers, registers, sizeof(u->registers));
	u->pc = pc;
	u->exact = is_signal;
	return true;
}

/*
 * A register whose saved copy is not in the recording keeps its value. That is
 * right in an epilogue, where it has been popped already.
 */
bool
pt_unwind_step(struct pt_unwinder *u, struct pt_str rule)
{
	const unsigned sp = u->machine == EM_X86_64 ? PT_X86_SP : PT_ARM64_SP;
	uint64_t registers[PT_REGISTERS], operand, unknown = 0;
	struct machine m = {.callee = u};
	struct pt_wire w = pt_wire(rule);
	bool is_signal = false;

	memcpy(registers, u->registers, sizeof(registers));
	while (w.p < w.end) {
		const unsigned op = *w.p++;

		if (!pt_wire_varint(&w, &operand))
			return false;
		operand = operand >> 1 ^ -(operand & 1);
		if (op > SIGNAL_FRAME || op == DW_OP_deref) {
			if (!evaluate(&m, op, operand))
				return false;
			continue;
		}
		if (operand >= PT_REGISTERS)
			return false;
		if (op == RETURN)
			return !(unknown >> operand & 1) &&
			    enter_caller(
				u, registers, registers[operand], is_signal);
		if (op == SIGNAL_FRAME)
			is_signal = true;
		else if (m.count == 0 || (op == SET_CFA && m.lost))
			return false;
		else if (op == SET_CFA)
			registers[sp] = m.cfa = m.values[m.count - 1];
		else if (op == SET_REGISTER && !m.lost)
			registers[operand] = m.values[m.count - 1];
		else if (m.lost ||
		    !load(u, m.values[m.count - 1], &registers[operand]))
			unknown |= (uint64_t)1 << operand;
		m.count = 0;
		m.lost = false;
	}
	return false;
}
