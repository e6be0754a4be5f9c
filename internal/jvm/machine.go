package jvm

import (
	"cmp"
	"fmt"
	"regexp"
	"runtime"
	"strings"

	"github.com/shirou/gopsutil/v4/cpu"
)

// Machine returns this machine's CPU model, core count, OS and architecture.
// Stored runs are matched by this text, so its form must not change.
func Machine() string {
	var first cpu.InfoStat
	if cpus, err := cpu.Info(); err == nil && len(cpus) > 0 {
		first = cpus[0]
	}
	return fmt.Sprintf("%s, %d cores, %s/%s", cpuName(first), runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
}

var (
	// notAModel is the numbers in a CPU's name that many models share: the clock
	// rate, an architecture, or the version of an emulator.
	notAModel = regexp.MustCompile(`(?i)@.*|[\d.]+ ?GHz|ARMv\d.*|QEMU.*|Common (KVM|32-bit).*`)
	// namesAModel fits a model number, or a code name as in "Xeon Processor (Icelake)" and "EPYC-Milan".
	namesAModel = regexp.MustCompile(`\d|\(\w{3,}|EPYC-`)
)

// cpuName adds the vendor's numbers for the model to a name that does not tell
// models apart, such as the "AMD EPYC" that Firecracker shows for every generation.
func cpuName(info cpu.InfoStat) string {
	name := cmp.Or(strings.Join(strings.Fields(info.ModelName), " "), "unknown CPU")
	if info.Model == "" || namesAModel.MatchString(notAModel.ReplaceAllString(name, "")) {
		return name
	}
	if info.Family == "" {
		return fmt.Sprintf("%s (%s)", name, strings.TrimSpace(info.VendorID+" part "+info.Model))
	}
	return fmt.Sprintf("%s (family %s model %s)", name, info.Family, info.Model)
}
