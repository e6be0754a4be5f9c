package jmh_test

import (
	"strings"
	"testing"

	"github.com/jmhgate/jmhgate/jmh"
)

func TestSetupDifference(t *testing.T) {
	flags := func(list string) jmh.Setup { return jmh.Setup{JDK: "21", Flags: strings.Fields(list)} }
	for _, c := range []struct {
		a, b jmh.Setup
		want string
	}{
		{jmh.Setup{JDK: "21.0.4"}, jmh.Setup{JDK: "21.0.5"}, ""},
		{jmh.Setup{JDK: "25-ea"}, jmh.Setup{JDK: "25.0.1"}, ""},
		{jmh.Setup{JDK: "1.8.0_292"}, jmh.Setup{JDK: "11.0.2"}, "JDK 8 against JDK 11"},
		{jmh.Setup{VM: "OpenJDK"}, jmh.Setup{VM: "OpenJ9"}, "OpenJDK against OpenJ9"},
		{jmh.Setup{BatchSize: 1}, jmh.Setup{BatchSize: 100}, "batch size 1 against 100"},
		{jmh.Setup{JMH: "1.36", Forks: 1, Iterations: 3}, jmh.Setup{JMH: "1.37", Forks: 5, Iterations: 5}, ""},
		{jmh.Setup{}, flags("-Xmx1g"), ""},
		{flags("-Xms1g -Xmx1g"), flags("-Xmx1g -Xms1g -Xmx1g"), ""},
		{flags("-Djava.io.tmpdir=/tmp/a --add-opens"), flags("-Duser.country"), ""},
		{flags("-XX:SharedArchiveFile=/tmp/a/x.jsa"), flags(`-XX:SharedArchiveFile=C:\b\x.jsa`), ""},
		{flags("-javaagent:agent8812.jar"), flags("-javaagent:agent-1.2.3.jar"), ""},
		{flags("-Xlog:gc -XX:+UnlockDiagnosticVMOptions -XX:+PrintInlining -XX:HeapDumpPath=/tmp"), flags(""), ""},
		{flags("-Xms1g -Xmx1g"), flags("-Xms1g -Xmx2g"), "JVM flags [-Xmx1g] against [-Xmx2g]"},
		{flags(""), flags("-XX:+UseZGC -ea"), "JVM flags [] against [-XX:+UseZGC -ea]"},
		{flags(""), flags("-javaagent:jacoco-0.8.jar"), "JVM flags [] against [-javaagent:jacoco.jar]"},
		{flags("-XX:CompileCommand=exclude,a/B.c"), flags(""), "JVM flags [-XX:CompileCommand=exclude,a/B.c] against []"},
	} {
		if got := c.a.Difference(c.b); got != c.want {
			t.Errorf("%+v and %+v: got %q, want %q", c.a, c.b, got, c.want)
		}
	}
}
