package build

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// lacksList reports whether some classes use JMH, but JMH generated no code for
// them. That happens under -proc:none, from JDK 23 on, for other languages than
// Java, and when the list is an old one from the resources.
func lacksList(outputs []string) bool {
	return slices.ContainsFunc(outputs, func(output string) bool {
		classes := filesIn(output, ".class")
		if hasList(output) && slices.ContainsFunc(classes, isHarness) {
			return false
		}
		return slices.ContainsFunc(classes, func(name string) bool {
			class, _ := os.ReadFile(filepath.Join(output, name))
			return bytes.Contains(class, []byte("Lorg/openjdk/jmh/annotations/"))
		})
	})
}

func isHarness(name string) bool { return strings.HasSuffix(name, "_jmhTest.class") }

var jmhVersion = regexp.MustCompile(`(?m)^jmh\.version=([\w.-]+)`)

// generate makes JMH's list and harness from the compiled classes, as JMH's Gradle and sbt plugins do.
func (w *workspace) generate(ctx context.Context, p project, m *compiled) error {
	w.say("Generating JMH's list of benchmarks" + inDir(m.Name))
	generator, err := w.generator(ctx, p, m)
	if err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(w.scratch, "")
	if err != nil {
		return err
	}
	classes, sources, output := filepath.Join(scratch, "classes"), filepath.Join(scratch, "sources"), w.path(m.Name, "jmhgate-generated")
	if err := errors.Join(gatherClasses(m.outputs, classes), os.Mkdir(sources, 0o777), os.MkdirAll(output, 0o777)); err != nil {
		return err
	}
	if err := w.runJDK(ctx, m.Name, slices.Concat(m.ClassPath, generator), "java", "org.openjdk.jmh.generators.bytecode.JmhBytecodeGenerator", classes, sources, output, "reflection"); err != nil {
		return err
	}
	var names []string
	for _, name := range filesIn(sources, ".java") {
		names = append(names, strconv.Quote(filepath.Join(sources, name)))
	}
	if names == nil {
		return nil
	}
	argFile := filepath.Join(scratch, "sources.txt")
	if err := writeFile(argFile, strings.Join(names, "\n")); err != nil {
		return err
	}
	if err := w.runJDK(ctx, m.Name, m.ClassPath, "javac", "-proc:none", "-implicit:none", "-sourcepath", sources, "-nowarn", "-d", output, "@"+argFile); err != nil {
		return err
	}
	m.ClassPath, m.outputs = slices.Insert(m.ClassPath, 0, output), append(m.outputs, output)
	return nil
}

// gatherClasses copies the classes that the generator can load by their paths, and removes the old lists.
func gatherClasses(outputs []string, into string) error {
	for _, output := range slices.Backward(outputs) {
		for _, name := range filesIn(output, ".class") {
			if name == "module-info.class" || strings.HasPrefix(name, "META-INF/") || strings.Contains(name, "jmh_generated/") {
				continue
			}
			if err := copyFile(filepath.Join(output, name), filepath.Join(into, name)); err != nil {
				return err
			}
		}
		if list := filepath.Join(output, benchmarkList); exists(list) {
			if err := os.Remove(list); err != nil {
				return err
			}
		}
	}
	return nil
}

// runJDK passes the class path in the environment, which has more room than a command line on Windows.
func (w *workspace) runJDK(ctx context.Context, dir string, classPath []string, program string, args ...string) error {
	cmd := w.command(ctx, dir, jdkProgram(program), args...)
	cmd.Env = append(cmd.Env, "CLASSPATH="+strings.Join(classPath, string(os.PathListSeparator)))
	return w.run(ctx, cmd)
}

// generator returns the jars of JMH's bytecode generator, at the version of
// JMH that the module uses. Maven fetches them, unless the module has them.
func (w *workspace) generator(ctx context.Context, p project, m *compiled) ([]string, error) {
	var version string
	for _, entry := range m.ClassPath {
		if readEntry(entry, "org/openjdk/jmh/generators/bytecode/JmhBytecodeGenerator.class") != "" {
			return nil, nil
		}
		if match := jmhVersion.FindStringSubmatch(readEntry(entry, "jmh.properties")); match != nil && version == "" {
			version = match[1]
		}
	}
	if version == "" {
		return nil, w.fail("jmh-core is not on the class path of the benchmarks%s", inDir(m.Name))
	}
	pom, jars := filepath.Join(w.scratch, "generator", "pom.xml"), filepath.Join(w.scratch, "generator", classPathFile)
	dependency := "<dependencies><dependency><groupId>org.openjdk.jmh</groupId><artifactId>jmh-generator-bytecode</artifactId><version>" + version + "</version></dependency></dependencies>"
	if err := writeFile(pom, fmt.Sprintf(pomTemplate, dependency)); err != nil {
		return nil, err
	}
	args := []string{"--batch-mode", "--file", pom, "dependency:build-classpath", "-Dmdep.outputFile=" + jars}
	if p.tool == &mavenTool {
		args = append(args, repositoryArgs(w.settings.Args)...)
	}
	if err := w.launch(ctx, project{tool: &mavenTool, dir: p.dir}, p.dir, args...); err != nil {
		return nil, fmt.Errorf("the build made no %s, and Maven could not fetch JMH's generator: %w", benchmarkList, err)
	}
	list, err := os.ReadFile(jars)
	return filepath.SplitList(strings.TrimSpace(string(list))), err
}

// repositoryArgs picks the Maven arguments that say where dependencies come from.
func repositoryArgs(args []string) (kept []string) {
	takesFile := []string{"-s", "--settings", "-gs", "--global-settings"}
	for i, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		if slices.Contains(takesFile, name) || name == "-o" || name == "--offline" || name == "-Dmaven.repo.local" || i > 0 && slices.Contains(takesFile, args[i-1]) {
			kept = append(kept, arg)
		}
	}
	return kept
}
