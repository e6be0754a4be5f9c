// Package paired measures two JMH jars on one machine, a fork of each in turn,
// until every benchmark's change is clear, and profiles those that regressed.
//
// It returns measurements. compare.Paired turns them into verdicts, here or in a later job.
package paired

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/jmhgate/jmhgate/compare"
	"github.com/jmhgate/jmhgate/internal/explain"
	"github.com/jmhgate/jmhgate/internal/jvm"
	"github.com/jmhgate/jmhgate/internal/read"
	"github.com/jmhgate/jmhgate/internal/read/runfile"
	"github.com/jmhgate/jmhgate/internal/stopping"
	"github.com/jmhgate/jmhgate/jmh"
)

const (
	// DefaultMaxForks is the most forks a side, unless Options says otherwise.
	DefaultMaxForks = 40
	mostForks       = 1000
)

// Options describe a paired run. Only the jars and the Policy are required.
type Options struct {
	BaseJar, HeadJar string
	// JMHArgs are JMH's own patterns and options, for both sides.
	JMHArgs []string
	// Out is the directory for the run file and each fork's files, from which a
	// later run resumes. When it is empty, nothing is kept.
	Out string
	// MaxForks limits the forks of each benchmark on each side.
	MaxForks int
	// Budget limits the time of the whole run, profiles included.
	Budget time.Duration
	// Shard is "i/n", to measure the ith of n parts of the suite.
	Shard  string
	Policy compare.Policy
	// Machine is detected when empty.
	Machine  string
	Progress io.Writer
}

// Run measures both jars and returns head's run, with base's inside it.
// When ctx or the budget ends it returns what is known by then, and no error.
func Run(ctx context.Context, o Options) (jmh.Run, error) {
	o.MaxForks = cmp.Or(o.MaxForks, DefaultMaxForks)
	part, err := parseShard(o.Shard)
	switch {
	case err != nil:
		return jmh.Run{}, err
	case o.MaxForks < 1 || o.MaxForks > mostForks:
		return jmh.Run{}, fmt.Errorf("max-forks is %d, and must be from 1 to %d", o.MaxForks, mostForks)
	case o.Budget < 0:
		return jmh.Run{}, fmt.Errorf("the budget of %s is negative", o.Budget)
	}
	budgeted := ctx
	if o.Budget > 0 {
		var cancel context.CancelFunc
		budgeted, cancel = context.WithTimeout(ctx, o.Budget)
		defer cancel()
	}
	if o.Out == "" {
		if o.Out, err = os.MkdirTemp("", "jmhgate-run-"); err != nil {
			return jmh.Run{}, err
		}
		defer os.RemoveAll(o.Out)
	}
	// If this run breaks, an older one must not be judged in its place.
	runFile := filepath.Join(o.Out, part.fileName())
	os.Remove(runFile)

	lab, suite, seed, err := prepare(ctx, o)
	if ctx.Err() != nil {
		return jmh.Run{}, errors.New("interrupted before anything was measured")
	}
	if err != nil {
		return jmh.Run{}, err
	}
	suite, ignored := withoutIgnored(suite, o.Policy)
	if len(suite) == 0 {
		return jmh.Run{}, fmt.Errorf("there is nothing to measure: no benchmark in either jar matches the patterns %q, "+
			"or -e or the policy leaves them all out", lab.args.includes)
	}
	benchmarks := part.of(suite)
	deadline, _ := budgeted.Deadline()
	lab.progress = newProgress(o.Progress, benchmarks, o.MaxForks, deadline)
	lab.progress.say("Measuring %d of %d benchmarks, with up to %d forks a side.", len(benchmarks), len(suite), o.MaxForks)
	if _, err := os.Stat(lab.dir); err == nil {
		lab.progress.say("Resuming with the forks in %s.", lab.dir)
	}
	pairing := &jmh.Pairing{Looks: stopping.Looks(o.MaxForks), Suite: len(suite)}
	err = scheduler{lab, o.Policy, pairing, seed, lab.progress}.run(budgeted, benchmarks)
	lab.progress.status("")
	if err != nil && budgeted.Err() == nil {
		return jmh.Run{}, err
	}

	run := assemble(benchmarks, pairing)
	// A later job whose policy does not ignore these must know that they exist.
	run.Unmeasured = append(run.Unmeasured, ignored...)
	run.Interrupted, run.LoneShard = ctx.Err() != nil, part.count > 1
	run.Warnings = append(lab.args.warnings(), lab.warnings...)
	if err != nil && !run.Interrupted {
		run.Warnings = append(run.Warnings, fmt.Sprintf("The budget of %s ended before all forks and profiles were done: "+
			"raise it, shorten the iterations or split the suite into shards.", o.Budget))
	}
	run = withBytecode(run, lab.jars)
	return run, save(run, runFile)
}

