package profile

// Samples is a profile made of weighted stacks.
type Samples struct {
	// Unit is what the weights count: "samples", "bytes", "objects" or "ns".
	Unit string `json:"unit,omitempty"`
	// Total is the weight of the whole recording, and Count the number of
	// samples behind it. Both stay whole when Stacks is trimmed.
	Total int64 `json:"total,omitzero"`
	Count int64 `json:"count,omitzero"`
	// Seconds is how long the recording counted exceptions, and Exceptions how
	// many throwables the JVM made in that time. Only a CPU profile from JFR has them.
	Seconds    float64 `json:"seconds,omitzero"`
	Exceptions int64   `json:"exceptions,omitzero"`
	// Methods is ordered by self weight, heaviest first.
	Methods []MethodWeight `json:"methods,omitempty"`
	// Stacks are distinct and ordered by weight, heaviest first.
	Stacks []Stack `json:"stacks,omitempty"`
}

// MethodWeight is the weight of the stacks that end in a method (Self) and of
// those that pass through it (Total).
type MethodWeight struct {
	Method string `json:"method"`
	Self   int64  `json:"self"`
	Total  int64  `json:"total"`
}

// Stack is a call stack and the samples that shared it.
type Stack struct {
	// Frames are innermost first.
	Frames []Frame `json:"frames"`
	Weight int64   `json:"weight"`
	Count  int64   `json:"count"`
	// Class is the class that was allocated, retained or locked.
	Class string `json:"class,omitempty"`
	// RootPath leads from a retained object to its GC root, where recorded.
	RootPath []string `json:"rootPath,omitempty"`
}
