package paired

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// javaProgram is the path of the java program.
type javaProgram string

func findJava() (javaProgram, error) {
	path, err := exec.LookPath("java")
	if err != nil {
		return "", errors.New("there is no java on the PATH: install a JDK, in a workflow with actions/setup-java")
	}
	return javaProgram(path), nil
}

// command prepares a JVM that ends, with all that it started, when ctx does.
func (j javaProgram) command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, string(j), args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return withheld.MatchString(name)
	})
	cmd.WaitDelay = 5 * time.Second
	killTreeOnCancel(cmd)
	return cmd
}

// withheld matches the variables that a pull request's code must not see:
// credentials, the runner's own services, and the files that steer later steps.
var withheld = regexp.MustCompile(`(?i)(TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(API|ACCESS|PRIVATE)_?KEY|(^|_)PAT)($|_)` +
	`|^ACTIONS_|^GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$`)

// output runs a short command and returns all that it printed.
func (j javaProgram) output(ctx context.Context, args ...string) (string, error) {
	printed, err := j.command(ctx, args...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("%s (%w)", complaint(string(printed)), err)
	}
	return string(printed), nil
}

const jmhMain = "org.openjdk.jmh.Main"

// launch returns the arguments that start JMH. A jar's own main class is
// passed over, since it need not take JMH's options.
func launch(classPath ...string) []string {
	return []string{"-cp", strings.Join(classPath, string(os.PathListSeparator)), jmhMain}
}

var chatter = regexp.MustCompile(`^(#|WARNING|NOTE: Picked up|Picked up|at |\.\.\. |$)`)

// complaint picks out the last few lines of output that say what went wrong.
func complaint(printed string) string {
	const mostLines, mostCharacters = 3, 300
	var lines []string
	for line := range strings.Lines(printed) {
		if line = strings.TrimSpace(line); !chatter.MatchString(line) {
			lines = append(lines, fmt.Sprintf("%.*s", mostCharacters, line))
		}
	}
	if len(lines) == 0 {
		return "it gave no reason"
	}
	return strings.Join(lines[max(0, len(lines)-mostLines):], " ")
}
