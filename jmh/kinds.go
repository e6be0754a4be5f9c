package jmh

// IsTotal reports whether JMH adds a secondary metric up over the iterations,
// instead of averaging it. A total grows with the length of the run.
func IsTotal(label, unit string) bool {
	return unit == "counts" || unit == "#" || label == "gc.count" || label == "gc.time" || label == "compiler.time.profiled"
}

// Short returns the identity with its name cut to "Class.method".
func (id ID) Short() ID {
	id.Name = classAndMethod(id.Name)
	return id
}
