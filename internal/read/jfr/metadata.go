package jfr

import (
	"errors"
	"fmt"
	"strconv"
)

const stringType = "java.lang.String"

// valueType is the layout of an event or a constant. Each chunk declares its
// own, so fields are found by name and may differ between JDKs.
type valueType struct {
	name    string
	fields  []field
	width   int  // in bytes, of a primitive that is not compressed
	integer bool // a compressed primitive
	// pool holds the chunk's constants of this type, undecoded.
	pool map[int64][]byte
}

type field struct {
	name   string
	typ    *valueType
	array  bool
	pooled bool // holds a key of typ's pool in place of the value
}

func newType(name string) *valueType {
	t := &valueType{name: name}
	switch name {
	case "boolean", "byte":
		t.width = 1
	case "float":
		t.width = 4
	case "double":
		t.width = 8
	case "char", "short", "int", "long":
		t.integer = true
	}
	return t
}

// element is a node of the metadata's tree, with the attributes that matter.
type element struct {
	tag, name, id, class string
	array, pooled        bool
	children             []element
}

var errMetadata = errors.New("the metadata is damaged")

// readTypes decodes the body of a metadata event into types by their ids.
func readTypes(c cursor) (map[int64]*valueType, error) {
	c.long() // start time
	c.long() // duration
	c.long() // serial number
	texts := make([]string, c.count())
	for i := range texts {
		texts[i] = c.text()
	}
	root := readElement(&c, texts, 0)
	if c.err != nil {
		return nil, c.err
	}
	var classes []element
	for _, section := range root.children {
		classes = append(classes, section.tagged("class")...)
	}
	return linkTypes(classes)
}

func readElement(c *cursor, texts []string, depth int) element {
	text := func() string {
		i := c.long()
		if i < 0 || i >= int64(len(texts)) || depth > maxNesting {
			c.fail(errMetadata)
			return ""
		}
		return texts[i]
	}
	e := element{tag: text()}
	for range c.count() {
		switch key, value := text(), text(); key {
		case "name":
			e.name = value
		case "id":
			e.id = value
		case "class":
			e.class = value
		case "dimension":
			e.array = value != "0"
		case "constantPool":
			e.pooled = value != "false"
		}
	}
	for n := c.count(); n > 0 && c.err == nil; n-- {
		if child := readElement(c, texts, depth+1); child.tag == "metadata" || child.tag == "class" || child.tag == "field" {
			e.children = append(e.children, child)
		}
	}
	return e
}

func (e element) tagged(tag string) []element {
	var found []element
	for _, child := range e.children {
		if child.tag == tag {
			found = append(found, child)
		}
	}
	return found
}

func linkTypes(classes []element) (map[int64]*valueType, error) {
	types := make(map[int64]*valueType, len(classes))
	declared := make([]*valueType, len(classes))
	for i, class := range classes {
		id, err := strconv.ParseInt(class.id, 10, 64)
		if err != nil {
			return nil, fmt.Errorf("%w: type %q has no id", errMetadata, class.name)
		}
		declared[i] = newType(class.name)
		types[id] = declared[i]
	}
	for i, class := range classes {
		for _, f := range class.tagged("field") {
			id, err := strconv.ParseInt(f.class, 10, 64)
			if err != nil || types[id] == nil {
				return nil, fmt.Errorf("%w: field %q of %q has no type", errMetadata, f.name, class.name)
			}
			declared[i].fields = append(declared[i].fields, field{name: f.name, typ: types[id], array: f.array, pooled: f.pooled})
		}
	}
	return types, nil
}
