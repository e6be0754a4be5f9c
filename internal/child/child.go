// Package child runs a project's own code: its builds and its benchmarks.
//
// Such a process inherits no variable that may hold a credential. Neither it nor anything that it
// starts outlives jmhgate, even when jmhgate is killed.
package child

import (
	"context"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"
)

// Command prepares a process for [Run]. It ends when ctx does.
func Command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return withheld.MatchString(name)
	})
	// A daemon may keep the output open after the process itself has ended.
	cmd.WaitDelay = 5 * time.Second
	return cmd
}

// withheld matches the variables that a pull request's code must not see:
// credentials, the runner's own services, and the files that steer later steps.
var withheld = regexp.MustCompile(`(?i)(TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|(API|ACCESS|PRIVATE)_?KEY|(^|_)PAT)($|_)` +
	`|^GIT_(ASKPASS|CONFIG_(COUNT|PARAMETERS|KEY_\d+|VALUE_\d+))$|^ACTIONS_|^GITHUB_(ENV|PATH|OUTPUT|STATE|STEP_SUMMARY)$`)
