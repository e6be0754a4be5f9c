//go:build builds

package build

import (
	"maps"
	"os"
	"os/exec"
	"path"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const shopDir = "../../testdata/shop"

// shop lays the sample project out for one kind of build.
func shop(t *testing.T, kind, benchmarksIn string) checkout {
	all := contents(t, path.Join(shopDir, "builds", kind))
	for from, to := range map[string]string{"lib": "lib", "bench": benchmarksIn} {
		for name, content := range contents(t, path.Join(shopDir, from)) {
			all[path.Join(to, name)] = content
		}
	}
	return newCheckout(t, all)
}

// buildForReal builds the working tree, and has JMH itself list the benchmarks with the build's arguments.
func buildForReal(c checkout, wantModule string, wantCount int) Module {
	t := c.t
	t.Helper()
	before := contents(t, c.dir)
	side := c.build(c.open(Options{Say: func(line string) { t.Log(line) }}), WorkingTree)
	if !maps.Equal(before, contents(t, c.dir)) {
		t.Error("the checkout changed")
	}
	if len(side.Modules) != 1 || side.Modules[0].Name != wantModule {
		t.Fatalf("modules = %+v, want only %s", side.Modules, wantModule)
	}
	m := side.Modules[0]
	cmd := exec.CommandContext(t.Context(), jdkProgram("java"), slices.Concat([]string{"-cp", strings.Join(m.ClassPath, string(os.PathListSeparator)), "org.openjdk.jmh.Main", "-l"}, m.JMHArgs)...)
	cmd.Dir = m.Dir
	listed, err := cmd.CombinedOutput()
	if count := strings.Count(string(listed), "org.example.shop.bench."); err != nil || count != wantCount {
		t.Errorf("JMH lists %d benchmarks, want %d: %v\n%s", count, wantCount, err, listed)
	}
	for _, name := range []string{"org/example/shop/Carts.class", "vouchers.properties", "org/example/shop/bench/jmh_generated/ShopBench_scan_jmhTest.class"} {
		if !slices.ContainsFunc(m.ClassPath, func(entry string) bool { return readEntry(entry, name) != "" }) {
			t.Errorf("%s is not on the class path %q", name, m.ClassPath)
		}
	}
	return m
}

const shopBenchmarks = 10

func TestRealMavenModule(t *testing.T) {
	c := shop(t, "maven-module", "benchmarks/src/main/java")
	c.replace("pom.xml", "<module>benchmarks</module></modules>",
		"<module>broken</module></modules><profiles><profile><id>perf</id><modules><module>benchmarks</module></modules></profile></profiles>")
	c.replace("lib/pom.xml", "</project>", `<properties><stamp>${maven.build.timestamp}</stamp></properties>
		<build><resources><resource><directory>src/main/resources</directory><filtering>true</filtering></resource></resources></build></project>`)
	c.commit(files{
		"broken/pom.xml":                   strings.Replace(readText(t, c.dir, "lib/pom.xml"), "<artifactId>shop<", "<artifactId>broken<", 1),
		"broken/src/main/java/Broken.java": "not Java",
		"lib/src/main/resources/built.txt": "${stamp} ${maven.build.timestamp} ${project.basedir}",
	})
	base := buildForReal(c, "benchmarks", shopBenchmarks)
	c.write(files{"tool.sh": "# forces another build"})
	head := buildForReal(c, "benchmarks", shopBenchmarks)
	for i := range 2 {
		if diff := cmp.Diff(contents(t, base.ClassPath[i]), contents(t, head.ClassPath[i])); diff != "" || base.ClassPath[i] == head.ClassPath[i] {
			t.Errorf("two builds of the same sources differ in %s:\n%s", head.ClassPath[i], diff)
		}
	}
}

func TestRealMavenProjectApart(t *testing.T) {
	c := shop(t, "maven-module", "benchmarks/src/main/java")
	c.replace("pom.xml", "<module>benchmarks</module>", "")
	buildForReal(c, "benchmarks", shopBenchmarks)
}

func TestRealMavenTestsWithoutProcessor(t *testing.T) {
	c := shop(t, "maven-test", "lib/src/test/java")
	c.replace("lib/pom.xml", "</project>", `<properties><left.out>dearest</left.out></properties><build><plugins>
		<plugin><artifactId>maven-compiler-plugin</artifactId><configuration><proc>none</proc></configuration></plugin></plugins></build>
		<profiles><profile><id>benchmark</id><build><plugins><plugin><groupId>org.codehaus.mojo</groupId><artifactId>exec-maven-plugin</artifactId><version>3.5.0</version>
		<configuration><executable>java</executable><arguments><argument>-classpath</argument><classpath/><argument>org.openjdk.jmh.Main</argument>
		<argument>-f</argument><argument>9</argument><argument>-e</argument><argument>${left.out}</argument></arguments></configuration>
		</plugin></plugins></build></profile></profiles></project>`)
	m := buildForReal(c, "lib", shopBenchmarks-1)
	if diff := cmp.Diff([]string{"-e", "dearest"}, m.JMHArgs); diff != "" {
		t.Error(diff)
	}
}

func TestRealGradle(t *testing.T) {
	buildForReal(shop(t, "gradle", "lib/src/jmh/java"), "lib", shopBenchmarks-1)
}

func TestRealGradleKotlinScript(t *testing.T) {
	c := shop(t, "gradle", "lib/src/jmh/java")
	c.git("rm", "lib/build.gradle")
	c.write(files{"gradle.properties": "org.gradle.configuration-cache=true\n", "lib/build.gradle.kts": `
		plugins { ` + "`java-library`" + `; id("me.champeau.jmh") version "0.7.3" }
		repositories { mavenCentral() }
		jmh {
			jmhVersion = "1.37"
			includes = listOf("scan", "encode")
			fork = 9
			warmupIterations = 2
			timeOnIteration = "200ms"
			benchmarkMode = listOf("avgt", "thrpt")
			profilers = listOf("gc", "stack")
			jvmArgsAppend = listOf("-Xmx1g", "-Ddata=${rootDir.name}")
			benchmarkParameters.put("codec", objects.listProperty<String>().value(listOf("Plain", "Packed")))
		}`})
	want := []string{"scan", "encode", "-prof", "gc", "-p", "codec=Plain,Packed", "-bm", "avgt,thrpt", "-r", "200ms", "-wi", "2", "-jvmArgsAppend", "-Xmx1g -Ddata=the shop"}
	if diff := cmp.Diff(want, buildForReal(c, "lib", 2).JMHArgs); diff != "" {
		t.Error(diff)
	}
}

func TestRealSbt(t *testing.T) {
	buildForReal(shop(t, "sbt", "benchmarks/src/main/java"), "benchmarks", shopBenchmarks)
}
