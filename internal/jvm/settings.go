package jvm

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kballard/go-shellquote"

	"github.com/jmhgate/jmhgate/jmh"
)

// flags returns one of JMH's three lists of JVM flags. The command line replaces the annotation.
func (t *Target) flags(option string, field int) []string {
	switch given := t.args.Values(option); len(given) {
	case 0:
		return t.entry.lists[field]
	case 1: // JMH splits a lone value into words
		if words, err := shellquote.Split(given[0]); err == nil {
			return words
		}
		return strings.Fields(given[0])
	default:
		return given
	}
}

// Flags returns the flags that JMH gives the JVM of a fork.
func (t *Target) Flags() []string {
	return slices.Concat(t.flags("jvmArgsPrepend", fieldPrepended), t.flags("jvmArgs", fieldFlags), t.flags("jvmArgsAppend", fieldAppended))
}

// Settings spells out all but code that decides how the benchmark runs.
func (t *Target) Settings() string {
	return fmt.Sprintf("%s%s%q", t.entry.before, t.entry.after, t.args.words(passedOn...))
}

// repeatable matches the JVM flags that are taken over from a result file. Any
// other could name a program to run, or a file that only the first job had.
var repeatable = regexp.MustCompile(`^(-D[^=]+(=.*)?|-XX:[+-]\w+|-XX:\w+=[\w.+-]+|-XX:CompileCommand=.*|-X[a-z]+[\d.]*[kKmMgGtT]?|-X(share|verify|check):\w+|` +
	`-(ea|da|esa|dsa|server)(:.*)?|--(add-(opens|exports|modules)|enable-native-access)=.*|--enable-preview)$`)

// optionsOf returns the options that repeat the measurement behind a result.
func (t *Target) optionsOf(result jmh.Result) []Option {
	var options []Option
	count := func(name string, n int) {
		if n > 0 {
			options = append(options, Option{name, strconv.Itoa(n)})
		}
	}
	span := func(name string, seconds float64) {
		if seconds > 0 {
			options = append(options, Option{name, spelled(time.Duration(seconds * float64(time.Second)))})
		}
	}
	setup := result.Setup
	count("t", result.Threads)
	count("i", setup.Iterations)
	span("r", setup.IterationSeconds)
	count("bs", setup.BatchSize)
	if setup.Warmup != nil {
		options = append(options, Option{"wi", strconv.Itoa(setup.Warmup.Iterations)})
		span("w", setup.Warmup.Seconds)
	}
	if _, allocation := result.Secondary["gc.alloc.rate"]; allocation || result.Secondary["gc.alloc.rate.norm"].Unit != "" {
		options = append(options, Option{"prof", "gc"})
	}

	stated := setup.Options
	if stated == nil { // a run file keeps no property's value
		stated = slices.DeleteFunc(slices.Clone(setup.Flags), func(flag string) bool { return strings.HasPrefix(flag, "-D") })
	}
	own := t.Flags()
	stated = slices.DeleteFunc(slices.Clone(stated), func(flag string) bool { return !repeatable.MatchString(flag) || slices.Contains(own, flag) })
	if len(stated) == 0 {
		return options
	}
	appended := slices.Concat(t.flags("jvmArgsAppend", fieldAppended), stated)
	if len(appended) == 1 { // JMH would split a lone flag at its blanks
		appended = append(appended, appended[0])
	}
	for _, flag := range appended {
		options = append(options, Option{"jvmArgsAppend", flag})
	}
	return options
}

// spelled writes a time as JMH reads it.
func spelled(d time.Duration) string { return strconv.FormatInt(max(d.Milliseconds(), 1), 10) + "ms" }

// java returns the program that runs the benchmark's forks.
func (t *Target) java() Java {
	j := t.Module.Java
	j.path = cmp.Or(append(t.args.Values("jvm"), t.entry.fields[fieldJVM], j.path)...)
	return j
}
