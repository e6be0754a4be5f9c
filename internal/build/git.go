package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"

	"github.com/jmhgate/jmhgate/internal/child"
)

// repository runs git in one work tree.
type repository struct {
	dir string
	env []string
}

// gitError is a git command that ran and failed.
type gitError struct {
	command, stderr string
	status          int
}

func (e *gitError) Error() string { return fmt.Sprintf("git %s: %s", e.command, e.stderr) }

// refused tells git's own "no" from a failure to run it.
func refused(err error) bool {
	_, ok := errors.AsType[*gitError](err)
	return ok
}

// foreign variables, which git sets for its hooks, would point git at the user's own index or files.
var foreign = regexp.MustCompile(`^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|OBJECT_DIRECTORY|PREFIX)=`)

// readOnly keeps git from running hooks, starting a monitor or writing a shared index into the user's repository.
var readOnly = []string{"-c", "core.hooksPath=" + os.DevNull, "-c", "core.fsmonitor=false", "-c", "core.splitIndex=false", "-c", "submodule.recurse=false"}

func (r repository) with(env ...string) repository {
	r.env = slices.Concat(r.env, env)
	return r
}

// trusted lets git work in a directory that another user owns.
func (r repository) trusted() repository {
	return r.with("GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=safe.directory", "GIT_CONFIG_VALUE_0=*")
}

func (r repository) in(dir string) repository {
	r.dir = dir
	return r
}

func (r repository) output(ctx context.Context, stdin string, args ...string) (string, error) {
	var stdout, stderr bytes.Buffer
	cmd := child.Command(ctx, "git", slices.Concat(readOnly, args)...)
	cmd.Env = slices.Concat(slices.DeleteFunc(cmd.Env, foreign.MatchString), []string{"GIT_TERMINAL_PROMPT=0", "GIT_OPTIONAL_LOCKS=0"}, r.env)
	cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr = r.dir, strings.NewReader(stdin), &stdout, &stderr
	err := child.Run(cmd)
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	if exit, ran := errors.AsType[*exec.ExitError](err); ran {
		command := args[slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") && !strings.Contains(arg, "=") })]
		return "", &gitError{command, strings.Join(strings.Fields(stderr.String()), " "), exit.ExitCode()}
	}
	if err != nil {
		return "", fmt.Errorf("cannot run git: %w", err)
	}
	return stdout.String(), nil
}

func (r repository) run(ctx context.Context, args ...string) error {
	_, err := r.output(ctx, "", args...)
	return err
}

func (r repository) line(ctx context.Context, args ...string) (string, error) {
	output, err := r.output(ctx, "", args...)
	return strings.TrimSuffix(output, "\n"), err
}

// records runs a command that ends each record with NUL.
func (r repository) records(ctx context.Context, args ...string) ([]string, error) {
	output, err := r.output(ctx, "", args...)
	return strings.FieldsFunc(output, func(c rune) bool { return c == 0 }), err
}

// gitPath is the absolute path of a file of the repository, such as "index".
func (r repository) gitPath(ctx context.Context, name string) (string, error) {
	return r.line(ctx, "rev-parse", "--path-format=absolute", "--git-path", name)
}

func (r repository) commit(ctx context.Context, rev string) (string, error) {
	return r.line(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
}

func (r repository) shallow(ctx context.Context) bool {
	answer, _ := r.line(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}
