package git

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Branches is the first-parent history of every branch.
type Branches struct {
	// Tips are the commits at which the branches end, the checkout's HEAD first.
	Tips []string
	// Parent has the first parent of each commit that has one.
	Parent map[string]string
}

// Branches reads the branches of the checkout and of its remote, if there is one.
func (r *Repository) Branches(ctx context.Context) (Branches, error) {
	b := Branches{Parent: map[string]string{}}
	if r.head != "" {
		b.Tips = []string{r.head}
		if err := b.add(ctx, r.checkout, r.head); err != nil {
			return Branches{}, err
		}
	}
	scratch, err := r.newScratch(ctx, hashOf(r.head))
	if errors.Is(err, errNoOrigin) {
		return b, nil
	}
	if err == nil {
		err = scratch.fetch(ctx, "origin", []string{"+refs/heads/*:refs/heads/*"}, "--filter=tree:0")
	}
	if err == nil {
		err = b.add(ctx, scratch)
	}
	if err != nil {
		return Branches{}, fmt.Errorf("fetching the history of the branches: %w", err)
	}
	return b, nil
}

func (b *Branches) add(ctx context.Context, repo runner, more ...string) error {
	tips, err := repo.output(ctx, "for-each-ref", "--format=%(objectname)", "refs/heads")
	if err != nil {
		return err
	}
	b.Tips = append(b.Tips, strings.Fields(tips)...)
	listed, err := repo.output(ctx, append(append([]string{"rev-list", "--first-parent", "--parents", "--branches"}, more...), "--")...)
	for line := range strings.Lines(listed) {
		if commits := strings.Fields(line); len(commits) > 1 {
			b.Parent[commits[0]] = commits[1]
		}
	}
	return err
}
