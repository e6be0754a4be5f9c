package action

import (
	"os"
	"strings"
)

// inContainer translates paths of the host into those of a container job. The
// runner translates only the start of a variable, and so only an input's first line.
// action.yml passes on the host's directories behind a prefix that the runner leaves alone.
func inContainer(getenv func(string) string, paths []string) []string {
	for i, path := range paths {
		for host, here := range map[string]string{"JMHGATE_HOST_TEMP": "RUNNER_TEMP", "JMHGATE_HOST_WORKSPACE": "GITHUB_WORKSPACE"} {
			dir := strings.TrimPrefix(getenv(host), "host:")
			if rest, below := strings.CutPrefix(path, dir); below && dir != "" && (rest == "" || os.IsPathSeparator(rest[0])) {
				paths[i] = getenv(here) + rest
			}
		}
	}
	return paths
}

func (in *inputs) translatePaths(getenv func(string) string) {
	in.results, in.baseline = inContainer(getenv, in.results), inContainer(getenv, in.baseline)
	const separator = string(os.PathListSeparator)
	for _, classPath := range []*string{&in.baseJar, &in.headJar} {
		*classPath = strings.Join(inContainer(getenv, strings.Split(*classPath, separator)), separator)
	}
}
