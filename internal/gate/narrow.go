package gate

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jmhgate/jmhgate/profile"
)

// carries is the share of a slowdown that some classes must take back to count as its cause.
const carries = 0.7

// errInseparable says that a mix of base's and head's classes does not run.
var errInseparable = errors.New("head does not run with base's version of the changed classes")

// narrow looks for the fewest groups of classes that carry a slowdown. The groups
// come most suspect first. takenBack is one experiment.
//
// It tries the first group alone, and then halves. When neither half will do, it
// drops ever smaller parts, since two classes may each carry some of the slowdown.
func narrow(groups [][]string, takenBack func(classes []string) (float64, error)) (profile.Proof, error) {
	var proof profile.Proof
	tried := map[string]bool{}
	// try reports whether the groups carry the slowdown, and if so makes them the proof.
	try := func(groups [][]string) (bool, error) {
		classes := slices.Concat(groups...)
		if tried[fmt.Sprint(classes)] {
			return false, nil
		}
		tried[fmt.Sprint(classes)] = true
		share, err := takenBack(classes)
		if err == nil && share >= carries {
			proof = profile.Proof{Classes: slices.Sorted(slices.Values(classes)), Share: share}
			return true, nil
		}
		return false, err
	}
	if len(groups) > 1 {
		if found, err := try(groups[:1]); found || err != nil && !errors.Is(err, errInseparable) {
			return proof, err
		}
	}
	// Two groups need no experiment on both until each has failed alone.
	if len(groups) == 2 {
		if found, err := try(groups[1:]); found || err != nil && !errors.Is(err, errInseparable) {
			return proof, err
		}
	}
	if found, err := try(groups); !found {
		if err == nil {
			err = errors.New("reverting all the changed classes that it reaches does not take the slowdown back")
		}
		return proof, err
	}
	for parts := 2; len(groups) > 1; {
		rest, err := dropPart(groups, parts, try)
		switch {
		case err != nil:
			proof.Partial = true
			return proof, nil //nolint:nilerr // what was proven so far stands
		case rest != nil:
			groups, parts = rest, max(parts-1, 2)
		case parts >= len(groups):
			return proof, nil
		default:
			parts *= 2
		}
	}
	return proof, nil
}

// dropPart returns the groups without one of their parts, the least suspect
// first, or nil if every part is needed.
func dropPart(groups [][]string, parts int, try func([][]string) (bool, error)) ([][]string, error) {
	parts = min(parts, len(groups))
	for part := parts - 1; part >= 0; part-- {
		rest := slices.Concat(groups[:part*len(groups)/parts], groups[(part+1)*len(groups)/parts:])
		found, err := try(rest)
		if found {
			return rest, nil
		}
		if err != nil && !errors.Is(err, errInseparable) {
			return nil, err
		}
	}
	return nil, nil
}
