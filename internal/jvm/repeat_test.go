package jvm

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/jmh"
)

func TestASecondLookKeepsEachSidesOwnFlags(t *testing.T) {
	with := func(flags ...string) *Target {
		var t Target
		t.entry.lists[fieldAppended] = flags
		return &t
	}
	for _, c := range []struct {
		setup jmh.Setup
		want  string
	}{
		{jmh.Setup{Options: []string{"-Xint", "-Dimpl=a", "-Xmx1g", "-Dsize=2"}}, "[-Dimpl=b -Xmx1g -Dsize=2] [-Xint -Dimpl=a -Xmx1g -Dsize=2]"},
		{jmh.Setup{Options: []string{"-Xint", "-Djava.io.tmpdir=/gone", "-XX:OnError=touch x"}}, "[-Dimpl=b] [-Xint -Dimpl=a]"},
		{jmh.Setup{Flags: []string{"-Xint", "-Dimpl", "-Duser.country"}}, "[-Dimpl=b] [-Xint -Dimpl=a]"},
		{jmh.Setup{Flags: []string{"-Dsize"}}, "the JVM flag -Dsize"},
		{jmh.Setup{Options: []string{"-javaagent:x.jar"}}, "the JVM flag -javaagent"},
	} {
		base, head, err := Repeat(jmh.Result{Setup: c.setup}, with("-Dimpl=b"), with("-Xint", "-Dimpl=a"))
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprint(base.Flags(), head.Flags())
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%+v: got %s, want %s", c.setup, got, c.want)
		}
	}
}
