package build

import (
	"regexp"
	"slices"
	"strings"
)

// settingOptions are JMH's options that say what to measure, and how. Each takes a value.
var settingOptions = strings.Fields("e bm tu p t tg i r bs wi w wbs wm wmb opi to gc si jvmArgs jvmArgsAppend jvmArgsPrepend")

// inheritedFlag matches the JVM flags that can matter to a benchmark, and are one word.
var inheritedFlag = regexp.MustCompile(`^(-[XD]|--enable-preview$|--[\w-]+=)`)

// inheriting adds the flags of the JVM in which the build runs JMH, as its forks
// inherit those. They go first, so that a benchmark's own flags still win.
func inheriting(args, hostWords []string) []string {
	flags := slices.DeleteFunc(slices.Clone(hostWords), func(word string) bool { return !inheritedFlag.MatchString(word) || strings.Contains(word, "${") })
	if len(flags) == 0 || slices.Contains(args, "-jvmArgs") || slices.Contains(args, "-jvmArgsPrepend") {
		return args
	}
	return append(args, "-jvmArgsPrepend", strings.Join(flags, " "))
}

// settingsOnly reduces a JMH command line to its patterns, its settings and the
// GC profiler. Forks and output are for jmhgate to decide.
func settingsOnly(words []string) (kept []string) {
	// An unset property leaves an empty word, or its own name.
	unset := func(word string) bool { return word == "" || strings.Contains(word, "${") }
	for len(words) > 0 {
		word := strings.TrimSpace(words[0])
		words = words[1:]
		if !strings.HasPrefix(word, "-") {
			if !unset(word) {
				kept = append(kept, word)
			}
			continue
		}
		option, value, joined := strings.Cut(strings.TrimLeft(word, "-"), "=")
		if !joined && len(words) > 0 && (!strings.HasPrefix(words[0], "-") || strings.HasPrefix(option, "jvmArgs")) {
			value, words = strings.TrimSpace(words[0]), words[1:]
		}
		if !unset(value) && (slices.Contains(settingOptions, option) || option == "prof" && (value == "gc" || strings.HasPrefix(value, "gc:"))) {
			kept = append(kept, "-"+option, value)
		}
	}
	return kept
}
