package explain

import (
	"fmt"
	"math"
	"regexp"
	"strings"

	"github.com/jmhgate/jmhgate/profile"
)

// lambdaClass follows a class's name in the names of its lambdas' classes.
const lambdaClass = "$$Lambda"

// hiddenClass is what the JVM appends to a class that it makes at run time.
var hiddenClass = regexp.MustCompile(`(\$\$Lambda)(?:\$\d+)?(?:[./+](?:0x[0-9a-f]+|\d+))*|[./+]0x[0-9a-f]{8,}|/\d{6,}`)

// stable returns a method's name without the parts that change from run to run.
func stable(method string) string {
	if !strings.Contains(method, lambdaClass) && !strings.Contains(method, "0x") && !strings.Contains(method, "/") {
		return method
	}
	return hiddenClass.ReplaceAllString(method, "$1")
}

func classOf(method string) string {
	class, _, _ := strings.Cut(method, "::")
	return class
}

func simpleName(method string) string { return method[strings.LastIndex(method, ":")+1:] }

func isJava(method string) bool { return profile.OwnerOf(method) != profile.Native }

// isUsers reports whether a method has source code in the project or its libraries.
func isUsers(method string) bool {
	return profile.OwnerOf(method) == profile.UserCode && !strings.Contains(method, lambdaClass)
}

// benchmarkMethod turns "a.B.c" into "a.B::c", and "a.B.Inner.c" into "a.B$Inner::c".
func benchmarkMethod(name string) string {
	parts := strings.Split(name, ".")
	var method strings.Builder
	for i, part := range parts {
		switch {
		case i == 0:
		case i == len(parts)-1:
			method.WriteString("::")
		case parts[i-1] != strings.ToLower(parts[i-1]):
			method.WriteByte('$')
		default:
			method.WriteByte('.')
		}
		method.WriteString(part)
	}
	return method.String()
}

// guessFile names the file that a class is usually found in.
func guessFile(method string) string {
	if !isJava(method) {
		return ""
	}
	outer, _, _ := strings.Cut(classOf(method), "$")
	path := strings.ReplaceAll(outer, ".", "/")
	if kotlin, ok := strings.CutSuffix(path, "Kt"); ok {
		return kotlin + ".kt"
	}
	return path + ".java"
}

// quote writes a method or a class for a sentence, without its package.
func quote(name string) string {
	const longest = 120
	if class := classOf(name); isJava(name) || class == name && !strings.Contains(name, " ") {
		name = strings.Replace(name[strings.LastIndex(class, ".")+1:], "::", ".", 1)
	}
	if len(name) > longest {
		name = strings.ToValidUTF8(name[:longest], "") + "…"
	}
	return "`" + strings.ReplaceAll(name, "`", "'") + "`"
}

func percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }

// say chooses the words for a slowdown or for a speed-up.
func (c *change) say(slowdown, speedup string) string {
	if c.reversed {
		return speedup
	}
	return slowdown
}

// ofSamples words a pair of shares, from 0 to 1.
func (c *change) ofSamples(base, head float64) string {
	other := percent(base)
	if other == "0%" {
		other = "none"
	}
	return fmt.Sprintf(c.say("%s of samples (%s in base)", "%s of base's samples (%s now)"), percent(head), other)
}

func (c *change) takes(base, head float64) string {
	return c.say("takes ", "took ") + c.ofSamples(base, head)
}

// ofChange words a finding's share.
func (c *change) ofChange(share float64) string {
	if !c.scored {
		return percent(share) + " more of the samples than in base"
	}
	return percent(share) + c.say(" of the added time", " of the time saved")
}

// grouped writes a whole number with commas between its thousands.
func grouped(value float64) string {
	digits := fmt.Sprintf("%.0f", math.Abs(value))
	for at := len(digits) - 3; at > 0; at -= 3 {
		digits = digits[:at] + "," + digits[at:]
	}
	return digits
}

// listed words up to three names, as in "`A`, `B` and 4 more".
func listed(names []string, word func(string) string) string {
	const longest = 3
	var words []string
	for _, name := range first(names, longest) {
		words = append(words, word(name))
	}
	if len(names) > longest {
		words[longest-1] = fmt.Sprintf("%d more", len(names)-longest+1)
	}
	if n := len(words) - 1; n > 0 {
		return strings.Join(words[:n], ", ") + " and " + words[n]
	}
	return strings.Join(words, "")
}
