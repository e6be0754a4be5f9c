package jvm

import (
	"fmt"
	"os"
	"regexp"
	"runtime"
	"strings"
	"testing"

	"github.com/shirou/gopsutil/v4/cpu"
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

func TestOnlyAVagueCPUNameGainsItsModelNumbers(t *testing.T) {
	for _, c := range []struct{ vendor, family, model, name, added string }{
		{"AuthenticAMD", "25", "1", "AMD EPYC 7763 64-Core Processor", ""},
		{"AuthenticAMD", "25", "1", "AMD EPYC-Milan Processor", ""},
		{"GenuineIntel", "6", "106", "Intel(R) Xeon(R) Platinum 8370C CPU @ 2.80GHz", ""},
		{"GenuineIntel", "6", "106", "Intel Xeon Processor (Icelake)", ""},
		{"ARM", "", "0xd49", "Neoverse-N2", ""},
		{"", "0", "0", "Apple M1 (Virtual)", ""},
		{"AuthenticAMD", "25", "1", "AMD EPYC", " (family 25 model 1)"},
		{"AuthenticAMD", "26", "2", "AMD EPYC", " (family 26 model 2)"},
		{"GenuineIntel", "6", "85", "Intel(R) Xeon(R) Processor @ 2.50GHz", " (family 6 model 85)"},
		{"GenuineIntel", "6", "79", "Intel(R) Xeon(R) CPU @ 2.20GHz", " (family 6 model 79)"},
		{"GenuineIntel", "15", "107", "QEMU Virtual CPU version 2.5+", " (family 15 model 107)"},
		{"Ampere", "", "0xac3", "", "unknown CPU (Ampere part 0xac3)"},
		{"ARM", "", "0xfff", "Undefined", " (ARM part 0xfff)"},
		{"ARM", "", "0xd08", "ARMv8 Processor rev 3 (v8l)", " (ARM part 0xd08)"},
		{"", "", "", "", "unknown CPU"},
	} {
		if got := cpuName(cpu.InfoStat{VendorID: c.vendor, Family: c.family, Model: c.model, ModelName: c.name}); got != c.name+c.added {
			t.Errorf("got %q, want %q", got, c.name+c.added)
		}
	}
}
