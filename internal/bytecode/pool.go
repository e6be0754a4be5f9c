package bytecode

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode/utf16"

	"github.com/jmhgate/jmhgate/internal/read/stacks"
)

// The tags of constants (JVMS §4.4).
const (
	tagUTF8            = 1
	tagInteger         = 3
	tagFloat           = 4
	tagLong            = 5
	tagDouble          = 6
	tagClass           = 7
	tagString          = 8
	tagField           = 9
	tagMethod          = 10
	tagInterfaceMethod = 11
	tagNameAndType     = 12
	tagMethodHandle    = 15
	tagMethodType      = 16
	tagDynamic         = 17
	tagInvokeDynamic   = 18
	tagModule          = 19
	tagPackage         = 20
)

// maxArguments is how many arguments of a bootstrap method are shown.
const maxArguments = 16

type constant struct {
	tag           int
	first, second int    // indexes, or a method handle's kind and index
	bits          uint64 // of a number
	raw           []byte // of a UTF-8 constant, whole
	text          string // once described
	exact         string // once identified
	describing    bool   // true while its parts are described, to end a cycle
}

func (c *class) readPool(in *cursor) {
	count := in.u2()
	if count > len(in.data) {
		c.fail(errTruncated)
		return
	}
	c.pool = make([]constant, count)
	for i := 1; i < len(c.pool) && in.ok(); i++ {
		k := &c.pool[i]
		switch k.tag = in.u1(); k.tag {
		case tagUTF8:
			k.raw = in.bytes(in.u2())
			k.text = stacks.Clip(decodeModifiedUTF8(k.raw))
		case tagInteger, tagFloat:
			k.bits = in.unsigned(4)
		case tagLong, tagDouble:
			k.bits = in.unsigned(8)
			i++ // takes two entries
		case tagClass, tagString, tagMethodType, tagModule, tagPackage:
			k.first = in.u2()
		case tagField, tagMethod, tagInterfaceMethod, tagNameAndType, tagDynamic, tagInvokeDynamic:
			k.first, k.second = in.u2(), in.u2()
		case tagMethodHandle:
			k.first, k.second = in.u1(), in.u2()
		default:
			c.fail(fmt.Errorf("constant #%d has the unknown tag %d", i, k.tag))
		}
	}
}

// decodeModifiedUTF8 decodes the JVM's UTF-8, which writes UTF-16 units one by one.
func decodeModifiedUTF8(data []byte) string {
	if text := string(data); !strings.ContainsRune(text, '\uFFFD') {
		return text
	}
	units := make([]uint16, 0, len(data))
	for len(data) > 0 {
		unit, width := uint16(data[0]), 1
		switch {
		case unit >= 0xE0 && len(data) >= 3:
			unit, width = unit<<12|uint16(data[1]&0x3F)<<6|uint16(data[2]&0x3F), 3
		case unit >= 0xC0 && len(data) >= 2:
			unit, width = unit&0x1F<<6|uint16(data[1]&0x3F), 2
		}
		units, data = append(units, unit), data[width:]
	}
	return string(utf16.Decode(units))
}

func (c *class) readBootstraps(in cursor) {
	for n := in.u2(); n > 0 && in.ok(); n-- {
		c.bootstraps = append(c.bootstraps, in)
		in.u2()
		in.bytes(2 * in.u2())
	}
}

// at returns the constant at index, which must have the tag unless that is 0.
func (c *class) at(index, tag int) *constant {
	if index >= len(c.pool) || c.pool[index].tag == 0 || (tag != 0 && c.pool[index].tag != tag) {
		if c.err == nil {
			c.fail(fmt.Errorf("constant #%d is missing or of the wrong kind", index))
		}
		return &constant{}
	}
	return &c.pool[index]
}

func (c *class) utf8(index int) string      { return c.at(index, tagUTF8).text }
func (c *class) className(index int) string { return c.utf8(c.at(index, tagClass).first) }

func (c *class) nameAndType(index int) string {
	k := c.at(index, tagNameAndType)
	return c.utf8(k.first) + ":" + c.utf8(k.second)
}

// describe returns the constant at index as an operand.
func (c *class) describe(index int) string {
	k := c.at(index, 0)
	switch {
	case k.text != "" || c.err != nil:
	case k.describing:
		c.fail(fmt.Errorf("constant #%d refers to itself", index))
	default:
		k.describing = true
		k.text = stacks.Clip(c.spell(k))
		k.describing = false
		c.spend(len(k.text))
	}
	return k.text
}

func (c *class) spell(k *constant) string {
	switch k.tag {
	case tagInteger:
		return strconv.Itoa(int(int32(k.bits)))
	case tagLong:
		return strconv.FormatInt(int64(k.bits), 10) + "L"
	case tagFloat:
		return strconv.FormatFloat(float64(math.Float32frombits(uint32(k.bits))), 'g', -1, 32) + "f"
	case tagDouble:
		return strconv.FormatFloat(math.Float64frombits(k.bits), 'g', -1, 64) + "d"
	case tagString:
		return strconv.Quote(c.utf8(k.first))
	case tagClass:
		return stacks.ClassName(c.utf8(k.first))
	case tagField, tagMethod, tagInterfaceMethod:
		return stacks.ClassName(c.className(k.first)) + "." + c.nameAndType(k.second)
	case tagMethodType:
		return c.utf8(k.first)
	case tagMethodHandle:
		return c.describe(k.second)
	case tagDynamic, tagInvokeDynamic:
		return c.nameAndType(k.second) + " via " + c.bootstrap(k.first)
	}
	c.fail(fmt.Errorf("a constant with tag %d cannot be an operand", k.tag))
	return ""
}

// bootstrap names a bootstrap method with its arguments, which say what a
// lambda runs or how strings are joined.
func (c *class) bootstrap(index int) string {
	if index >= len(c.bootstraps) {
		c.fail(fmt.Errorf("bootstrap method %d is missing", index))
		return ""
	}
	in := c.bootstraps[index]
	method, _, _ := strings.Cut(c.describe(in.u2()), ":")
	var arguments []string
	for range in.u2() {
		if len(arguments) == maxArguments {
			arguments = append(arguments, "…")
			break
		}
		arguments = append(arguments, c.describe(in.u2()))
	}
	return strings.TrimPrefix(method, "java.lang.invoke.") + "(" + strings.Join(arguments, ", ") + ")"
}
