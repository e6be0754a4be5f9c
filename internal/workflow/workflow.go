// Package workflow writes the GitHub workflow that fits a project.
package workflow

import (
	"embed"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/kballard/go-shellquote"

	"github.com/jmhgate/jmhgate/internal/build"
)

//go:embed *.tmpl
var sources embed.FS

var templates = template.Must(template.New("").Delims("<<", ">>").Funcs(template.FuncMap{"quote": strconv.Quote}).ParseFS(sources, "*.tmpl"))

var actionName = regexp.MustCompile(`^[\w.-]+(/[\w.-]+)+(@[\w./-]+)?$`)

// view is what the templates show.
type view struct {
	build.Survey
	Action string
}

// Paired returns the workflow that builds base and head, and measures both in one job.
// action is the Action's repository, as OWNER/NAME or OWNER/NAME@REF.
func Paired(project build.Survey, action string) (string, error) {
	return render("paired.tmpl", project, action)
}

// Stored returns the workflow that runs the project's benchmarks, and judges them against the default branch's history.
func Stored(project build.Survey, action string) (string, error) {
	if len(project.Builds) == 0 {
		return "", errors.New("a stored baseline needs a step that runs the benchmarks, which cannot be derived from build.command: start from examples/workflows/benchmarks.yml")
	}
	return render("stored.tmpl", project, action)
}

func render(name string, project build.Survey, action string) (string, error) {
	if !actionName.MatchString(action) {
		return "", fmt.Errorf("%q is not an Action's repository, such as acme/jmhgate or acme/jmhgate@v1", action)
	}
	if !strings.Contains(action, "@") {
		action += "@v1"
	}
	var text strings.Builder
	err := templates.ExecuteTemplate(&text, name, view{project, action})
	return text.String(), err
}

// NeedsSbt is true because hosted runners have Maven and Gradle, but no sbt.
func (v view) NeedsSbt() bool {
	return slices.ContainsFunc(v.Builds, func(b build.ToolBuild) bool { return b.Command[0] == "sbt" })
}

// Measure returns the shell lines that run all benchmarks and leave JMH's output in $RUNNER_TEMP/jmh.
// The log is kept because JMH leaves a benchmark that throws out of its JSON.
func (v view) Measure() []string {
	lines := []string{`mkdir "$RUNNER_TEMP/jmh"`}
	dir, runs := ".", 0
	enter := func(next string) {
		if next != dir {
			lines, dir = append(lines, strings.TrimSuffix(`cd "$GITHUB_WORKSPACE"/`+shellquote.Join(next), "/.")), next
		}
	}
	logged := func(command string) {
		runs++
		lines = append(lines, fmt.Sprintf(`%s | tee "$RUNNER_TEMP/jmh/%d.log"`, command, runs))
	}
	for _, b := range v.Builds {
		enter(b.Dir)
		tool := shellquote.Join(slices.Concat(b.Command, b.Args)...)
		switch b.Tool {
		case "maven":
			for _, pom := range b.Needs {
				lines = append(lines, shellquote.Join(slices.Concat(b.Command, []string{"-B", "-q", "-DskipTests", "-f", pom, "install"})...))
			}
			lines = append(lines, tool+" -B -q -Dmaven.compiler.proc=full test-compile dependency:build-classpath -Dmdep.outputFile=target/classpath")
			for _, module := range b.Modules {
				enter(path.Join(b.Dir, module))
				logged(`java -cp "target/test-classes:target/classes:$(cat target/classpath)" org.openjdk.jmh.Main`)
			}
		case "gradle":
			logged(tool + " --console=plain --no-parallel jmh")
		case "sbt":
			// With no project's name, the task is the root project's.
			logged(tool + " -batch -no-colors " + strings.TrimPrefix(strings.Join(b.Modules, "/Jmh/run ")+"/Jmh/run", "/"))
		}
	}
	return lines
}
