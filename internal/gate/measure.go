package gate

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/jmhgate/jmhgate/internal/bytecode"
	"github.com/jmhgate/jmhgate/internal/explain"
	"github.com/jmhgate/jmhgate/internal/paired"
	"github.com/jmhgate/jmhgate/internal/read/runfile"
	"github.com/jmhgate/jmhgate/jmh"
)

// measure makes a paired run of the request's sides, and keeps it as a run file.
// When ctx or the budget ends it returns what is known by then, and no error.
func (r Request) measure(ctx context.Context) (jmh.Run, error) {
	w, err := r.openWorkbench(ctx)
	if err != nil {
		return jmh.Run{}, err
	}
	defer w.close()
	// If this run breaks, an older one must not be judged in its place.
	runFile := filepath.Join(w.Out, w.part.fileName())
	os.Remove(runFile)

	p, err := w.plan(ctx, r.Sides)
	if err != nil {
		return jmh.Run{}, err
	}
	run, err := w.run(ctx, p)
	if err != nil {
		return jmh.Run{}, err
	}
	run.Plan.Builds = p.builds(r.Labels.Commit)
	return run, save(run, runFile)
}

// run measures a plan, and explains what changed.
func (w *workbench) run(ctx context.Context, p plan) (jmh.Run, error) {
	budgeted, cancel := w.within(ctx, 1)
	defer cancel()
	options := w.pairing(p.change)
	if _, err := os.Stat(options.Dir); err == nil {
		w.Progress.Say("Resuming with the forks in %s.", options.Dir)
	}
	options.Tests = p.tests
	if !p.unexplained {
		options.Explain = (&investigation{workbench: w, change: p.change, profiled: map[string]float64{}}).explain
	}
	run, err := paired.Run(budgeted, p.suite, options)
	if err != nil {
		return jmh.Run{}, err
	}
	run.Commit, run.Base.Commit = p.head.commit, p.base.commit
	run.Plan.Unreached, run.Plan.NoBase = p.unreached, p.noBase
	run.Interrupted, run.LoneShard = ctx.Err() != nil, w.part.count > 1
	run.Warnings = slices.Concat(w.args.Warnings(), p.warnings, run.Warnings)
	if budgeted.Err() != nil && !run.Interrupted && len(p.open()) > 0 {
		run.Warnings = append(run.Warnings, fmt.Sprintf("The budget of %s ended before all forks and profiles were done: "+
			"raise it, shorten the iterations or split the suite into shards.", w.Budget))
	}
	return p.withCode(run), nil
}

func (w *workbench) pairing(c change, variant ...string) paired.Options {
	return paired.Options{Dir: w.forksDir(c, variant...), MaxForks: w.MaxForks, Policy: w.policy.Policy, Machine: w.machine, Progress: w.Progress}
}

// withCode adds the bytecode that the run's profiles need.
func (c change) withCode(run jmh.Run) jmh.Run {
	if len(run.Profiles) == 0 {
		return run
	}
	var paths [2]*bytecode.Path
	for i, s := range []*side{c.base, c.head} {
		if paths[i] = s.modules[0].Code; len(s.modules) == 1 {
			continue
		}
		var entries []string
		for _, m := range s.modules {
			entries = append(entries, m.ClassPath...)
		}
		if all, err := bytecode.Open(entries, s.modules[0].Java.Release); err == nil {
			defer all.Close()
			paths[i] = all
		}
	}
	return explain.WithCode(run, paths[0], paths[1])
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
