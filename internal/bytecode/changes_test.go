package bytecode

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
)

const changesPath = "testdata/changes.tar.gz"

// original is the base of every change. Each change has a package of its own,
// and javac compiled both sides into changesPath (see TestChangesAreCompiled).
const original = `
import java.lang.annotation.*;
import java.util.function.*;

@Retention(RetentionPolicy.RUNTIME) @interface Tag { int value() default 1; String[] names() default {}; }
@Retention(RetentionPolicy.RUNTIME) @Target(ElementType.TYPE_USE) @interface Use { int value(); }
interface Face { int size(); /*face*/ }
sealed interface Coin permits Heads, Tails {}
record Heads(@Tag(7) int count) implements Coin {}
final class Tails implements Coin {}
class Parent { int inherited() { return 1; } int moved() { return 2; } /*parent*/ }
class Sized implements Face { public int size() { return 3; } /*sized*/ }
class User { int use(A a, Face face) { return a.inherited() + a.moved() + 40; } }

@Tag(value = 2, names = {"x", "y"})
class A extends Parent {
    /*first*/
    static final int LIMIT = 100;
    static int[] table = new int[16];
    int count; long total;
    java.util.List<@Use(5) String> names;
    class Inner { int peek() { return 4; } }

    int add(@Tag(3) int x) {
        int sum = x;
        for (int i = 0; i < 10; i++)
            sum += 70000;
        return sum;
    }
    int guard(String s) { try { return s.length(); } catch (IllegalStateException e) { return -1; } }
    int pick(int k) { switch (k) { case 1: return 5; case 200: return 6; default: return 7; } }
    String greet(String s) { return "hello " + s; }
    IntBinaryOperator reference() { return Math::max; }
    IntSupplier lambda() { return () -> count + 11; }
    String essay() { return "PADDING end"; }
    double zero() { return 0.5; }
    /*last*/
}`

// A change is some replacements in original, what Diff must say, and the groups
// that Linked must give if there is more than one class.
type change struct {
	replace      []string
	want, linked string
}

func (c change) sources() (base, head string) {
	pad := strings.NewReplacer("PADDING", strings.Repeat("x", 2000))
	return pad.Replace(original), pad.Replace(strings.NewReplacer(c.replace...).Replace(original))
}

func manyConstants() string {
	var calls strings.Builder
	for i := range 150 {
		fmt.Fprintf(&calls, `"s%d".length();`, i)
	}
	return "private void crowd() {" + calls.String() + "}"
}

