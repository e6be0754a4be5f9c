package bytecode

import (
	"fmt"
	"path"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/profile"
)

// printedMethod is a method as `javap -c -l -p -s` prints it. Its operands are javap's.
type printedMethod struct {
	source, declaration, descriptor string
	ops                             []profile.Op
	lines                           map[int]int // by the bci at which they start
}

var (
	printedOp   = regexp.MustCompile(`^ +(\d+): ([a-z]\w*) *(.*)$`)
	printedCase = regexp.MustCompile(`^ +(-?\d+|default): (\d+)$`)
	printedLine = regexp.MustCompile(`^ +line (\d+): (\d+)$`)
)

// parseJavap returns the methods that have code, class by class.
func parseJavap(out string) [][]printedMethod {
	var classes [][]printedMethod
	var methods []printedMethod
	var m printedMethod
	for line := range strings.SplitSeq(strings.ReplaceAll(out, "\r\n", "\n"), "\n") {
		last := len(methods) - 1
		if parts := printedOp.FindStringSubmatch(line); parts != nil {
			bci, _ := strconv.Atoi(parts[1])
			if strings.HasSuffix(parts[2], "switch") {
				parts[3] = ""
			}
			methods[last].ops = append(methods[last].ops, profile.Op{BCI: bci, Name: parts[2], Operands: parts[3]})
		} else if parts := printedCase.FindStringSubmatch(line); parts != nil {
			op := &methods[last].ops[len(methods[last].ops)-1]
			op.Operands = strings.TrimPrefix(op.Operands+", "+parts[1]+": "+parts[2], ", ")
		} else if parts := printedLine.FindStringSubmatch(line); parts != nil {
			bci, _ := strconv.Atoi(parts[2])
			methods[last].lines[bci], _ = strconv.Atoi(parts[1])
		}
		switch {
		case line == "}":
			classes, methods, m = append(classes, methods), nil, printedMethod{}
		case line == "    Code:":
			m.lines = map[int]int{}
			methods = append(methods, m)
		case strings.HasPrefix(line, "Compiled from "):
			m.source = strings.Trim(strings.TrimPrefix(line, "Compiled from "), `"`)
		case strings.HasPrefix(line, "    descriptor: "):
			m.descriptor = strings.TrimPrefix(line, "    descriptor: ")
		case strings.HasPrefix(line, "  ") && !strings.HasPrefix(line, "   "):
			m.declaration = line
		}
	}
	return classes
}

// matchJavap reports each way in which got differs from what javap printed.
func matchJavap(t *testing.T, class string, got []profile.Code, want []printedMethod) {
	t.Helper()
	if len(got) != len(want) {
		t.Errorf("%s: got %d methods, want %d", class, len(got), len(want))
		return
	}
	for i, code := range got {
		if err := want[i].match(class, code); err != nil {
			t.Errorf("%s%s: %v", code.Method, code.Descriptor, err)
		}
	}
}

func (m printedMethod) match(class string, got profile.Code) error {
	name, _ := strings.CutPrefix(got.Method, strings.ReplaceAll(class, "/", ".")+"::")
	declared := " " + name + "("
	switch name {
	case "<init>":
		declared = " " + strings.ReplaceAll(class, "/", ".") + "("
	case "<clinit>":
		declared = " {};"
	}
	file := ""
	if m.source != "" {
		file = path.Join(path.Dir(class), path.Base(m.source))
	}
	if !strings.Contains(m.declaration, declared) || got.Descriptor != m.descriptor || got.File != file ||
		got.Synchronized != strings.Contains(m.declaration, " synchronized ") || len(got.Ops) != len(m.ops) {
		return fmt.Errorf("got %d instructions from %q, want %d of %s %s from %q", len(got.Ops), got.File, len(m.ops), m.declaration, m.descriptor, file)
	}
	line := 0
	for i, want := range m.ops {
		if start, ok := m.lines[want.BCI]; ok {
			line = start
		}
		if op := got.Ops[i]; op.BCI != want.BCI || op.Name != want.Name || op.Line != line || !sameOperands(class, op.Operands, want.Operands) {
			return fmt.Errorf("got %+v, want %+v on line %d", op, want, line)
		}
	}
	// javap prints no size, but a method ends in a return, a throw or a jump.
	last := m.ops[len(m.ops)-1]
	if width, known := map[string]int{"goto": 3, "goto_w": 5}[last.Name]; (known || last.Operands == "") && got.Size != last.BCI+max(width, 1) {
		return fmt.Errorf("got the size %d, after %+v", got.Size, last)
	}
	return nil
}

func sameOperands(class, got, printed string) bool {
	indexes, comment, resolved := strings.Cut(printed, "// ")
	if !resolved {
		return got == strings.Join(strings.Fields(printed), " ")
	}
	kind, value, _ := strings.Cut(comment, " ")
	if kind == "String" {
		return sameString(got, value)
	}
	value = strings.ReplaceAll(value, `"`, "")
	switch kind {
	case "int":
		return got == value
	case "long":
		return got == strings.ToUpper(value)
	case "float", "double":
		return got[len(got)-1] == kind[0] && sameFloat(got[:len(got)-1], value[:len(value)-1], map[string]int{"float": 32, "double": 64}[kind])
	case "class":
		if _, dimensions, multi := strings.Cut(indexes, ","); multi {
			return got == sourceName(value)+", "+strings.TrimSpace(dimensions)
		}
		return got == sourceName(value)
	case "InvokeDynamic", "Dynamic":
		_, site, _ := strings.Cut(value, ":")
		return strings.HasPrefix(got, site+" via ") || clipped(got, site)
	case "MethodType":
		return got == strings.TrimSpace(value)
	}
	owner, member, qualified := strings.Cut(value, ".")
	if !qualified {
		owner, member = class, value
	}
	want := sourceName(owner) + "." + member
	return got == want || clipped(got, want)
}

func clipped(got, whole string) bool {
	start, cut := strings.CutSuffix(got, "…")
	return cut && strings.HasPrefix(whole, start)
}

func sameFloat(got, want string, bits int) bool {
	g, errGot := strconv.ParseFloat(got, bits)
	w, errWant := strconv.ParseFloat(want, bits)
	return errGot == nil && errWant == nil && (g == w || got == "NaN" && want == "NaN")
}

// sameString allows for what javap loses: trailing blanks and lone surrogates.
// Of a string that was clipped it checks only that it is long.
func sameString(got, printed string) bool {
	text, err := strconv.Unquote(got)
	if err != nil {
		return strings.HasSuffix(got, "…") && len(got) > 1000
	}
	want, err := strconv.Unquote(`"` + strings.NewReplacer(`\\`, `\\`, `\'`, `'`).Replace(printed) + `"`)
	lossy := func(s string) string { return strings.TrimRight(strings.ReplaceAll(s, "\uFFFD", "?"), " ") }
	return err == nil && lossy(text) == lossy(want)
}

func sourceName(name string) string {
	if element, array := strings.CutPrefix(name, "["); array {
		if i := strings.Index("BCDFIJSZ", element); i >= 0 {
			return strings.Fields("byte char double float int long short boolean")[i] + "[]"
		}
		if element[0] == 'L' {
			element = element[1 : len(element)-1]
		}
		return sourceName(element) + "[]"
	}
	return strings.ReplaceAll(name, "/", ".")
}
