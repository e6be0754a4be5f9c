package jvm

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"
)

func TestDetectNamesTheCPUThatTheKernelNames(t *testing.T) {
	got := Machine()
	if want := fmt.Sprintf(", %d cores, %s/%s", runtime.NumCPU(), runtime.GOOS, runtime.GOARCH); !strings.HasSuffix(got, want) {
		t.Errorf("%q does not end in %q", got, want)
	}
	info, _ := os.ReadFile("/proc/cpuinfo") // Linux only
	if model := regexp.MustCompile(`model name\s*: (\S+)`).FindSubmatch(info); model != nil && !strings.HasPrefix(got, string(model[1])) {
		t.Errorf("%q does not begin with %q", got, model[1])
	}
}
