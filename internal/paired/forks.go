package paired

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/jmhgate/jmhgate/jmh"
)

// jmhLab is the lab that runs JMH. It keeps each fork in a file of its own.
type jmhLab struct {
	java    javaProgram
	jars    [2]string
	args    arguments
	machine string
	// dir belongs to these jars, options, JVM and machine alone.
	dir      string
	progress *progress

	// longestBase is the most time that a fork of base has taken.
	longestBase map[*benchmark]time.Duration
	warnings    []string

	profilers []profiler
	// unstartable and noDisassembler are what earlier profiles found to be lacking.
	unstartable    map[string]bool
	noDisassembler bool
}

var unsafeInName = regexp.MustCompile(`[^A-Za-z0-9_.]`)

// fileName is the same for a benchmark on every run, and valid on every system.
func fileName(id jmh.ID) string {
	const mostCharacters = 60
	short := unsafeInName.ReplaceAllString(withoutPackage(id.Name), "_")
	sum := sha256.Sum256([]byte(id.Key()))
	return fmt.Sprintf("%.*s-%x", mostCharacters, short, sum[:6])
}

func withoutPackage(name string) string {
	parts := strings.Split(name, ".")
	return strings.Join(parts[max(0, len(parts)-2):], ".")
}

// forkPath returns where a fork's files go, without an extension.
func (l *jmhLab) forkPath(b *benchmark, pair int, s side) string {
	return filepath.Join(l.dir, s.String(), fmt.Sprintf("%s-%02d", fileName(b.id), pair+1))
}

func (l *jmhLab) recall(b *benchmark, pair int, order []side) (forks [2]jmh.Result, ok bool) {
	ok = true
	for _, s := range order {
		var err error
		forks[s], err = l.readFork(l.forkPath(b, pair, s)+".json", b.id)
		ok = ok && err == nil
	}
	if !ok {
		// An old half must not meet a new one, even if this run is cut short too.
		for _, s := range sides {
			removeFork(l.forkPath(b, pair, s))
		}
	}
	return forks, ok
}

func removeFork(path string) {
	os.Remove(path + ".json")
	os.Remove(path + ".log")
}

func (l *jmhLab) measure(ctx context.Context, b *benchmark, pair int, s side) (jmh.Result, error) {
	l.progress.running(b, fmt.Sprintf("%s fork %d", s, pair+1))
	t, path, start := b.sides[s].target, l.forkPath(b, pair, s), time.Now()
	err := l.fork(ctx, l.jars[s], t, l.args, path, t.timing.limit(l.longestBase[b]))
	if err != nil {
		return jmh.Result{}, err
	}
	if s == base {
		l.longestBase[b] = max(l.longestBase[b], time.Since(start))
	}
	l.progress.took(b, time.Since(start))
	result, err := l.readFork(path+".json", b.id)
	if err != nil {
		os.Remove(path + ".json")
		return jmh.Result{}, failure("JMH ended without a usable score for it.")
	}
	return result, nil
}

// fork runs JMH for one fork, into path.json and path.log.
func (l *jmhLab) fork(ctx context.Context, jar string, t *target, args arguments, path string, limit time.Duration) error {
	selection, classPath, err := l.pin(t, jar)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	log, err := os.Create(path + ".log")
	if err != nil {
		return err
	}
	defer log.Close()

	limited, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	cmd := l.java.command(limited, slices.Concat(launch(classPath...), selection, args.words(passedOn...),
		[]string{"-f", "1", "-wf", "0", "-foe", "true", "-rf", "json", "-rff", path + ".json"})...)
	cmd.Stdout, cmd.Stderr = log, log
	if err = cmd.Run(); err == nil {
		return nil
	}
	os.Remove(path + ".json") // JMH leaves it empty
	switch {
	case ctx.Err() != nil:
		log.Close()
		removeFork(path)
		return ctx.Err()
	case limited.Err() != nil:
		return failure(fmt.Sprintf("It hung: one fork was still running after %s. If it needs longer, give JMH a timeout with -to.",
			limit.Round(time.Second)))
	}
	return diagnose(log.Name(), err)
}

// fragile matches what JMH's -p splits at, and what a locale or Windows may garble.
var fragile = regexp.MustCompile(`[,"*?]|[^ -~]`)

// exactly returns a Java pattern, in ASCII, for one name and no other.
func exactly(name string) string {
	return "^" + fragile.ReplaceAllStringFunc(regexp.QuoteMeta(name), func(character string) string {
		return fmt.Sprintf(`\x{%x}`, []rune(character)[0])
	}) + "$"
}

// pin returns the arguments and class path that make JMH run t and nothing else.
//
// A value that would not survive -p is pinned by a benchmark list that holds
// only that value, and hides the jar's by coming first.
func (l *jmhLab) pin(t *target, jar string) (selection, classPath []string, err error) {
	selection = []string{exactly(t.id.Name), "-bm", string(t.id.Mode)}
	needsList := false
	for _, p := range t.pinned {
		if value := t.id.Params[p.name]; p.written != nil && fragile.MatchString(value) {
			needsList = true
		} else {
			selection = append(selection, "-p", p.name+"="+value)
		}
	}
	if !needsList {
		return selection, []string{jar}, nil
	}
	overlay := filepath.Join(l.dir, "overlay")
	list := filepath.Join(overlay, listPath)
	if err := os.MkdirAll(filepath.Dir(list), 0o777); err != nil {
		return nil, nil, err
	}
	return selection, []string{overlay, jar}, os.WriteFile(list, []byte(t.entry.lineWith(t.pinned)+"\n"), 0o666)
}

var errCannotStart = errors.New("JMH could not start")

// diagnose tells a benchmark's failure from a JMH that never got as far as a fork.
func diagnose(logPath string, exit error) error {
	const mostBytes = 1 << 20
	log, err := os.Open(logPath)
	if err != nil {
		return err
	}
	defer log.Close()
	opening, err := io.ReadAll(io.NewSectionReader(log, 0, mostBytes))
	if err != nil {
		return err
	}
	if !strings.Contains(string(opening), "# Fork: ") {
		return fmt.Errorf("%w: %s (%w)", errCannotStart, complaint(string(opening)), exit)
	}
	if run, err := jmh.Read(log, logPath); err == nil && len(run.Failures) > 0 {
		return failure(run.Failures[0].Message)
	}
	return failure(fmt.Sprintf("JMH stopped in the middle of a fork (%v).", exit))
}

func (l *jmhLab) readFork(path string, id jmh.ID) (jmh.Result, error) {
	file, err := os.Open(path)
	if err != nil {
		return jmh.Result{}, err
	}
	defer file.Close()
	run, err := jmh.Read(file, path)
	if err != nil {
		return jmh.Result{}, err
	}
	if len(run.Results) != 1 || run.Results[0].Name != id.Name || !run.Results[0].Primary.Score.Known() {
		return jmh.Result{}, errors.New(path + " does not hold the one result that was asked for")
	}
	result := run.Results[0]
	// JMH drops control characters from the params that it writes.
	result.Params, result.Machine = id.Params, l.machine
	return result, nil
}
