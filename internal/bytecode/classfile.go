// Package bytecode reads class files and class paths, and says what differs
// between two class paths by meaning. Classes are decoded on demand.
//
// Operands name what the constant pool holds, never its indexes, so that two
// builds of a method can be compared. The package does not verify code.
package bytecode

import (
	"encoding/binary"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/jmhgate/jmhgate/profile"
)

const (
	maxClass = 16 << 20
	// maxDecoded bounds the memory that the methods of one call take.
	maxDecoded = 1 << 30
	opSize     = 48
	codeSize   = 96

	magic           = 0xCAFEBABE
	oldestVersion   = 45
	accPublic       = 0x0001
	accPrivate      = 0x0002
	accFinal        = 0x0010
	accSynchronized = 0x0020
	accAbstract     = 0x0400
	accSynthetic    = 0x1000
)

var (
	errTruncated = errors.New("the class file is truncated")
	errDecoded   = fmt.Errorf("the decoded bytecode is past the limit of %d GiB; give only the classes under test", maxDecoded>>30)
)

// Sniff reports whether head is the start of a class file.
func Sniff(head []byte) bool {
	// A universal binary of macOS has the same magic number, then a small count.
	return len(head) >= 8 && binary.BigEndian.Uint32(head) == magic && binary.BigEndian.Uint16(head[6:]) >= oldestVersion
}

// newClass starts to decode a class file, and takes the memory that it needs
// from room. The cursor stands after the constant pool.
func newClass(data []byte, room *int) (*class, cursor) {
	c := &class{room: room}
	if !Sniff(data) {
		c.fail(errors.New("not a class file"))
		return c, cursor{class: c}
	}
	in := cursor{c, data[8:]}
	c.readPool(&in)
	return c, in
}

// readMethods returns the methods of a class that have bytecode, in the file's order.
func readMethods(data []byte, room *int) ([]profile.Code, error) {
	c, in := newClass(data, room)
	methods := c.read(in)
	if c.err != nil {
		return nil, c.err
	}
	return methods, nil
}

// class is a class file being decoded. After the first error, every read gives zero.
type class struct {
	err        error
	room       *int
	pool       []constant
	bootstraps []cursor
}

func (c *class) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *class) spend(bytes int) {
	if *c.room -= bytes; *c.room < 0 {
		c.fail(errDecoded)
	}
}

// member is a field or a method.
type member struct {
	flags, name, descriptor int
	code                    cursor // without data, unless it has bytecode
	others                  []attribute
}

type attribute struct {
	name string
	body cursor
}

func (c *class) read(in cursor) []profile.Code {
	in.u2() // access flags
	internalName := c.className(in.u2())
	in.u2()               // superclass
	in.bytes(2 * in.u2()) // interfaces
	in.members()          // fields
	members := in.members()
	file := ""
	in.attributes(func(name string, body cursor) {
		switch name {
		case "SourceFile":
			file = sourcePath(internalName, c.utf8(body.u2()))
		case "BootstrapMethods":
			c.readBootstraps(body)
		}
	})
	var methods []profile.Code
	for _, m := range members {
		if m.code.data == nil || c.err != nil {
			continue
		}
		code := profile.Code{
			Method:       dotted(internalName) + "::" + c.utf8(m.name),
			Descriptor:   c.utf8(m.descriptor),
			File:         file,
			Synchronized: m.flags&accSynchronized != 0,
		}
		c.spend(codeSize + len(code.Method))
		code.Size, code.Ops = c.readCode(m.code)
		if c.err != nil {
			c.err = fmt.Errorf("method %q: %w", code.Method, c.err)
		}
		methods = append(methods, code)
	}
	return methods
}

// sourcePath puts a source file's name under its class's package. Some
// compilers record a whole path, of which only the last element is kept.
func sourcePath(internalName, source string) string {
	directory, _ := path.Split(internalName)
	return directory + source[strings.LastIndexAny(source, `/\`)+1:]
}

func dotted(internalName string) string { return strings.ReplaceAll(internalName, "/", ".") }

// cursor reads big-endian values from the front of data.
type cursor struct {
	class *class
	data  []byte
}

func (in *cursor) bytes(n int) []byte {
	if n < 0 || n > len(in.data) {
		in.class.fail(errTruncated)
	}
	if in.class.err != nil {
		return nil
	}
	taken := in.data[:n]
	in.data = in.data[n:]
	return taken
}

func (in *cursor) unsigned(width int) (n uint64) {
	for _, b := range in.bytes(width) {
		n = n<<8 | uint64(b)
	}
	return n
}

func (in *cursor) u1() int { return int(in.unsigned(1)) }
func (in *cursor) u2() int { return int(in.unsigned(2)) }
func (in *cursor) s1() int { return int(int8(in.unsigned(1))) }
func (in *cursor) s2() int { return int(int16(in.unsigned(2))) }
func (in *cursor) s4() int { return int(int32(in.unsigned(4))) }

func (in *cursor) ok() bool { return in.class.err == nil }

func (in *cursor) attributes(visit func(name string, body cursor)) {
	for n := in.u2(); n > 0 && in.ok(); n-- {
		name := in.class.utf8(in.u2())
		visit(name, cursor{in.class, in.bytes(in.s4())})
	}
}

func (in *cursor) members() []member {
	var members []member
	for n := in.u2(); n > 0 && in.ok(); n-- {
		m := member{flags: in.u2(), name: in.u2(), descriptor: in.u2()}
		in.attributes(func(name string, body cursor) {
			if name == "Code" {
				m.code = body
			} else {
				m.others = append(m.others, attribute{name, body})
			}
		})
		members = append(members, m)
	}
	return members
}
