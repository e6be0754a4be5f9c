package jvmtest

import (
	"archive/zip"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
)

func record(name, line string) {
	file, _ := os.OpenFile(filepath.Join(os.Getenv("FAKE_JAVA_RECORDS"), name), os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o666)
	fmt.Fprintln(file, line)
	file.Close()
}

// call is one start of JMH.
type call struct {
	flags, classPath, patterns []string
	options                    map[string][]string
}

func (c call) option(name string) string { return strings.Join(c.options[name], " ") }

func (c call) read(name string) []byte {
	for _, entry := range c.classPath {
		files := os.DirFS(entry)
		if archive, err := zip.OpenReader(entry); err == nil {
			defer archive.Close()
			files = archive
		}
		if data, err := fs.ReadFile(files, name); err == nil {
			return data
		}
	}
	return nil
}

func (c call) side() string {
	return strings.TrimSuffix(filepath.Base(c.classPath[len(c.classPath)-1]), ".jar")
}

func java(words []string) int {
	if slices.Contains(words, "-XX:+PrintAssembly") {
		fmt.Println(os.Getenv("FAKE_JAVA_ASSEMBLY"))
		return 0
	}
	switch words[0] {
	case "-version":
		fmt.Println(`openjdk version "21"`)
		return 0
	case "stat": // as perf, on a machine without counters
		if words[2] == "cycles" {
			fmt.Println("   <not supported>      cycles")
		}
		return 0
	case "spin":
		record("spinning", fmt.Sprint(os.Getpid()))
		time.Sleep(time.Minute)
		return 0
	}
	at := slices.Index(words, "-cp")
	c := call{flags: words[:at], classPath: filepath.SplitList(words[at+1]), options: map[string][]string{}}
	for rest := words[at+3:]; len(rest) > 0 && rest[0] != "-lp"; rest = rest[1:] {
		if name, isOption := strings.CutPrefix(rest[0], "-"); isOption {
			c.options[name], rest = append(c.options[name], rest[1]), rest[1:]
		} else {
			c.patterns = append(c.patterns, rest[0])
		}
	}
	var methods Methods
	if err := json.Unmarshal(c.read("behaviour"), &methods); err != nil {
		fmt.Println("Error: Could not find or load main class org.openjdk.jmh.Main\nCaused by: java.lang.ClassNotFoundException: org.openjdk.jmh.Main")
		return 1
	}
	for name, m := range methods {
		name = "a.B." + name
		matches := func(pattern string) bool { return regexp.MustCompile(pattern).MatchString(name) }
		switch {
		case slices.ContainsFunc(c.options["e"], matches) || !matches(strings.Join(c.patterns, "|")):
		case words[len(words)-1] == "-lp":
			fmt.Println(name)
		case c.option("f") == "0":
			return c.probe(name, m)
		default:
			record("arguments", strings.Join(words[at+3:], " "))
			return c.fork(name, m)
		}
	}
	return 0
}

func (c call) probe(name string, m Method) int {
	record("probes", c.side()+" "+name)
	if m.Fault != "" {
		fmt.Println("java.lang.IllegalStateException: boom")
		return 1
	}
	log := regexp.MustCompile(`file="([^"]+)"`).FindStringSubmatch(strings.Join(c.flags, " "))[1]
	_ = os.WriteFile(log, []byte(strings.Join(append(m.Loads, "a.G", ""), " source: here\n")), 0o666)
	return 0
}

