package jvm

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/shirou/gopsutil/v4/cpu"
)

// Machine returns this machine's CPU model, core count, OS and architecture.
// Stored runs are matched by this text, so its form must not change.
func Machine() string {
	model := "unknown CPU"
	if cpus, err := cpu.Info(); err == nil && len(cpus) > 0 && cpus[0].ModelName != "" {
		model = strings.Join(strings.Fields(cpus[0].ModelName), " ")
	}
	return fmt.Sprintf("%s, %d cores, %s/%s", model, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH)
}
