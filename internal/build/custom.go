package build

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// buildCustom runs the policy's command, whose last line of output is a class path as for `java -cp`.
func buildCustom(ctx context.Context, w *workspace, p project) ([]compiled, error) {
	if !exists(w.path(p.dir)) {
		return nil, w.fail("it has no directory %s", p.dir)
	}
	var output tail
	cmd := w.command(ctx, p.dir, "sh", "-ec", w.settings.Command)
	cmd.Stdout = &output
	if err := w.run(ctx, cmd); err != nil {
		return nil, err
	}
	lines := output.lines()
	if len(lines) == 0 {
		return nil, w.failure("the command must print a class path as its last line, but printed nothing", cmd, &output)
	}
	m := compiled{Module: Module{Name: p.dir}}
	for _, entry := range filepath.SplitList(strings.TrimSpace(lines[len(lines)-1])) {
		if !filepath.IsAbs(entry) {
			entry = w.path(p.dir, entry)
		}
		m.ClassPath = append(m.ClassPath, expandWildcard(filepath.Clean(entry))...)
	}
	// What lies outside the copy could be overwritten by the other side's build.
	m.outputs = slices.DeleteFunc(slices.Clone(m.ClassPath), func(entry string) bool { return !w.holds(entry) || !exists(entry) })
	if len(m.outputs) == 0 {
		return nil, w.failure("the command's last line must be a class path with an entry inside the directory that it ran in", cmd, &output)
	}
	m.generated = slices.ContainsFunc(m.outputs, hasList)
	return []compiled{m}, nil
}

func expandWildcard(entry string) (entries []string) {
	if filepath.Base(entry) != "*" {
		return []string{entry}
	}
	files, _ := os.ReadDir(filepath.Dir(entry))
	for _, file := range files {
		if strings.EqualFold(filepath.Ext(file.Name()), ".jar") {
			entries = append(entries, filepath.Join(filepath.Dir(entry), file.Name()))
		}
	}
	return entries
}
