// Package stopping has the former names of the pair model in package noise.
package stopping

import "github.com/jmhgate/jmhgate/internal/noise"

// FewestPairs is noise.FewestPairs.
const FewestPairs = noise.FewestPairs

// The types of package noise.
type (
	Change = noise.PairedChange
	Rule   = noise.StoppingRule
)

// The functions of package noise.
var (
	Looks   = noise.Looks
	Measure = noise.MeasurePairs
	NewRule = noise.NewStoppingRule
)
