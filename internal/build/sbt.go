package build

import (
	"context"
	_ "embed"
	"slices"
)

//go:embed jmhgate.sbt
var sbtScript string

// buildSbt adds a command to the private copy of the build, and runs it.
func buildSbt(ctx context.Context, w *workspace, p project) ([]compiled, error) {
	dir, err := w.exchangeDir(p)
	if err != nil {
		return nil, err
	}
	if err := writeFile(w.path(p.dir, "jmhgate.sbt"), sbtScript); err != nil {
		return nil, err
	}
	settings := []string{"-batch", "-Dsbt.server.autostart=false", "-Dsbt.color=false", "-Dsbt.supershell=false", "-Djmhgate.exchange=" + dir}
	if err := w.launch(ctx, p, p.dir, slices.Concat(settings, w.settings.Args, []string{"jmhgateDescribe"})...); err != nil {
		return nil, err
	}
	return w.readDescriptions(dir)
}