var changes = map[string]change{
	"lines":      {[]string{"/*first*/", "\n\n\n"}, "", ""},
	"locals":     {[]string{"sum", "acc"}, "", ""},
	"order":      {[]string{"double zero() { return 0.5; }", "", "/*first*/", "double zero() { return 0.5; }"}, "", ""},
	"widened":    {[]string{"/*first*/", manyConstants()}, "A +crowd", ""},
	"body":       {[]string{"70000", "70001"}, "A add", ""},
	"jump":       {[]string{"sum += 70000;\n        return sum;", "{ sum += 70000; continue; }\n        return -sum;"}, "A add", ""},
	"handler":    {[]string{"IllegalStateException", "RuntimeException"}, "A guard", ""},
	"key":        {[]string{"case 200", "case 201"}, "A pick", ""},
	"recipe":     {[]string{"hello ", "hallo "}, "A greet", ""},
	"reference":  {[]string{"Math::max", "Math::min"}, "A reference", ""},
	"lambda":     {[]string{"count + 11", "count + 12"}, "A lambda$lambda$0", ""},
	"essay":      {[]string{" end", " END"}, "A essay", ""},
	"mention":    {[]string{"return 0.5;", "return java.util.Map.entry(1, 2).getKey();"}, "A zero", ""},
	"helper":     {[]string{"/*last*/", "private int help() { return 1; }"}, "A +help", ""},
	"annotated":  {[]string{"/*last*/", "@Tag private int help() { return 1; }"}, "A [methods] +help", ""},
	"hook":       {[]string{"/*last*/", "private Object readResolve() { return this; }"}, "A [methods] +readResolve", ""},
	"override":   {[]string{"/*last*/", "public int hashCode() { return 1; }"}, "A [methods] +hashCode", ""},
	"removed":    {[]string{"double zero() { return 0.5; }", ""}, "A [methods] -zero", ""},
	"field":      {[]string{"/*last*/", "int more;"}, "A [fields]", ""},
	"layout":     {[]string{"int count; long total;", "long total; int count;"}, "A [fields]", ""},
	"volatility": {[]string{"long total", "volatile long total"}, "A [fields]", ""},
	"constant":   {[]string{"LIMIT = 100", "LIMIT = 101"}, "A [constant values]", ""},
	"clinit":     {[]string{"new int[16]", "new int[17]"}, "A [static initialiser] <clinit>", ""},
	"locked":     {[]string{"int pick", "synchronized int pick"}, "A [method flags]", ""},
	"flags":      {[]string{"class Sized", "final class Sized"}, "Sized [flags]", ""},
	"parent":     {[]string{"class Sized", "class Sized extends Parent"}, "Sized [superclass] <init>", ""},
	"faces":      {[]string{"implements Face", "implements Face, Cloneable"}, "Sized [interfaces]", ""},
	"tag":        {[]string{`"y"`, `"z"`}, "A [annotations]", ""},
	"parameter":  {[]string{"@Tag(3)", "@Tag(4)"}, "A [annotations]", ""},
	"typeuse":    {[]string{"@Use(5)", "@Use(6)"}, "A [annotations]", ""},
	"fallback":   {[]string{"default 1", "default 2"}, "Tag [annotations]", ""},
	"generic":    {[]string{"@Use(5) String", "@Use(5) Long"}, "A [generic types]", ""},
	"throwing":   {[]string{"double zero()", "double zero() throws Error"}, "A [declared exceptions]", ""},
	"component":  {[]string{"@Tag(7)", "@Tag(8)"}, "Heads [annotations record components]", ""},
	"sealing":    {[]string{"permits Heads, Tails {}", "permits Heads, Tails, Edge {} final class Edge implements Coin {}"}, "Coin [permitted subclasses]; Edge [added] +<init>", "Coin Edge"},
	"nest":       {[]string{"/*last*/", "class Other {}"}, "A [nested classes]; A$Other [added] +<init>", "A A$Other"},

	"apart":    {[]string{"+ 40", "+ 41", "70000", "70001"}, "A add; User use", "A; User"},
	"nested":   {[]string{"return 4;", "return 5;", "70000", "70001"}, "A add; A$Inner peek", "A A$Inner"},
	"member":   {[]string{"+ 40", "+ a.fresh()", "/*parent*/", "int fresh() { return 1; }", "return 3;", "return 4;"}, "Parent [methods] +fresh; Sized size; User use", "Parent User; Sized"},
	"unused":   {[]string{"+ 40", "+ 41", "/*parent*/", "int fresh() { return 1; }"}, "Parent [methods] +fresh; User use", "Parent; User"},
	"newclass": {[]string{"+ 40; } }", "+ Fresh.n; } } class Fresh { static int n; }"}, "Fresh [added] +<init>; User use", "Fresh User"},
	"moved":    {[]string{"int moved() { return 2; }", "", "/*last*/", "int moved() { return 2; }"}, "A [methods] +moved; Parent [methods] -moved", "A Parent"},
	"contract": {[]string{"/*face*/", "int more();", "/*sized*/", "public int more() { return 1; }"}, "Face [methods] +more; Sized [methods] +more", "Face Sized"},
	"subtype":  {[]string{"class Sized", "class Sized extends Parent", "+ 40", "+ ((Parent) new Sized()).inherited()"}, "Sized [superclass] <init>; User use", "Sized User"},
}

// compiledChanges unpacks the classes, which are packed as one stream because
// they are nearly all alike.
func compiledChanges(t *testing.T) (base, head *Path) {
	t.Helper()
	unzipped, err := gzip.NewReader(bytes.NewReader(contents(t, changesPath)))
	if err != nil {
		t.Fatal(err)
	}
	sides := map[string][]entry{}
	for in := tar.NewReader(unzipped); ; {
		header, err := in.Next()
		if errors.Is(err, io.EOF) {
			return open(t, 17, jarOf(t, sides["base"]...)), open(t, 17, jarOf(t, sides["head"]...))
		}
		data, errRead := io.ReadAll(in)
		if err := errors.Join(err, errRead); err != nil {
			t.Fatal(err)
		}
		side, name, _ := strings.Cut(header.Name, "/")
		sides[side] = append(sides[side], entry{name, data})
	}
}
