package paired

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"time"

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

func (l *jmhLab) profile(ctx context.Context, b *benchmark) {
	err := errors.New("no profiler works here")
	for _, p := range l.profilers {
		if l.unstartable[p.name] || p.showsAssembly && l.noDisassembler {
			continue
		}
		var profiles [2][]profile.Profile
		if profiles[head], err = l.profileFork(ctx, b, head, p); err == nil {
			profiles[base], err = l.profileFork(ctx, b, base, p)
		}
		if err == nil {
			b.sides[base].profiles, b.sides[head].profiles = profiles[base], profiles[head]
			return
		}
		if ctx.Err() != nil {
			return
		}
		l.progress.say("%s: no profile from %s: %v", shortName(b), p.name, err)
		// What the machine lacks, it will lack for the next benchmark too.
		l.unstartable[p.name] = errors.Is(err, errCannotStart)
		l.noDisassembler = l.noDisassembler || errors.Is(err, errNoDisassembler)
	}
	l.warnings = append(l.warnings, fmt.Sprintf("%s could not be profiled, so its cause is unknown (%v): try it with JMH's -prof jfr.", b.id, err))
}

// profileFork returns one side's profiles, from an earlier run if that left them.
func (l *jmhLab) profileFork(ctx context.Context, b *benchmark, s side, p profiler) ([]profile.Profile, error) {
	dir := filepath.Join(l.dir, "profiles", fileName(b.id), p.name, s.String())
	if profiles, err := readProfiles(dir, b.id); err == nil {
		return profiles, nil
	}
	if err := os.RemoveAll(dir); err != nil {
		return nil, err
	}
	l.progress.profiling(b, s, p.name)
	t, unfinished := b.sides[s].target, dir+".unfinished"
	args := l.args.replacing(append(longEnough(t), option{"prof", p.option(unfinished)})...)
	defer os.RemoveAll(unfinished)
	if err := l.fork(ctx, l.jars[s], t, args, filepath.Join(unfinished, "fork"), t.timing.limit(0)+profilingTime); err != nil {
		return nil, err
	}
	if err := os.Rename(unfinished, dir); err != nil {
		return nil, err
	}
	return readProfiles(dir, b.id)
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
func longEnough(t *target) []option {
	var options []option
	if t.id.Mode == jmh.SingleShot {
		return nil
	}
	if t.timing.warmup.total() < profiledSeconds*time.Second {
		options = append(options, option{"wi", strconv.Itoa(profiledSeconds)}, option{"w", "1s"})
	}
	if t.timing.measurement.total() < profiledSeconds*time.Second {
		options = append(options, option{"i", strconv.Itoa(profiledSeconds)}, option{"r", "1s"})
	}
	return options
}
