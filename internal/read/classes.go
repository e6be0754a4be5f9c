package read

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/jmhgate/jmhgate/internal/bytecode"
	"github.com/jmhgate/jmhgate/jmh"
)

// classFile is a class file or a jar. It is decoded once the profiles are known.
type classFile struct {
	file
	isJar bool
}

// addCode gives run the bytecode that its profiles need, and reports whether
// the input holds any class.
func (in *inputs) addCode(run *jmh.Run) (found bool, err error) {
	if len(in.classFiles) == 0 {
		return false, nil
	}
	classes := bytecode.New(featureRelease(*run))
	defer classes.Close()
	for _, f := range in.classFiles {
		count, err := classes.AddFile(f.path, f.isJar)
		switch {
		case err != nil:
			in.damaged = append(in.damaged, err)
		case count == 0 && f.named:
			return false, fmt.Errorf("%s: the archive holds no classes; if it holds results, unpack it first", f.path)
		}
		found = found || count > 0
	}
	code, damaged := classes.CodeFor(run.Profiles)
	run.Code, in.damaged = append(code, run.Code...), append(in.damaged, damaged...)
	return found, nil
}

// featureRelease returns the release of the JDK that measured run, as 17 for
// "17.0.9" and 1 for "1.8.0", or 0 when unknown.
func featureRelease(run jmh.Run) int {
	for _, result := range run.Results {
		version := result.Setup.JDK
		if release, err := strconv.Atoi(strings.TrimSuffix(version, strings.TrimLeft(version, "0123456789"))); err == nil {
			return release
		}
	}
	return 0
}
