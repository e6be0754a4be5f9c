package bytecode

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func mustDiff(t *testing.T, base, head *Path) Difference {
	t.Helper()
	d, err := Diff(base, head)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// summary words a change as "A [fields] changed +added -removed".
func summary(c ClassChange) string {
	words := []string{strings.TrimPrefix(c.Name, packageOf(c.Name))}
	if c.Shape != nil {
		words = append(words, fmt.Sprint(c.Shape))
	}
	for _, m := range c.Methods {
		mark := map[[2]bool]string{{true, false}: "+", {false, true}: "-"}[[2]bool{m.BaseSize < 0, m.HeadSize < 0}]
		words = append(words, mark+strings.TrimPrefix(m.Name, c.Name+"::"))
	}
	return strings.Join(words, " ")
}

func checkChanges(t *testing.T, base, head *Path) {
	t.Helper()
	d := mustDiff(t, base, head)
	groups, err := Linked(base, head, d)
	if err != nil {
		t.Fatal(err)
	}
	got, linked := map[string][]string{}, map[string][]string{}
	for _, c := range d.Classes {
		got[packageOf(c.Name)] = append(got[packageOf(c.Name)], summary(c))
	}
	for _, group := range groups {
		name := packageOf(group[0])
		linked[name] = append(linked[name], strings.ReplaceAll(strings.Join(group, " "), name, ""))
	}
	for name, c := range changes {
		if before, after := c.sources(); before == after || !head.Has(name+".A") {
			t.Errorf("%s changes nothing, or is not compiled: run go test -tags jdk -run Compiled -update", name)
		}
		if got := strings.Join(got[name+"."], "; "); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if got := strings.Join(linked[name+"."], "; "); c.linked != "" && got != c.linked {
			t.Errorf("%s: the groups are %q, want %q", name, got, c.linked)
		}
	}
}

func TestEachKindOfChange(t *testing.T) {
	base, head := compiledChanges(t)
	checkChanges(t, base, head)
}

func TestAChangedMethodHasItsPlace(t *testing.T) {
	base, head := compiledChanges(t)
	d := mustDiff(t, base, head)
	got := d.Classes[slices.IndexFunc(d.Classes, func(c ClassChange) bool { return c.Name == "body.A" })]
	above, _, _ := strings.Cut(original, "sum += 70000")
	line := 1 + strings.Count(above, "\n")
	lines := [2]int{line - 2, line + 1}
	want := ClassChange{Name: "body.A", File: "body/A.java", Methods: []MethodChange{
		{Name: "body.A::add", Descriptor: "(I)I", BaseSize: 23, HeadSize: 23, HeadLines: lines, BaseLines: lines, ChangedLine: line},
	}}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestResources(t *testing.T) {
	const manifest, services, hints = "META-INF/MANIFEST.MF", "META-INF/services/a.S", "META-INF/CompilerHints"
	class := sized("", "a/B", 1)
	for name, test := range map[string]struct {
		base, head []entry // each goes into a jar of its own
		want       string
	}{
		"data":             {[]entry{text("a/x", "1")}, []entry{text("a/x", "2")}, "a/x"},
		"added":            {nil, []entry{text("a/x", "")}, "a/x"},
		"a later copy":     {[]entry{text(services, "a")}, []entry{text(services, "a"), text(services, "b")}, services},
		"order of copies":  {[]entry{text(services, "a"), text(services, "b")}, []entry{text(services, "b"), text(services, "a")}, services},
		"stamps":           {nil, []entry{text(manifest, "Manifest-Version: 1.0\r\nBuild-Jdk-Spec: 17\r\nBnd-LastModified: 1\r\n\r\nName: a/B.class\r\nSHA-256-Digest: x\r\n")}, ""},
		"an agent":         {nil, []entry{text(manifest, "Launcher-Agent-Class: a.B\n")}, manifest},
		"records":          {nil, []entry{text("META-INF/maven/a/b/pom.xml", ""), text("META-INF/A.SF", ""), text("META-INF/A.RSA", "")}, ""},
		"date":             {[]entry{text("p.properties", "#Mon Jan 05 10:00:00 UTC 2026\na=1\n")}, []entry{text("p.properties", "#Tue Jan 06 11:00:00 CET 2026\r\na=1\n")}, ""},
		"property":         {[]entry{text("p.properties", "a=1")}, []entry{text("p.properties", "a=2")}, "p.properties"},
		"source as data":   {nil, []entry{text("samples/Big.java", "")}, "samples/Big.java"},
		"order of hints":   {[]entry{text(hints, "inline,a/B.run\ninline,a/B.x\n")}, []entry{text(hints, "inline,a/B.x\r\ninline,a/B.run\r\n")}, ""},
		"hint for a class": {nil, []entry{text(hints, "dontinline,a/B.run\n")}, "B [compiler hints]"},
		"hint for many":    {nil, []entry{text(hints, "dontinline,*.run\n")}, hints},
		"misplaced class":  {[]entry{sized("lib/", "a/C", 1)}, []entry{sized("lib/", "a/C", 2)}, "lib/a/C.class"},
		"damaged class":    {[]entry{text("a/C.class", "1")}, []entry{text("a/C.class", "2")}, "C [undecodable class file]"},
		"shadowed class":   {nil, []entry{sized("", "a/B", 2)}, ""},
	} {
		path := func(entries []entry) *Path {
			places := []string{directoryOf(t, class)}
			for _, e := range entries {
				places = append(places, jarOf(t, e))
			}
			return open(t, 17, places...)
		}
		base, head := path(test.base), path(test.head)
		d := mustDiff(t, base, head)
		got := d.Resources
		for _, c := range d.Classes {
			got = append(got, summary(c))
		}
		if strings.Join(got, " ") != test.want || (base.Sum() == head.Sum()) != (test.want == "") {
			t.Errorf("%s: got %q, want %q; equal sums: %v", name, got, test.want, base.Sum() == head.Sum())
		}
	}
}

func TestSums(t *testing.T) {
	class, list := sized("", "a/B", 1), text(benchmarkList, "one\ntwo\n")
	base := open(t, 17, jarOf(t, class, list))
	for name, test := range map[string]struct {
		head       []entry
		sum, frame bool // whether they stay
	}{
		"a directory with its source": {[]entry{class, text(benchmarkList, "two\none\n"), text("a/B.java", "")}, true, true},
		"a body":                      {[]entry{sized("", "a/B", 2), list}, false, true},
		"a benchmark":                 {[]entry{class, text(benchmarkList, "one\n")}, false, true},
		"a class":                     {[]entry{class, list, sized("", "a/C", 1)}, false, false},
		"a resource":                  {[]entry{class, list, text("x", "")}, false, false},
	} {
		head := open(t, 17, directoryOf(t, test.head...))
		if sum, frame := base.Sum() == head.Sum(), base.FrameSum() == head.FrameSum(); sum != test.sum || frame != test.frame {
			t.Errorf("%s: the sum stayed: %v, the frame's: %v", name, sum, frame)
		}
		if d := mustDiff(t, base, head); slices.Contains(d.Resources, benchmarkList) {
			t.Errorf("%s: the list of benchmarks is compared", name)
		}
	}
}

func TestAnEntryThatIsNoArchiveIsAResource(t *testing.T) {
	path := func(content string) *Path { return open(t, 17, saved(t, t.TempDir()+"/libz.so", []byte(content))) }
	if d := mustDiff(t, path("1"), path("2")); !slices.Equal(d.Resources, []string{"libz.so"}) {
		t.Errorf("got %+v", d)
	}
}

// A region says what a byte of a class file is, by JVMS §4 and not by the code under test.
type region byte

const (
	meaningful region = iota
	undecided         // it depends on what refers to the byte
	debugData
)

func regionsOf(data []byte) []region {
	regions, at := make([]region, len(data)), 8
	number := func(width int) (n int) {
		for ; width > 0; width-- {
			n, at = n<<8|int(data[at]), at+1
		}
		return n
	}
	mark := func(from, to int, as region) { copy(regions[from:to], slices.Repeat([]region{as}, to-from)) }
	texts := map[int]string{}
	for i, count := 1, number(2); i < count; i++ {
		switch tag := number(1); tag {
		case 1:
			n := number(2)
			texts[i], at = string(data[at:at+n]), at+n
		case 5, 6:
			i, at = i+1, at+8
		default:
			at += map[int]int{7: 2, 8: 2, 16: 2, 15: 3, 3: 4, 4: 4, 9: 4, 10: 4, 11: 4, 12: 4, 17: 4, 18: 4}[tag]
		}
	}
	mark(10, at, undecided)
	skip := func(width, each int) { n := number(width); at += n * each }
	var attributes func()
	attributes = func() {
		for range number(2) {
			start := at
			name := texts[number(2)]
			length := number(4)
			end := at + length
			switch name {
			case "Code":
				at += 4
				code := at + 4
				if skip(4, 1); bytes.IndexByte(data[code:at], 0xAB) >= 0 {
					mark(code, at, undecided) // a switch has padding
				}
				skip(2, 8)
				attributes()
			case "LineNumberTable", "LocalVariableTable", "LocalVariableTypeTable", "StackMapTable":
				mark(start, end, undecided)
				mark(at+2, end, debugData)
			case "SourceFile", "InnerClasses":
				mark(start, end, undecided)
			}
			at = end
		}
	}
	at += 6
	skip(2, 2)
	for range 2 { // fields, methods
		for range number(2) {
			at += 6
			attributes()
		}
	}
	attributes()
	return regions
}

// instructions is what the decoder that is checked against javap sees, without debug data.
func instructions(data []byte) string {
	methods, err := decode(data)
	for i := range methods {
		methods[i].File = ""
		for j := range methods[i].Ops {
			methods[i].Ops[j].Line = 0
		}
	}
	return fmt.Sprint(methods, err == nil)
}

func TestEveryMeaningfulMutationIsReported(t *testing.T) {
	compiled, _ := compiledChanges(t)
	random, root := rand.New(rand.NewPCG(13, 16)), t.TempDir()
	tried := map[region]int{}
	for _, class := range []string{"body.A", "body.A$Inner", "body.Heads", "body.Coin", "body.Tag"} {
		data, err := compiled.Class(class)
		if err != nil {
			t.Fatal(err)
		}
		name := strings.ReplaceAll(class, ".", "/") + ".class"
		base, regions, before := open(t, 17, directoryOf(t, entry{name, data})), regionsOf(data), instructions(data)
		for at, kind := range regions {
			if kind == undecided && random.IntN(5) > 0 {
				continue
			}
			mutant := slices.Clone(data)
			mutant[at] ^= 1 << random.IntN(8)
			head := New(17)
			head.addFiles(map[string]*file{name: {place: saved(t, root+"/mutant", mutant)}})
			d := mustDiff(t, base, head)
			reported := len(d.Classes)+len(d.Resources) > 0
			if tried[kind]++; reported && kind == debugData || !reported && (kind == meaningful || instructions(mutant) != before) {
				t.Errorf("%s: byte %d went from %#x to %#x: reported is %v", class, at, data[at], mutant[at], reported)
			}
		}
	}
	if min(tried[meaningful], tried[undecided], tried[debugData]) < 200 {
		t.Errorf("too few mutations of some kind: %v", tried)
	}
}

func FuzzMeaning(f *testing.F) {
	f.Add(contents(f, samplePath))
	f.Fuzz(func(t *testing.T, data []byte) {
		if m, err := readMeaning(data); err == nil {
			if changed, shape := diffMethods("a.B", m.methods, m.methods); changed != nil || shape != nil {
				t.Errorf("a class differs from itself: %v %v", changed, shape)
			}
		}
	})
}
