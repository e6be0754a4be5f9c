package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/goccy/go-yaml"

	"github.com/jmhgate/jmhgate/internal/git/gittest"
)

// enterProject enters a subdirectory of a new checkout, and returns the path of the workflow that init would write.
func enterProject(t *testing.T, files map[string]string) string {
	t.Helper()
	root := t.TempDir()
	t.Setenv("JMHGATE_CACHE", t.TempDir())
	gittest.Git(t, root, "init", "--initial-branch=trunk")
	for name, content := range files {
		if err := create(filepath.Join(root, name), content); err != nil {
			t.Fatal(err)
		}
	}
	gittest.Git(t, root, "add", "--all")
	gittest.Git(t, root, "commit", "--allow-empty", "--message=Start")
	if err := os.Mkdir(filepath.Join(root, "inner"), 0o777); err != nil {
		t.Fatal(err)
	}
	t.Chdir(filepath.Join(root, "inner"))
	return filepath.Join(root, workflowFile)
}

func TestInitWritesTheWorkflowThatFits(t *testing.T) {
	const benchmark = "import org.openjdk.jmh.annotations.*;"
	for name, tc := range map[string]struct {
		files                map[string]string
		both, stored, absent []string
	}{
		"maven": {
			files: map[string]string{
				"pom.xml": "<project><modules><module>the benchmarks</module></modules></project>", ".java-version": "17",
				"the benchmarks/pom.xml": "<project/>", "the benchmarks/src/main/java/B.java": benchmark,
			},
			both:   []string{"java-version: 17\n", "cache: maven\n"},
			stored: []string{"mvn -pl 'the benchmarks' -am -B", `cd "$GITHUB_WORKSPACE"/'the benchmarks'`, "org.openjdk.jmh.Main | tee"},
			absent: []string{"setup-sbt", "submodules", "lfs"},
		},
		"maven apart": {
			files: map[string]string{
				"pom.xml": "<project><artifactId>lib</artifactId></project>", "perf/src/main/java/B.java": benchmark,
				"perf/pom.xml": "<project><dependencies><dependency><artifactId>lib</artifactId></dependency></dependencies></project>",
			},
			stored: []string{"/perf\n", "mvn -B -q -DskipTests -f ../pom.xml install\n"},
			absent: []string{"-pl"},
		},
		"gradle": {
			files:  map[string]string{"build.gradle": "", "gradlew": "", "src/jmh/java/B.java": benchmark, ".gitmodules": "", ".gitattributes": "*.bin filter=lfs"},
			both:   []string{"java-version: 21\n", "cache: gradle\n", "submodules: recursive\n", "lfs: true\n"},
			stored: []string{"bash ./gradlew --console=plain --no-parallel jmh | tee"},
			absent: []string{"setup-sbt", "cd "},
		},
		"sbt": {
			files:  map[string]string{"build.sbt": "lazy val lib = project\nlazy val perf = project\n  .enablePlugins(JmhPlugin)\n", "perf/src/main/scala/B.scala": benchmark},
			both:   []string{"cache: sbt\n", "- uses: sbt/setup-sbt@v1\n"},
			stored: []string{"sbt -batch -no-colors perf/Jmh/run | tee"},
		},
	} {
		for flag, wanted := range map[string][]string{
			"--stored=false": {"path: ~/.cache/jmhgate\n"},
			"--stored":       append(tc.stored, "store: git:refs/jmhgate/data\n", `branches: ["trunk"]`),
		} {
			t.Run(name+flag, func(t *testing.T) {
				file := enterProject(t, tc.files)
				if status, _, stderr := call(t, "init", flag, "--action", "acme/gate"); status != passed {
					t.Fatal(stderr)
				}
				text := readFile(t, file)
				for _, want := range append(append(wanted, tc.both...), "- uses: acme/gate@v1\n", "persist-credentials: false\n", "merge_group:\n") {
					if !strings.Contains(text, want) {
						t.Errorf("no %q in:\n%s", want, text)
					}
				}
				for _, unwanted := range tc.absent {
					if strings.Contains(text, unwanted) {
						t.Errorf("%q in:\n%s", unwanted, text)
					}
				}
				lintWorkflow(t, file)
			})
		}
	}
}

// lintWorkflow parses the file, and also runs actionlint if that is installed.
func lintWorkflow(t *testing.T, file string) {
	t.Helper()
	var parsed struct{ Jobs map[string]struct{} }
	if err := yaml.Unmarshal([]byte(readFile(t, file)), &parsed); err != nil || len(parsed.Jobs) == 0 {
		t.Errorf("no jobs: %v", err)
	}
	if _, err := exec.LookPath("actionlint"); err == nil {
		if findings, err := exec.CommandContext(t.Context(), "actionlint", file).CombinedOutput(); err != nil {
			t.Errorf("actionlint: %v\n%s", err, findings)
		}
	}
}

func TestInitRefusals(t *testing.T) {
	const command = "build: {command: make classpath}"
	for want, tc := range map[string]struct {
		files map[string]string
		flag  string
	}{
		"never overwrites":              {map[string]string{".github/jmhgate.yml": command, workflowFile: "mine"}, "--stored=false"},
		"no JMH benchmarks":             {map[string]string{"pom.xml": ""}, "--stored=false"},
		"cannot be derived":             {map[string]string{".github/jmhgate.yml": command}, "--stored"},
		"is not an Action's repository": {map[string]string{".github/jmhgate.yml": command}, "--action=a/b\nrun: x"},
	} {
		t.Run(want, func(t *testing.T) {
			file := enterProject(t, tc.files)
			status, _, stderr := call(t, "init", tc.flag)
			if left, _ := os.ReadFile(file); status != couldNotRun || !strings.Contains(stderr, want) || string(left) != tc.files[workflowFile] {
				t.Errorf("status %d, workflow %q: %s", status, left, stderr)
			}
		})
	}
}
