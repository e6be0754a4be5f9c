package git

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// FetchIntoCheckout gives the checkout a commit, named by its full id, with all
// its files. Each submodule that is checked out gets the commit that this one
// names for it. No ref moves, and a full clone stays full.
//
// Git reads the checkout's configuration while it holds the token, so call this
// before running any code of the checkout.
func (r *Repository) FetchIntoCheckout(ctx context.Context, commit string) error {
	if r.checkout.dir == "" {
		return errNoOrigin
	}
	if !commitID.MatchString(commit) {
		return fmt.Errorf("%q is not a full commit id", commit)
	}
	address, credentials := r.remote(ctx)
	checkout := r.checkout.with(transferSettings...).with(serverAccess(address, credentials)...)
	if err := checkout.fetchWithSubmodules(ctx, address, commit); err != nil {
		return fmt.Errorf("fetching %.7s: %w", commit, err)
	}
	return nil
}

func (r runner) fetchWithSubmodules(ctx context.Context, address, commit string) error {
	if err := r.fetchWithFiles(ctx, address, commit); err != nil {
		return err
	}
	submodules, err := r.listTree(ctx, commit, "commit")
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(submodules)) {
		submodule := runner{dir: filepath.Join(r.dir, path), settings: r.settings}
		if _, err := os.Stat(filepath.Join(submodule.dir, ".git")); err != nil || !filepath.IsLocal(path) {
			continue
		}
		if err := submodule.fetchWithSubmodules(ctx, "origin", submodules[path]); err != nil {
			return fmt.Errorf("submodule %s: %w", path, err)
		}
	}
	return nil
}

func (r runner) fetchWithFiles(ctx context.Context, address, commit string) error {
	if !r.holds(ctx, commit) {
		if address == "" {
			return errNoOrigin
		}
		var depth []string
		if shallow, _ := r.output(ctx, "rev-parse", "--is-shallow-repository"); shallow == "true" {
			depth = []string{"--depth=1"}
		}
		if err := r.fetch(ctx, address, []string{commit}, depth...); err != nil {
			return err
		}
	}
	// A partial clone would fetch these by itself later, when the token is out of reach.
	listed, err := r.output(ctx, "rev-list", "--objects", "--no-object-names", "--missing=print", "--no-walk", commit, "--")
	var missing []string
	for line := range strings.SplitSeq(listed, "\n") {
		if id, ok := strings.CutPrefix(line, "?"); ok {
			missing = append(missing, id)
		}
	}
	if err != nil || len(missing) == 0 {
		return err
	}
	return r.with(noNegotiation).fetch(ctx, address, missing, "--no-filter")
}

// PersistsCredentials reports whether the checkout's configuration holds a
// token or names an SSH key, as actions/checkout leaves it by default. Any code
// that runs in the checkout can read those.
func (r *Repository) PersistsCredentials(ctx context.Context) bool {
	for _, s := range r.localSettings(ctx, `^(http\.(.*\.)?extraheader|core\.sshcommand|remote\..*\.url)$`) {
		_, inAddress := splitCredentials(s.value)
		switch {
		case inAddress != "",
			strings.HasPrefix(strings.ToLower(s.value), "authorization:"),
			s.key == "core.sshcommand" && strings.Contains(s.value, " -i "):
			return true
		}
	}
	// From v6 the token is in a file of its own. The condition under which git
	// includes that file need not hold in a container, where it is still readable.
	return slices.ContainsFunc(r.localSettings(ctx, `^includeif\..*\.path$`), func(s setting) bool {
		_, err := os.Stat(s.value)
		return err == nil && strings.HasPrefix(filepath.Base(s.value), "git-credentials-")
	})
}

// HasEdits reports whether a tracked file differs from the commit that is
// checked out, or a JVM source file is new. Edits below the excepted paths do not count.
func (r *Repository) HasEdits(ctx context.Context, except ...string) bool {
	if r.head == "" {
		return false
	}
	changed := []string{"status", "--porcelain", "--untracked-files=no", "--", "."}
	for _, path := range except {
		if absolute, err := filepath.Abs(path); err == nil {
			if inside, err := filepath.Rel(r.checkout.dir, absolute); err == nil && filepath.IsLocal(inside) && inside != "." {
				changed = append(changed, ":(exclude)"+filepath.ToSlash(inside))
			}
		}
	}
	edited, _ := r.checkout.output(ctx, changed...)
	added, _ := r.checkout.output(ctx, "ls-files", "--others", "--exclude-standard", "--", "*.java", "*.kt", "*.scala", "*.groovy")
	return edited+added != ""
}