// prepare checks the jars and options, and lists the whole suite.
func prepare(ctx context.Context, o Options) (lab *jmhLab, suite []*benchmark, seed uint64, err error) {
	lab = &jmhLab{
		jars: [2]string{o.BaseJar, o.HeadJar}, machine: o.Machine,
		longestBase: map[*benchmark]time.Duration{}, profilers: availableProfilers(), unstartable: map[string]bool{},
	}
	if lab.machine == "" {
		lab.machine = jvm.Machine()
	}
	if lab.args, err = parseArguments(o.JMHArgs); err != nil {
		return nil, nil, 0, err
	}
	if lab.java, err = findJava(); err != nil {
		return nil, nil, 0, err
	}
	var targets [2][]*target
	for _, s := range sides {
		if targets[s], err = listTargets(ctx, lab.java, lab.jars[s], lab.args); err != nil {
			return nil, nil, 0, err
		}
	}
	sum, err := lab.fingerprint(ctx)
	if err != nil {
		return nil, nil, 0, err
	}
	lab.dir = filepath.Join(o.Out, fmt.Sprintf("forks-%x", sum[:6]))
	return lab, match(targets), binary.BigEndian.Uint64(sum), nil
}

func withoutIgnored(all []*benchmark, policy compare.Policy) (suite []*benchmark, ignored []jmh.ID) {
	for _, b := range all {
		if policy.For(b.id).Ignore {
			ignored = append(ignored, b.id)
		} else {
			suite = append(suite, b)
		}
	}
	return suite, ignored
}

// fingerprint sums up all that a fork's score depends on.
func (l *jmhLab) fingerprint(ctx context.Context) ([]byte, error) {
	// The JVM also prints any options that it picks up from the environment.
	version, err := l.java.output(ctx, "-version")
	if err != nil {
		return nil, fmt.Errorf("%s does not run: %w", l.java, err)
	}
	sum := sha256.New()
	fmt.Fprintf(sum, "%q %q %q", version, l.machine, l.args.words(passedOn...))
	for _, jar := range l.jars {
		file, err := os.Open(jar)
		if err != nil {
			return nil, err
		}
		_, err = io.Copy(sum, file)
		file.Close()
		if err != nil {
			return nil, err
		}
	}
	return sum.Sum(nil), nil
}

// withBytecode adds to a profiled run what it needs of the jars' bytecode.
func withBytecode(run jmh.Run, jars [2]string) jmh.Run {
	if len(run.Profiles) == 0 {
		return run
	}
	for s, side := range [...]*jmh.Run{base: run.Base, head: &run} {
		classes, err := read.Run([]string{jars[s]})
		if err != nil {
			run.Warnings = append(run.Warnings, fmt.Sprintf("Causes come without bytecode until the jar can be read: %v.", err))
		}
		side.Code = classes.Code
	}
	return explain.Condense(run)
}

func save(run jmh.Run, path string) error {
	data, err := runfile.Encode(run)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}
