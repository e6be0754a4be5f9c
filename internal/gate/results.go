package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jmhgate/jmhgate/internal/explain"
	"github.com/jmhgate/jmhgate/internal/jvm"
	"github.com/jmhgate/jmhgate/internal/read"
	"github.com/jmhgate/jmhgate/internal/store"
	"github.com/jmhgate/jmhgate/jmh"
)

// Load reads the results to be judged. It refuses input that has none, so
// that an empty run neither passes nor reaches a store.
func Load(paths []string) (jmh.Run, error) {
	run, err := read.Run(paths)
	if err != nil {
		return jmh.Run{}, err
	}
	if len(run.Results)+len(run.Failures)+len(run.Unmeasured) == 0 && run.Base == nil {
		return jmh.Run{}, fmt.Errorf("%s: no benchmark scores: add the file that JMH writes with -rf json", strings.Join(paths, ", "))
	}
	// With a failure, the report says where the run stopped.
	if run.Interrupted && run.Base == nil && len(run.Failures) == 0 {
		return jmh.Run{}, fmt.Errorf("%s: the log ends before JMH's \"Run complete\": JMH was killed, or the log is truncated", strings.Join(paths, ", "))
	}
	return run, nil
}

// Labels say what a run is of. An empty Suite keeps the run's own.
type Labels struct {
	Suite string
	// Commit is given to a run that does not name its own.
	Commit string
	// Machine is given to the results that do not name theirs. Empty means this one.
	Machine string
}

// Label returns run with its suite, commit, time and machines filled in.
func Label(run jmh.Run, labels Labels) jmh.Run {
	run.Suite = cmp.Or(labels.Suite, run.Suite, store.DefaultSuite)
	run.Commit = cmp.Or(run.Commit, labels.Commit)
	if run.Time.IsZero() {
		run.Time = time.Now().UTC()
	}
	run.Results = slices.Clone(run.Results)
	for i := range run.Results {
		if run.Results[i].Machine != "" {
			continue
		}
		if labels.Machine == "" {
			labels.Machine = jvm.Machine()
		}
		run.Results[i].Machine = labels.Machine
	}
	return run
}

// Record adds a labelled run to the store, with its profiles cut to size.
func Record(ctx context.Context, run jmh.Run, st *store.Store) error {
	if run.Interrupted {
		return errors.New("the run was interrupted or its log is truncated, so it is no baseline: run it to its end")
	}
	if !slices.ContainsFunc(run.Results, func(r jmh.Result) bool { return r.Primary.Score.Known() }) {
		return errors.New("no benchmark has a usable score, so there is nothing to record")
	}
	// Later runs are judged against head alone, and warnings speak of this job's files.
	run.Base, run.Plan, run.Warnings, run.Results = nil, nil, nil, slices.Clone(run.Results)
	for i := range run.Results {
		run.Results[i].Pairing = nil
	}
	_, err := st.Add(ctx, explain.Condense(run))
	return err
}