func (c call) fork(name string, m Method) int {
	if os.Getenv("FAKE_JAVA_LOCKED") != "" {
		fmt.Println("ERROR: org.openjdk.jmh.runner.RunnerException: ERROR: Another JMH instance might be running.\n\tat org.openjdk.jmh.Main.main(Main.java:71)")
		return 1
	}
	for _, class := range m.Loads {
		if cost := regexp.MustCompile(`cost(\d+)ns`).FindSubmatch(c.read(strings.ReplaceAll(class, ".", "/") + ".class")); cost != nil {
			nanos, _ := strconv.Atoi(string(cost[1]))
			m.Nanos += float64(nanos)
		}
	}
	profiler, resultFile := c.option("prof"), c.option("rff")
	if os.Getenv("FAKE_JAVA_OLD_JMH") != "" && strings.HasPrefix(profiler, "jfr") {
		fmt.Println("java.lang.ClassNotFoundException: jfr\nProfilers failed to initialize, exiting.")
		return 1
	}
	record("forks", strings.TrimSpace(c.side()+" "+name+" "+strings.Split(profiler, ":")[0]))
	record("environment", strings.Join(os.Environ(), "\n"))
	_ = os.WriteFile(resultFile, nil, 0o666)
	if settings, isJFR := strings.CutPrefix(profiler, "jfr:dir="); isJFR && os.Getenv("FAKE_JAVA_SAMPLES") != "" {
		each, _ := strconv.Atoi(os.Getenv("FAKE_JAVA_SAMPLES"))
		iterations, _ := strconv.Atoi(c.option("i"))
		dir, _, _ := strings.Cut(settings, ";")
		_ = os.WriteFile(filepath.Join(dir, "cpu.collapsed"), fmt.Appendf(nil, "a/B.run;a/B.m %d\n", each*iterations), 0o666)
	}
	fmt.Printf("# JMH version: 1.37\n# Threads: 1 thread\n# Benchmark mode: Average time, time/op\n# Benchmark: %s\n\n# Fork: 1 of 1\n", name)
	switch m.Fault {
	case "throws":
		fmt.Print("# Warmup Iteration   1: <failure>\n\njava.lang.IllegalStateException: boom\n\tat a.B.m(B.java:3)\n\n")
		return 1
	case "hangs":
		// As in JMH, the process that hangs is a child of the one that was started.
		_ = (&exec.Cmd{Path: os.Args[0], Args: []string{os.Args[0], "spin"}}).Run()
		return 1
	case "exits":
		_ = os.WriteFile(resultFile, []byte("[\n]\n"), 0o666)
		return 0
	}
	fmt.Printf("Iteration   1: %.3f ns/op\n\nResult %q:\n  %.3[1]f ns/op\n\n", m.Nanos, name)
	if strings.HasPrefix(profiler, "perfasm") {
		fmt.Printf(fakeAssembly, name, os.Getenv("FAKE_JAVA_INSTRUCTION"))
	}
	fmt.Print("\n# Run complete. Total time: 00:00:01\n")
	secondary := ""
	if profiler == "gc" {
		secondary = fmt.Sprintf(`"gc.alloc.rate.norm": {"score": %g, "scoreUnit": "B/op", "rawData": [[%[1]g, %[1]g]]}`, m.Bytes)
	}
	first := m.Nanos * 0.999
	if warmUps, _ := strconv.Atoi(c.option("wi")); max(warmUps, 1) < m.WarmUps {
		first *= 2
	}
	_ = os.WriteFile(resultFile, fmt.Appendf(nil, fakeResult, name, (first+m.Nanos*1.001)/2, first, m.Nanos*1.001, secondary), 0o666)
	return 0
}

const fakeResult = `[{"jmhVersion": "1.37", "benchmark": %q, "mode": "avgt", "threads": 1, "forks": 1, "jdkVersion": "21",
"measurementIterations": 2, "measurementTime": "1 s",
"primaryMetric": {"score": %g, "scoreError": "NaN", "scoreUnit": "ns/op", "rawData": [[%g, %g]]}, "secondaryMetrics": {%s}}]`

const fakeAssembly = `Secondary result "%s:asm":
PrintAssembly processed: 1 total address lines.
Column 1: cpu-clock (4000 events)

Hottest code regions (>10.00%% "cpu-clock" events):

....[Hottest Region 1]..............................................................................
c2, level 4, a.B::m, version 2, compile id 561

  99.00%%    0x00007f01c8ef803b:   %s
....................................................................................................
  99.00%%  <total for region 1>

`
