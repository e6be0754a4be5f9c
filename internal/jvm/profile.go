package jvm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jmhgate/jmhgate/internal/plain"
	"github.com/jmhgate/jmhgate/internal/read"
	"github.com/jmhgate/jmhgate/jmh"
	"github.com/jmhgate/jmhgate/profile"
)

// profiler is one of JMH's profilers, with its settings.
type profiler struct {
	name          string
	showsAssembly bool
	// option returns the value of -prof that leaves any recording in dir.
	option func(dir string) string
}

// availableProfilers returns those worth trying, best first. Only a fork can
// tell whether one works: that depends on counters, permissions and the fork's JDK.
func availableProfilers() []profiler {
	jfr := profiler{"jfr", false, func(dir string) string { return "jfr:dir=" + dir }}
	if _, err := exec.LookPath("perf"); err != nil {
		return []profiler{jfr}
	}
	return []profiler{
		{"perfasm", true, func(string) string { return "perfasm" }},
		{"perfasm-cpu-clock", true, func(string) string { return "perfasm:events=cpu-clock" }},
		jfr,
	}
}

var errNoDisassembler = errors.New("the JVM has no disassembler")

// Profilers profiles benchmarks, and remembers what this machine lacks.
type Profilers struct {
	progress  *plain.Progress
	profilers []profiler
	// unstartable and noDisassembler are what earlier profiles found to be lacking.
	unstartable    map[string]bool
	noDisassembler bool
}

// NewProfilers takes the user's choice: "auto" or empty, "none", or a comma list of perfasm and jfr.
func NewProfilers(choice string, progress *plain.Progress) (*Profilers, error) {
	p := &Profilers{progress: progress, unstartable: map[string]bool{}}
	names := strings.FieldsFunc(strings.ToLower(choice), func(r rune) bool { return r == ',' || r == ' ' })
	for _, name := range names {
		if !slices.Contains([]string{"auto", "none", "perfasm", "jfr"}, name) {
			return nil, fmt.Errorf("the profiler %q is not one of auto, none, perfasm and jfr", name)
		}
	}
	p.profilers = slices.DeleteFunc(availableProfilers(), func(available profiler) bool {
		family, _, _ := strings.Cut(available.name, "-")
		return len(names) > 0 && !slices.Contains(names, "auto") && !slices.Contains(names, family)
	})
	return p, nil
}

// Profile returns the profiles of base and head. It keeps the recordings in dir,
// and uses any that an earlier run left there.
func (l *Profilers) Profile(ctx context.Context, dir string, base, head *Target) (ofBase, ofHead []profile.Profile, err error) {
	for _, p := range l.profilers {
		if l.unstartable[p.name] || p.showsAssembly && l.noDisassembler {
			continue
		}
		if ofHead, err = l.profileFork(ctx, dir, "head", head, p); err == nil {
			ofBase, err = l.profileFork(ctx, dir, "base", base, p)
		}
		if err == nil || ctx.Err() != nil {
			break
		}
		l.progress.Say("No profile from %s: %v", p.name, err)
		// What the machine lacks, it will lack for the next benchmark too.
		l.unstartable[p.name] = errors.Is(err, errCannotStart)
		l.noDisassembler = l.noDisassembler || errors.Is(err, errNoDisassembler)
	}
	if err != nil {
		return nil, nil, err
	}
	return ofBase, ofHead, nil
}

// profileFork returns one side's profiles.
func (l *Profilers) profileFork(ctx context.Context, dir, side string, t *Target, p profiler) ([]profile.Profile, error) {
	dir = filepath.Join(dir, p.name, side)
	if profiles, err := readProfiles(dir, t.ID); err == nil {
		return profiles, nil
	}
	l.progress.Step("Profiling %s with %s.", side, p.name)
	scratch, err := scratchWithoutBlanks()
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(scratch)
	t = t.With(append(longEnough(t), Option{"prof", p.option(scratch)})...)
	if err := t.fork(ctx, filepath.Join(scratch, "fork"), t.Limit(0)+profilingTime); err != nil {
		return nil, err
	}
	if err := errors.Join(os.RemoveAll(dir), os.CopyFS(dir, os.DirFS(scratch))); err != nil {
		return nil, err
	}
	return readProfiles(dir, t.ID)
}

// scratchWithoutBlanks makes a directory for a recording. JMH passes its path to
// jcmd unquoted, so a blank in it would lose the recording.
func scratchWithoutBlanks() (string, error) {
	parent := os.TempDir()
	if strings.Contains(parent, " ") {
		parent = filepath.Join(filepath.VolumeName(parent)+string(filepath.Separator), "tmp")
	}
	return os.MkdirTemp(parent, "jmhgate-profile-")
}

func readProfiles(dir string, id jmh.ID) ([]profile.Profile, error) {
	run, err := read.Run([]string{dir})
	switch {
	case err != nil:
		return nil, err
	case slices.ContainsFunc(run.Profiles, func(p profile.Profile) bool { return p.Undecoded }):
		return nil, errNoDisassembler
	case !slices.ContainsFunc(run.Profiles, showsCode):
		return nil, errors.New("the profile is empty")
	}
	for i := range run.Profiles {
		p := &run.Profiles[i]
		p.Benchmark, p.Mode, p.Params = id.Name, string(id.Mode), id.Params
	}
	return run.Profiles, nil
}

func showsCode(p profile.Profile) bool {
	return p.Kind != profile.Asm || slices.ContainsFunc(p.Regions, func(r profile.Region) bool { return len(r.Instructions) > 0 })
}

const (
	// profiledSeconds is the least warm-up, since printing assembly slows the
	// JIT, and the least measurement, which gives JFR a few hundred samples.
	profiledSeconds = 4
	// profilingTime allows for that, and for working through the samples.
	profilingTime = 2 * time.Minute
)

// longEnough returns the options that stretch a short benchmark for a profiler.
func longEnough(t *Target) []Option {
	var options []Option
	if t.ID.Mode == jmh.SingleShot {
		return nil
	}
	if t.timing().warmup.total() < profiledSeconds*time.Second {
		options = append(options, Option{"wi", strconv.Itoa(profiledSeconds)}, Option{"w", "1s"})
	}
	if t.timing().measurement.total() < profiledSeconds*time.Second {
		options = append(options, Option{"i", strconv.Itoa(profiledSeconds)}, Option{"r", "1s"})
	}
	return options
}
