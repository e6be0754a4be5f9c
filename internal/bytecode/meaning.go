package bytecode

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// meaning is a class without what a compiler may vary freely: debug data, stack
// maps, the order of constants and methods, and the width of instructions.
// Unlike the text of a profile.Op, it is never shortened.
type meaning struct {
	name, file string
	flags      int
	supertypes []string          // the superclass, then the interfaces
	shape      map[string]string // by the phrase that names the part
	fields     map[signature]int // their flags
	methods    map[signature]method
	class      *class
}

type signature struct{ name, descriptor string }

type method struct {
	flags      int
	attributes map[string]string // by phrase, without the code
	body       string            // a digest, or "" without code
	size       int
	lines      [2]int
	code       cursor
}

var errMisplaced = errors.New("the class file is not where its name puts it")

// meaning decodes a class of the path.
func (p *Path) meaning(class string) (*meaning, error) {
	data, err := p.Class(class)
	if err != nil {
		return nil, err
	}
	m, err := readMeaning(data)
	if err == nil && m.name != class {
		return nil, errMisplaced
	}
	return m, err
}

func readMeaning(data []byte) (*meaning, error) {
	c, in := newClass(data, new(maxDecoded))
	if c.err != nil {
		return nil, c.err
	}
	m := &meaning{flags: in.u2(), fields: map[signature]int{}, methods: map[signature]method{}, class: c}
	self := in.u2()
	m.name = dotted(c.className(self))
	super := in.u2()
	interfaces := in.indexes()
	fields, methods := in.members(), in.members()
	var attributes []attribute
	in.attributes(func(name string, body cursor) {
		switch name {
		case "SourceFile":
			m.file = sourcePath(c.className(self), c.utf8(body.u2()))
		case "BootstrapMethods": // part of the bodies that use them
			c.readBootstraps(body)
		default:
			attributes = append(attributes, attribute{name, body})
		}
	})
	if len(in.data) > 0 {
		c.fail(errors.New("the class file has bytes after its end"))
	}
	m.shape = c.attributeMeanings(attributes, c.identify(self))
	m.shape["class version"] = string(data[4:8])
	m.shape["flags"] = strconv.Itoa(m.flags)
	m.shape["superclass"] = c.identify(super)
	m.shape["interfaces"] = c.identifyAll(interfaces)
	for _, index := range append([]int{super}, interfaces...) {
		if index != 0 {
			m.supertypes = append(m.supertypes, dotted(c.className(index)))
		}
	}
	m.addFields(fields)
	m.addMethods(methods)
	return m, c.err
}

// addFields keeps the order of the fields, which decides an object's layout.
func (m *meaning) addFields(fields []member) {
	c, parts := m.class, map[string][]string{}
	for _, f := range fields {
		m.fields[signature{c.utf8(f.name), c.utf8(f.descriptor)}] = f.flags
		id := c.identify(f.name) + c.identify(f.descriptor)
		parts["fields"] = append(parts["fields"], id, strconv.Itoa(f.flags))
		if f.code.data != nil {
			c.fail(errors.New("a field has code"))
		}
		for phrase, text := range c.attributeMeanings(f.others, "") {
			parts[phrase] = append(parts[phrase], id, text)
		}
	}
	for phrase, texts := range parts {
		m.shape[phrase] += fmt.Sprintf(" of fields %q", texts)
	}
}

func (m *meaning) addMethods(methods []member) {
	c := m.class
	for _, declared := range methods {
		id := signature{c.wholeUTF8(declared.name), c.wholeUTF8(declared.descriptor)}
		if _, twice := m.methods[id]; twice {
			c.fail(fmt.Errorf("method %q is declared twice", id.name))
		}
		one := method{flags: declared.flags, code: declared.code, attributes: c.attributeMeanings(declared.others, "")}
		if declared.code.data != nil {
			one.body, one.size, one.lines = c.bodyMeaning(declared.code)
		}
		m.methods[id] = one
	}
}

func (c *class) wholeUTF8(index int) string {
	raw := c.at(index, tagUTF8).raw
	if c.spend(len(raw)); c.err != nil {
		return ""
	}
	return decodeModifiedUTF8(raw)
}

// changedParts returns the keys whose values differ.
func changedParts(base, head map[string]string) []string {
	all := maps.Clone(base)
	maps.Copy(all, head)
	return slices.DeleteFunc(slices.Collect(maps.Keys(all)), func(key string) bool { return base[key] == head[key] })
}

// indexes reads a count, and that many indexes of constants.
func (in *cursor) indexes() []int {
	var indexes []int
	for n := in.u2(); n > 0 && in.ok(); n-- {
		indexes = append(indexes, in.u2())
	}
	return indexes
}

func (c *class) identifyAll(indexes []int) string {
	var text strings.Builder
	for _, index := range indexes {
		text.WriteString(c.identify(index))
	}
	c.spend(text.Len())
	return text.String()
}

// identify returns a short text that is the same for two constants only if
// they are equal. Index 0 stands for none.
func (c *class) identify(index int) string {
	if index == 0 {
		return "()"
	}
	k := c.at(index, 0)
	switch {
	case k.exact != "" || c.err != nil:
		return k.exact
	case k.describing:
		c.fail(fmt.Errorf("constant #%d refers to itself", index))
		return ""
	}
	k.describing = true
	var text string
	switch k.tag {
	case tagUTF8:
		text = strconv.Quote(string(k.raw))
	case tagInteger, tagFloat, tagLong, tagDouble:
		text = strconv.FormatUint(k.bits, 16)
	case tagMethodHandle:
		text = strconv.Itoa(k.first) + c.identify(k.second)
	case tagDynamic, tagInvokeDynamic:
		if k.first >= len(c.bootstraps) {
			c.fail(fmt.Errorf("bootstrap method %d is missing", k.first))
			break
		}
		in := c.bootstraps[k.first]
		text = c.identify(k.second) + c.identify(in.u2()) + c.identifyAll(in.indexes())
	default:
		text = c.identify(k.first) + c.identify(k.second)
	}
	if len(text) > 64 { // constants nest, so their text could grow exponentially
		text = digest(text)
	}
	k.describing, k.exact = false, "("+strconv.Itoa(k.tag)+" "+text+")"
	return k.exact
}
