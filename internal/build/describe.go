package build

import (
	"os"
	"path/filepath"
	"strings"
)

// readDescriptions reads the files that the Gradle and sbt scripts write into
// dir, one for each module. Each line is a key, a tab and a value.
func (w *workspace) readDescriptions(dir string) ([]compiled, error) {
	var modules []compiled
	for _, name := range filesIn(dir, ".txt") {
		content, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			return nil, err
		}
		var m compiled
		var flags []string
		for line := range strings.Lines(string(content)) {
			switch key, value, _ := strings.Cut(strings.TrimRight(line, "\r\n"), "\t"); key {
			case "dir":
				m.Name = relative(w.root, value)
			case "classpath":
				m.ClassPath = append(m.ClassPath, value)
			case "output":
				m.outputs = append(m.outputs, value)
			case "generated":
				m.generated = true
			case "flag":
				flags = append(flags, value)
			case "arg":
				m.JMHArgs = append(m.JMHArgs, value)
			}
		}
		m.JMHArgs = inheriting(settingsOnly(m.JMHArgs), flags)
		modules = append(modules, m)
	}
	return modules, nil
}

// exchangeDir makes the directory through which a script learns the benchmarks' sources and describes the modules.
func (w *workspace) exchangeDir(p project) (string, error) {
	dir, err := os.MkdirTemp(w.scratch, "")
	if err != nil {
		return "", err
	}
	var sources strings.Builder
	for _, source := range p.sources {
		sources.WriteString(w.path(source) + "\n")
	}
	return dir, writeFile(filepath.Join(dir, "sources"), sources.String())
}
