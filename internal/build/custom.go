package build

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jmhgate/jmhgate/internal/bytecode"
)

// buildCustom runs the policy's command, whose last line of output is a class path as for `java -cp`.
func buildCustom(ctx context.Context, w *workspace, p project) ([]compiled, error) {
	if !exists(w.path(p.dir)) {
		return nil, w.fail("it has no directory %s", p.dir)
	}
	// File times can be coarser than the clock.
	start := time.Now().Add(-2 * time.Second)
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
		entries, err := bytecode.Expand(entry)
		if err != nil {
			return nil, err
		}
		m.ClassPath = append(m.ClassPath, entries...)
	}
	if err := w.bringInside(m.ClassPath, start); err != nil {
		return nil, err
	}
	m.outputs = slices.DeleteFunc(slices.Clone(m.ClassPath), func(entry string) bool { return !w.holds(entry) || !exists(entry) })
	if len(m.outputs) == 0 {
		return nil, w.failure("the command's last line must be a class path with an entry inside the directory that it ran in", cmd, &output)
	}
	m.generated = slices.ContainsFunc(m.outputs, hasList)
	return []compiled{m}, nil
}

// bringInside copies the jars that the command wrote elsewhere, as `mvn install`
// does, into the workspace. The other side's build would overwrite them.
func (w *workspace) bringInside(classPath []string, start time.Time) error {
	for i, entry := range classPath {
		info, err := os.Stat(entry)
		switch {
		case err != nil || w.holds(entry):
		case info.IsDir():
			return w.fail("the command's class path has the directory %s, which both sides would share: build inside the directory that the command runs in", entry)
		case info.ModTime().After(start):
			classPath[i] = w.path("jmhgate-jars", strconv.Itoa(i), info.Name())
			if err := copyFile(entry, classPath[i]); err != nil {
				return err
			}
		}
	}
	return nil
}
