package paired

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/jmhgate/jmhgate/jmh"
)

// side is base or head.
type side int

const (
	base side = iota
	head
)

var sides = [...]side{base, head}

func (s side) String() string { return [...]string{"base", "head"}[s] }

// target is what one JMH fork measures: a method in one mode, with one value for each param.
type target struct {
	id     jmh.ID
	timing timing
	entry  entry
	// pinned holds the entry's params, each with its one value.
	pinned []param
}

// mostTargets is far more than any budget could measure.
const mostTargets = 100_000

// listTargets returns what JMH would run from a jar. JMH applies the patterns
// itself, since they are Java's, and checks the options while it is at it.
func listTargets(ctx context.Context, java javaProgram, jar string, args arguments) ([]*target, error) {
	entries, err := readBenchmarkList(jar)
	if err != nil {
		return nil, err
	}
	inUTF8 := []string{"-Dfile.encoding=UTF-8", "-Dsun.stdout.encoding=UTF-8", "-Dstdout.encoding=UTF-8"}
	listing, err := java.output(ctx, slices.Concat(inUTF8, launch(jar), args.includes, args.words("e", "bm"), args.words(passedOn...), []string{"-lp"})...)
	if err != nil && strings.Contains(err.Error(), "ClassNotFoundException: "+jmhMain) {
		return nil, fmt.Errorf("%s holds benchmarks but not JMH itself: %s", jar, whichJar)
	}
	if err != nil {
		return nil, fmt.Errorf("JMH could not list the benchmarks of %s: %w", jar, err)
	}
	targets, err := targetsOf(entries, listing, args)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", jar, err)
	}
	return targets, nil
}

// targetsOf expands the entries that JMH's listing names.
func targetsOf(entries []entry, listing string, args arguments) ([]*target, error) {
	listed := map[string]bool{}
	for line := range strings.Lines(listing) {
		listed[strings.TrimSpace(line)] = true
	}
	var targets []*target
	for _, e := range entries {
		if !listed[e.name()] {
			continue
		}
		for _, mode := range modesOf(e, args) {
			more, err := expand(target{id: jmh.ID{Name: e.name(), Mode: mode}, timing: timingOf(e, mode, args), entry: e}, args, listed)
			if err != nil {
				return nil, err
			}
			targets = append(targets, more...)
		}
	}
	return targets, nil
}

var modeNames = map[jmh.Mode]string{
	jmh.Throughput: "Throughput", jmh.AverageTime: "AverageTime", jmh.SampleTime: "SampleTime", jmh.SingleShot: "SingleShotTime",
}

func modesOf(e entry, args arguments) []jmh.Mode {
	asked := []string{e.fields[fieldMode]}
	if given := args.values("bm"); len(given) > 0 {
		asked = strings.Split(strings.Join(given, ","), ",")
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(modeNames)), func(mode jmh.Mode) bool {
		return !slices.ContainsFunc(asked, func(name string) bool {
			return name == string(mode) || name == modeNames[mode] || strings.EqualFold(name, "all")
		})
	})
}

// expand returns a target for each combination of param values.
func expand(method target, args arguments, listed map[string]bool) ([]*target, error) {
	method.id.Params = map[string]string{}
	targets := []*target{&method}
	for _, p := range method.entry.params {
		values, written := args.param(p.name), []string(nil)
		if len(values) == 0 {
			values, written = declaredValues(p, listed), p.written
		}
		switch {
		case len(values) == 0:
			return nil, fmt.Errorf("%s has no value for its param %q: add -p %[2]s=VALUE to the JMH options", method.id.Name, p.name)
		case len(values)*len(targets) > mostTargets:
			return nil, fmt.Errorf("%s has over %d combinations of params: choose some with -p", method.id.Name, mostTargets)
		}
		var combined []*target
		for _, partial := range targets {
			for i, value := range values {
				t := *partial
				t.id.Params = maps.Clone(t.id.Params)
				t.id.Params[p.name] = value
				pin := param{name: p.name}
				if written != nil {
					pin.written = written[i : i+1]
				}
				t.pinned = append(slices.Clip(t.pinned), pin)
				combined = append(combined, &t)
			}
		}
		targets = combined
	}
	return targets, nil
}

// declaredValues returns a param's values. A JMH that does not armour them
// shows itself by listing them just as they are written.
func declaredValues(p param, listed map[string]bool) []string {
	if listed[fmt.Sprintf(`param "%s" = {%s}`, p.name, strings.Join(p.written, ", "))] {
		return p.written
	}
	values := make([]string, len(p.written))
	for i, written := range p.written {
		var armoured bool
		if values[i], armoured = unarmour(written); !armoured {
			return p.written
		}
	}
	return values
}

// match lines up the targets of both sides, in an order that every shard agrees on.
func match(targets [2][]*target) []*benchmark {
	byKey := map[string]*benchmark{}
	for _, s := range sides {
		for _, t := range targets[s] {
			key := t.id.Key()
			if byKey[key] == nil {
				byKey[key] = &benchmark{id: t.id}
			}
			byKey[key].sides[s].target = t
		}
	}
	suite := make([]*benchmark, 0, len(byKey))
	for _, key := range slices.Sorted(maps.Keys(byKey)) {
		suite = append(suite, byKey[key])
	}
	return suite
}

// shard is one of count parts of a suite, numbered from 1.
type shard struct{ index, count int }

func parseShard(text string) (shard, error) {
	if text == "" {
		return shard{1, 1}, nil
	}
	left, right, _ := strings.Cut(text, "/")
	index, _ := strconv.Atoi(strings.TrimSpace(left))
	count, _ := strconv.Atoi(strings.TrimSpace(right))
	if index < 1 || index > count {
		return shard{}, fmt.Errorf("the shard %q is not I/N with I from 1 to N, as in 2/4", text)
	}
	return shard{index, count}, nil
}

// of deals the suite out like cards, which spreads a slow class over the shards.
func (s shard) of(suite []*benchmark) []*benchmark {
	var part []*benchmark
	for i, b := range suite {
		if i%s.count == s.index-1 {
			part = append(part, b)
		}
	}
	return part
}

// fileName differs between shards, so that their run files can share a directory.
func (s shard) fileName() string {
	if s.count == 1 {
		return "run.json"
	}
	return fmt.Sprintf("run-%d-of-%d.json", s.index, s.count)
}
