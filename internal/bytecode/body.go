package bytecode

import (
	"errors"
	"fmt"
	"strings"
)

// bodyMeaning returns a digest of a Code attribute, the size of its bytecode,
// and its first and last source line. Jumps count instructions, not bytes,
// because a larger constant pool widens some instructions.
func (c *class) bodyMeaning(in cursor) (sum string, size int, lines [2]int) {
	var text strings.Builder
	text.Write(in.bytes(4)) // depth of the stack, number of locals
	size = in.s4()
	code := cursor{c, in.bytes(size)}
	ordinals := map[int]int{}
	var targets []int
	for len(code.data) > 0 && code.ok() {
		bci := size - len(code.data)
		ordinals[bci] = len(ordinals)
		targets = append(targets, code.writeInstruction(&text, bci)...)
	}
	ordinals[size] = len(ordinals)
	for n := in.u2(); n > 0 && in.ok(); n-- {
		targets = append(targets, in.u2(), in.u2(), in.u2())
		text.WriteString("\ncatch " + c.identify(in.u2()))
	}
	for _, target := range targets {
		ordinal, found := ordinals[target]
		if !found {
			c.fail(fmt.Errorf("no instruction starts at bci %d", target))
		}
		fmt.Fprintf(&text, "\nto %d", ordinal)
	}
	in.attributes(func(name string, body cursor) {
		switch name {
		case "LineNumberTable":
			for n := body.u2(); n > 0 && body.ok(); n-- {
				body.u2()
				line := body.u2()
				if lines[0] == 0 || line < lines[0] {
					lines[0] = line
				}
				lines[1] = max(lines[1], line)
			}
		case "StackMapTable", "LocalVariableTable", "LocalVariableTypeTable", "CharacterRangeTable",
			"RuntimeVisibleTypeAnnotations", "RuntimeInvisibleTypeAnnotations": // reflection cannot see those inside a body
		default:
			fmt.Fprintf(&text, "\n%q %q", name, body.data)
		}
	})
	if len(in.data) > 0 {
		c.fail(errors.New("a method's code has bytes after its end"))
	}
	c.spend(text.Len())
	return digest(text.String()), size, lines
}

// writeInstruction writes the instruction at bci without its jumps, which it returns.
func (in *cursor) writeInstruction(text *strings.Builder, bci int) (targets []int) {
	name := in.mnemonic(bci)
	text.WriteString("\n" + strings.TrimSuffix(name, "_w") + " ")
	switch form := layoutOf(name); form {
	case local, signedByte, primitiveArray:
		text.Write(in.bytes(1))
	case increment, signedShort:
		text.Write(in.bytes(2))
	case narrowConstant:
		text.WriteString(in.class.identify(in.u1()))
	case wideConstant:
		text.WriteString(in.class.identify(in.u2()))
	case call:
		text.WriteString(in.class.identify(in.u2()))
		text.Write(in.bytes(2))
	case multiArray:
		text.WriteString(in.class.identify(in.u2()))
		text.Write(in.bytes(1))
	case branch:
		targets = []int{bci + in.s2()}
	case wideBranch:
		targets = []int{bci + in.s4()}
	case tableSwitch, lookupSwitch:
		fallback, cases := in.switchCases(form, bci)
		targets = []int{fallback}
		for _, one := range cases {
			fmt.Fprintf(text, "%d,", one.key)
			targets = append(targets, one.target)
		}
	case widened:
		name, operands := in.widened(bci)
		text.WriteString(name + " " + operands)
	}
	return targets
}
