package jvm

import (
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/internal/jvm/jvmtest"
)

// probeLog has the lines of JDK 17's log, for a benchmark whose generated class is a.G.
const probeLog = `java.lang.Object source: shared objects file
a.G source: file:/classes/
  56    b  1       a.G::<init> (5 bytes)
a.C source: file:/classes/
  57    b  1       a.C::open (12 bytes)
  58    b  1       a.G::m_avgt_jmhStub (57 bytes)
  59   !b  1       a.C::sum (6 bytes)
  60 %  b  1       a.C::with blanks @ 4 (30 bytes)
`

func TestAProbeTellsMethodsApartOnlyIfItSawThemAll(t *testing.T) {
	jvmtest.NewMachine(t)
	java, err := Find(t.Context())
	must(t, err)
	m, err := java.Open(Source{ClassPath: []string{jvmtest.Jar(t, "base", jvmtest.Files(t, jvmtest.Methods{"m": {}}, jvmtest.Costs{"a.C": 0}))}}, Arguments{})
	must(t, err)
	defer m.Code.Close()
	target := &Target{Module: m, entry: m.entries[0]}

	reach, err := target.parseProbe(probeLog)
	must(t, err)
	for _, c := range []struct {
		method     string
		size       int
		ran, timed bool
	}{{"a.C::open", 12, true, false}, {"a.C::sum", 6, true, true}, {"a.C::sum", 7, false, false}, {"a.C::with blanks", 30, true, true}} {
		if ran, timed := reach.Ran(c.method, c.size); ran != c.ran || timed != c.timed {
			t.Errorf("%s of %d bytes: ran %v, timed %v", c.method, c.size, ran, timed)
		}
	}

	// A JVM that ignores the probe's flags compiles only what is hot.
	reach, err = target.parseProbe(strings.Replace(probeLog, "a.G::<init>", "a.G::hot", 1))
	if ran, _ := reach.Ran("a.C::cold", 1); err != nil || !ran {
		t.Errorf("any method may have run, but got %v, %v", ran, err)
	}
	for _, log := range []string{"", probeLog + "java.lang.ProcessImpl source: jrt:/java.base\n"} {
		if _, err := target.parseProbe(log); err == nil {
			t.Errorf("%q must be no probe", log)
		}
	}
}
