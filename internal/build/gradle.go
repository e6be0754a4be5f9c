package build

import (
	"context"
	_ "embed"
	"path/filepath"
	"slices"
)

//go:embed jmhgate.gradle
var gradleScript string

// gradleSettings keep all work in processes that end with the build. They are
// properties because an older Gradle refuses options that it does not know.
var gradleSettings = []string{
	"--no-daemon", "--console=plain", "-Pkotlin.compiler.execution.strategy=in-process",
	"-Dorg.gradle.configuration-cache=false", "-Dorg.gradle.unsafe.configuration-cache=false",
	"-Dorg.gradle.unsafe.isolated-projects=false", "-Dorg.gradle.configureondemand=false",
}

// buildGradle runs the task that an init script adds to each project.
func buildGradle(ctx context.Context, w *workspace, p project) ([]compiled, error) {
	dir, err := w.exchangeDir(p)
	if err != nil {
		return nil, err
	}
	script := filepath.Join(dir, "jmhgate.gradle")
	if err := writeFile(script, gradleScript); err != nil {
		return nil, err
	}
	args := slices.Concat(gradleSettings, []string{"--init-script", script, "-Djmhgate.exchange=" + dir}, w.settings.Args, []string{":jmhgateDescribe"})
	if err := w.launch(ctx, p, p.dir, args...); err != nil {
		return nil, err
	}
	return w.readDescriptions(dir)
}
