package bytecode

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jmhgate/jmhgate/profile"
)

// maxCode is the JVM's own limit on a method's bytecode.
const maxCode = 65535

// readCode decodes a Code attribute.
func (c *class) readCode(in cursor) (size int, ops []profile.Op) {
	in.bytes(4) // depth of the stack, number of locals
	size = in.s4()
	if size > maxCode {
		c.fail(fmt.Errorf("%d bytes of bytecode are more than the JVM allows", size))
	}
	code := cursor{c, in.bytes(size)}
	in.bytes(8 * in.u2()) // exception handlers
	ops = make([]profile.Op, 0, len(code.data))
	for len(code.data) > 0 && code.ok() {
		ops = append(ops, code.op(size-len(code.data)))
	}
	ops = slices.Clone(ops) // drops the spare room
	c.spend(opSize * len(ops))
	setLines(ops, &in)
	return size, ops
}

// setLines reads the line tables among a Code attribute's own attributes.
func setLines(ops []profile.Op, in *cursor) {
	type entry struct{ bci, line int }
	var table []entry
	in.attributes(func(name string, body cursor) {
		if name != "LineNumberTable" {
			return
		}
		for n := body.u2(); n > 0 && body.ok(); n-- {
			table = append(table, entry{body.u2(), body.u2()})
		}
	})
	slices.SortStableFunc(table, func(x, y entry) int { return cmp.Compare(x.bci, y.bci) })
	line := 0
	for i := range ops {
		for len(table) > 0 && table[0].bci <= ops[i].BCI {
			line, table = table[0].line, table[1:]
		}
		ops[i].Line = line
	}
}

func (in *cursor) mnemonic(bci int) string {
	opcode := in.u1()
	if opcode >= len(mnemonics) {
		in.class.fail(fmt.Errorf("unknown opcode %d at bci %d", opcode, bci))
		return ""
	}
	return mnemonics[opcode]
}

// op decodes the instruction at bci. A jump's operand is the bci of its target.
func (in *cursor) op(bci int) profile.Op {
	op := profile.Op{BCI: bci, Name: in.mnemonic(bci)}
	switch form := layoutOf(op.Name); form {
	case local:
		op.Operands = strconv.Itoa(in.u1())
	case increment:
		op.Operands = fmt.Sprintf("%d, %d", in.u1(), in.s1())
	case signedByte:
		op.Operands = strconv.Itoa(in.s1())
	case signedShort:
		op.Operands = strconv.Itoa(in.s2())
	case narrowConstant:
		op.Operands = in.class.describe(in.u1())
	case wideConstant:
		op.Operands = in.class.describe(in.u2())
	case call:
		op.Operands = in.class.describe(in.u2())
		in.u2()
	case primitiveArray:
		op.Operands = primitiveTypes[in.u1()]
	case multiArray:
		op.Operands = fmt.Sprintf("%s, %d", in.class.describe(in.u2()), in.u1())
		in.class.spend(len(op.Operands))
	case branch:
		op.Operands = strconv.Itoa(bci + in.s2())
	case wideBranch:
		op.Operands = strconv.Itoa(bci + in.s4())
	case tableSwitch, lookupSwitch:
		op.Operands = in.cases(form, bci)
		in.class.spend(len(op.Operands))
	case widened:
		op.Name, op.Operands = in.widened(bci)
	}
	return op
}

// widened decodes the instruction after a wide prefix, and names it as javap does.
func (in *cursor) widened(bci int) (name, operands string) {
	name = in.mnemonic(bci)
	switch layoutOf(name) {
	case local:
		operands = strconv.Itoa(in.u2())
	case increment:
		operands = fmt.Sprintf("%d, %d", in.u2(), in.s2())
	default:
		in.class.fail(fmt.Errorf("%s at bci %d has no wide form", name, bci))
	}
	return name + "_w", operands
}

// cases decodes a switch as "1: 28, 2: 31, default: 34".
func (in *cursor) cases(form layout, bci int) string {
	fallback, cases := in.switchCases(form, bci)
	var text strings.Builder
	for _, one := range cases {
		fmt.Fprintf(&text, "%d: %d, ", one.key, one.target)
	}
	return text.String() + "default: " + strconv.Itoa(fallback)
}

type switchCase struct{ key, target int }

func (in *cursor) switchCases(form layout, bci int) (fallback int, cases []switchCase) {
	in.bytes(3 - bci%4) // aligns the table
	fallback = bci + in.s4()
	var key, count int
	if form == tableSwitch {
		key = in.s4()
		count = in.s4() - key + 1
	} else {
		count = in.s4()
	}
	for ; count > 0 && in.ok(); count-- {
		if form == lookupSwitch {
			key = in.s4()
		}
		cases = append(cases, switchCase{key, bci + in.s4()})
		key++
	}
	return fallback, cases
}
