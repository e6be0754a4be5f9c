package main

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/kballard/go-shellquote"
	"github.com/spf13/pflag"
)

// manual enters the repository's root, and returns the text of each page by its path.
func manual(t *testing.T) map[string]string {
	t.Chdir("../..")
	pages := map[string]string{}
	for _, pattern := range []string{"README.md", "*/README.md", "docs/*.md"} {
		paths, _ := filepath.Glob(pattern)
		for _, path := range paths {
			pages[filepath.ToSlash(path)] = strings.ReplaceAll(readFile(t, path), "\r", "")
		}
	}
	return pages
}

func TestTheDocumentedCommandsAndFlagsAreTheRealOnes(t *testing.T) {
	page := manual(t)["docs/cli.md"]
	actual := map[string][]string{}
	for _, command := range newRoot().Commands() {
		if !strings.Contains(page, "\n| `"+command.Name()) {
			t.Errorf("the command %s is not documented", command.Name())
		}
		command.Flags().VisitAll(func(flag *pflag.Flag) {
			actual[flag.Name] = append(actual[flag.Name], command.Name())
			slices.Sort(actual[flag.Name])
		})
	}
	documented := map[string][]string{}
	for _, row := range regexp.MustCompile("(?m)^\\| `--([a-z-]+)` \\| ([a-z, ]+) \\|").FindAllStringSubmatch(page, -1) {
		documented[row[1]] = strings.Split(row[2], ", ")
	}
	if diff := cmp.Diff(actual, documented); diff != "" {
		t.Errorf("flags (-actual +documented):\n%s", diff)
	}
}

var commandLine = regexp.MustCompile(`(?m)^\s*(?:jmhgate|go run \./cmd/jmhgate) ((?:compare|show|record|check|run|plan|bisect|prune|history|import) [^|#>\n]*)`)

// Those that read only the repository's files are run, and the rest are parsed.
func TestTheManualsCommandsWork(t *testing.T) {
	scratch, ran := t.TempDir(), 0
	for path, page := range manual(t) {
		for _, match := range commandLine.FindAllStringSubmatch(strings.ReplaceAll(page, "\\\n", ""), -1) {
			args, err := shellquote.Split(match[1])
			if err != nil {
				t.Fatalf("%s: %s: %v", path, match[1], err)
			}
			command, rest, _ := newRoot().Find(args)
			if err := command.ParseFlags(rest); err != nil {
				t.Errorf("%s: %s: %v", path, match[1], err)
			}
			if len(args) < 2 || !strings.HasPrefix(args[1], "testdata/") {
				continue
			}
			for i, arg := range args[:len(args)-1] {
				if arg == "--output" || arg == "--store" {
					args[i+1] = filepath.Join(scratch, filepath.Base(args[i+1]))
				}
			}
			want := passed
			if args[0] == "compare" || args[0] == "check" {
				want = gateFailed
			}
			if status, _, stderr := call(t, args...); status != want {
				t.Errorf("%s: %s: status %d, want %d: %s", path, match[1], status, want, stderr)
			}
			ran++
		}
	}
	if ran == 0 {
		t.Error("no command of the manual was run")
	}
}
