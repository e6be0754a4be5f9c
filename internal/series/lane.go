package series

import (
	"slices"

	"github.com/jmhgate/jmhgate/jmh"
)

// Point is one metric of one sighting.
type Point struct {
	*Sighting
	*Reading
}

// Points returns the readings of a metric in a unit. The label of the primary
// metric is "", and its scores must be usable.
func Points(sightings []Sighting, label, unit string) []Point {
	points := make([]Point, 0, len(sightings))
	for i := range sightings {
		if r := sightings[i].Metric(label).In(unit); r != nil && (label != "" || r.Usable()) {
			points = append(points, Point{&sightings[i], r})
		}
	}
	return points
}

// Host is where a score was measured. Imported scores may be from anywhere.
type Host struct {
	Machine  string
	Imported bool
}

// Host returns where the result was measured.
func (o *Origin) Host() Host { return Host{o.Machine, o.Form == jmh.FormImported} }

// A Lane is a host with a setup. Only times in one lane can be compared.
type Lane struct {
	Host
	Setup jmh.Setup
}

// Lanes returns the lanes of points in the order of their first use, and the
// index of each point's lane.
func Lanes(points []Point) (lanes []Lane, of []int) {
	of = make([]int, len(points))
	onHost := map[Host][]int{}
	for i, p := range points {
		if i > 0 && p.Origin == points[i-1].Origin {
			of[i] = of[i-1]
			continue
		}
		host := p.Host()
		known := onHost[host]
		if k := slices.IndexFunc(known, func(lane int) bool { return lanes[lane].Setup.Difference(p.Setup) == "" }); k >= 0 {
			of[i] = known[k]
		} else {
			of[i], onHost[host], lanes = len(lanes), append(known, len(lanes)), append(lanes, Lane{host, p.Setup})
		}
		// A setup that was not stated fits any other, but only the first that is.
		if lane := &lanes[of[i]]; lane.Setup.JDK == "" {
			lane.Setup = p.Setup
		}
	}
	return lanes, of
}
