package build

import (
	"context"
	"errors"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

var (
	sourceFile = regexp.MustCompile(`\.(java|kt|scala|groovy)$`)
	// sourceOrData finds the first directory that says what lies below it. Later ones may be package names.
	sourceOrData = regexp.MustCompile(`(?i)(?:^|/)(?:((?:java|kotlin|scala|groovy)[-\d.+]*)|[\w-]*resources|test-?data|data|fixtures|corpus|src/it)/`)
	sourceSet    = regexp.MustCompile(`(^|/)src/[^/]+/(java|kotlin|scala|groovy)[^/]*/`)
	resourceDir  = regexp.MustCompile(`(^|/)src/([^/]+/resources|it)/`)
	// benchmarkHelper matches the sources that probably serve benchmarks, even if they do not mention JMH.
	benchmarkHelper = regexp.MustCompile(`(?i)jmh|bench`)
	stringLiteral   = regexp.MustCompile(`"((?:[^"\\\n]|\\.)*)"`)
)

// isSampleCode tells source text that is a test's or a benchmark's data from code that is compiled.
func isSampleCode(name string) bool {
	if set := sourceSet.FindStringIndex(name); set != nil {
		return resourceDir.MatchString(name[:set[0]+1])
	}
	match := sourceOrData.FindStringSubmatch(name)
	return match != nil && match[1] == ""
}

// readBenchmarks finds the sources that use JMH, and the strings in them.
func (s *snapshot) readBenchmarks(ctx context.Context) error {
	for _, t := range s.trees {
		found, err := t.repo.records(ctx, "grep", "--no-color", "-l", "-z", "-F", "org.openjdk.jmh", t.id, "--", "*.java", "*.kt", "*.scala", "*.groovy")
		if failed, ok := errors.AsType[*gitError](err); err != nil && (!ok || failed.status != 1) {
			return err
		}
		for _, name := range found {
			if name = path.Join(t.dir, strings.TrimPrefix(name, t.id+":")); !isSampleCode(name) {
				s.jmhSources = append(s.jmhSources, name)
			}
		}
	}
	helpers := slices.DeleteFunc(s.paths(), func(name string) bool {
		return !sourceFile.MatchString(name) || !benchmarkHelper.MatchString(name)
	})
	contents, err := s.read(ctx, slices.Concat(s.jmhSources, helpers))
	for _, content := range contents {
		for _, match := range stringLiteral.FindAllStringSubmatch(content, -1) {
			s.literals[strings.TrimPrefix(path.Clean("/"+match[1]), "/")] = true
		}
	}
	return err
}

// benchmarksIn lists the sources below dir that use JMH. A submodule's own
// benchmarks belong to another project, and count only if there are no others.
func (s *snapshot) benchmarksIn(dir string) []string {
	var own, others []string
	for _, name := range s.jmhSources {
		switch {
		case !below(dir, name):
		case below(s.files[name].tree.dir, dir):
			own = append(own, name)
		default:
			others = append(others, name)
		}
	}
	if own == nil {
		return others
	}
	return own
}

// SourceDiff returns the unified diff of the changed sources whose paths end
// in one of files, such as "a/Carts.java".
func (b *Builder) SourceDiff(ctx context.Context, base, head string, files []string) (string, error) {
	before, after, err := b.pair(ctx, base, head)
	if err != nil {
		return "", err
	}
	names := slices.DeleteFunc(changed(before, after), func(name string) bool {
		return !slices.ContainsFunc(files, func(end string) bool { return strings.HasSuffix("/"+name, "/"+end) })
	})
	was, err := before.read(ctx, names)
	if err != nil {
		return "", err
	}
	is, err := after.read(ctx, names)
	if err != nil {
		return "", err
	}
	var diff strings.Builder
	for i, name := range names {
		diff.WriteString(udiff.Unified("a/"+name, "b/"+name, was[i], is[i]))
	}
	return diff.String(), nil
}

func (b *Builder) pair(ctx context.Context, base, head string) (before, after *snapshot, err error) {
	if before, err = b.snapshot(ctx, base); err == nil {
		after, err = b.snapshot(ctx, head)
	}
	return before, after, err
}
