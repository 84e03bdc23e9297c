//go:build unix

package main

import (
	"os/exec"
	"runtime"
	"syscall"
)

func waitForPeak(command *exec.Cmd) (bytes int64, err error) {
	if err := command.Wait(); err != nil {
		return 0, err
	}
	unitBytes := int64(1024)
	if runtime.GOOS == "darwin" {
		unitBytes = 1
	}
	return command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss * unitBytes, nil
}
