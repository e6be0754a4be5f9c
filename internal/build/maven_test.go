package build

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/kballard/go-shellquote"
)

func pomOf(artifact, rest string) string {
	return `<?xml version="1.0" encoding="ISO-8859-1"?><project><groupId>g</groupId><artifactId>` + artifact + "</artifactId><name>S\xf8ren &oslash;</name>" + rest + "</project>"
}

const (
	usesJMH = "import org.openjdk.jmh.annotations.*;"
	onLib   = "<dependencies><dependency><groupId>${project.groupId}</groupId><artifactId>lib</artifactId></dependency></dependencies>"
)

func TestMavenBuildsOnlyWhatTheBenchmarksNeed(t *testing.T) {
	for name, tc := range map[string]struct {
		files files
		want  string
	}{
		"tests": {files{"pom.xml": pomOf("lib", ""), "src/test/java/B.java": usesJMH}, "in .: test-compile"},
		"a module that a profile adds": {files{
			"pom.xml": pomOf("top", `<modules><module>lib</module></modules><profiles>
				<profile><id>release</id><modules><module>perf</module><module>site</module></modules></profile>
				<profile><id>perf</id><modules><module>./perf/</module></modules></profile>
				<profile><id>usual</id><activation><activeByDefault>true</activeByDefault></activation></profile></profiles>`),
			"lib/pom.xml": pomOf("lib", ""), "perf/pom.xml": pomOf("perf", onLib), "perf/src/main/java/B.java": usesJMH,
		}, "in .: -P perf,usual -pl perf -am compile"},
		"sources that a profile adds": {files{
			"java/pom.xml": pomOf("lib", "<profiles><profile><id>slow</id><source>src/jmh/java</source></profile><profile><id>other</id></profile></profiles>"), "java/src/jmh/java/B.java": usesJMH,
		}, "in java: -P slow test-compile"},
		"another module's tests": {files{
			"pom.xml": pomOf("top", "<modules><module>lib</module><module>perf</module></modules>"), "lib/pom.xml": pomOf("lib", ""),
			"perf/pom.xml": pomOf("perf", "<type>test-jar</type>"), "perf/src/main/java/B.java": usesJMH,
		}, "in .: -pl perf -am test-compile"},
		"a project apart": {files{"pom.xml": pomOf("lib", ""), "perf/pom.xml": pomOf("perf", onLib), "perf/src/main/java/B.java": usesJMH}, "in perf: -pl :perf -am compile"},
	} {
		t.Run(name, func(t *testing.T) {
			s, err := newCheckout(t, tc.files).open(Options{}).snapshot(t.Context(), "main")
			must(t, err)
			projects, err := s.projects(t.Context(), ".")
			must(t, err)
			all, err := s.poms(t.Context())
			must(t, err)
			p := projects[0]
			plan := planMaven(s, all, p)
			if got := "in " + p.dir + ": " + strings.Join(append(plan.selection(all, p.dir), plan.phase), " "); got != tc.want || len(projects) != 1 {
				t.Errorf("got %q of %d projects, want %q", got, len(projects), tc.want)
			}
		})
	}
}

func TestSettingsFromAnEffectivePOM(t *testing.T) {
	exec := func(configurations ...string) string {
		return "<build><plugins><plugin><artifactId>exec-maven-plugin</artifactId><executions><execution><configuration>" +
			strings.Join(configurations, "</configuration></execution><execution><configuration>") + "</configuration></execution></executions></plugin></plugins></build>"
	}
	line := func(words string) string { return "<commandlineArgs>" + words + "</commandlineArgs>" }
	for body, want := range map[string]string{
		exec(line(`-Xmx2g -classpath %classpath org.openjdk.jmh.Main -f 3 -rf json -rff out.json -wi 2 -prof gc -prof stack -foe -e=Slow ${unset} org.shop`)): `-wi 2 -prof gc -e Slow org.shop -jvmArgsPrepend -Xmx2g`,
		exec(`<mainClass>org.openjdk.jmh.Main</mainClass>` + line(`-jvmArgs '-Xmx1g -ea' -p size=1,2`)):                                                       `-jvmArgs '-Xmx1g -ea' -p size=1,2`,
		exec(line("org.shop.Generate -i 3")):                                     "",
		exec(line("org.openjdk.jmh.Main One"), line("org.openjdk.jmh.Main Two")): "",
		`<properties><jmh.version>1.37</jmh.version><jmh.f>1</jmh.f><jmh.i>4</jmh.i><jmh.benchmarks>a,b</jmh.benchmarks><parsedVersion.qualifier?/><-Xlint>all</-Xlint></properties>
		<build><plugins><plugin><artifactId>jmh-maven-plugin</artifactId></plugin></plugins></build>`: "-i 4 a b",
	} {
		name := filepath.Join(t.TempDir(), "effective.xml")
		must(t, writeFile(name, "<projects><project/><project><artifactId>perf</artifactId>"+body+"</project></projects>"))
		all, err := readModels(name)
		must(t, err)
		if got := shellquote.Join(all.of(&pom{coordinates: coordinates{Artifact: "perf"}}, "").jmhArgs()...); got != want {
			t.Errorf("%s\ngives %s, want %s", body, got, want)
		}
	}
}

func TestMavensClockIsFixed(t *testing.T) {
	const format = "<maven.build.timestamp.format>'2020-02-02T00:00:00Z'</maven.build.timestamp.format>"
	const profile = "<profiles><profile><properties><a/></properties></profile></profiles>"
	for before, want := range map[string]string{
		"<name/>":                               "<name/>",
		profile + "<filtering>true</filtering>": profile + "<filtering>true</filtering><properties>" + format + "</properties>",
		profile + "<properties><b>${maven.build.timestamp}</b></properties>":              profile + "<properties>" + format + "<b>${maven.build.timestamp}</b></properties>",
		"<maven.build.timestamp.format>yyyy-MM-dd'T'HH:mm</maven.build.timestamp.format>": "<maven.build.timestamp.format>2020-02-02'T'00:00</maven.build.timestamp.format>",
	} {
		w, p, text := &workspace{root: t.TempDir()}, &pom{}, "<project>"+before+"</project>"
		must(t, writeFile(w.path("pom.xml"), text))
		must(t, decodeXML(text, p))
		must(t, w.fixMavenClock(poms{".": p}))
		if diff := cmp.Diff("<project>"+want+"</project>", readText(t, w.path("pom.xml"))); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAListIsMadeWhenItIsMissingOrStale(t *testing.T) {
	const benchmark = "\xca\xfe\xba\xbeLorg/openjdk/jmh/annotations/Benchmark;"
	for _, tc := range []struct {
		files files
		want  bool
	}{
		{files{"A.class": "plain"}, false},
		{files{"A.class": benchmark}, true},
		{files{"A.class": benchmark, benchmarkList: "from the resources"}, true},
		{files{"A.class": benchmark, benchmarkList: "list", "jmh_generated/A_b_jmhTest.class": ""}, false},
	} {
		output := checkout{t, t.TempDir()}
		output.write(tc.files)
		if got := lacksList([]string{output.dir}); got != tc.want {
			t.Errorf("%q: got %t", tc.files, got)
		}
	}
}
