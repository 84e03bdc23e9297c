package main

import (
	"errors"
	"os/exec"
	"unsafe"

	"golang.org/x/sys/windows"
)

// memoryCounters is PROCESS_MEMORY_COUNTERS.
type memoryCounters struct {
	size           uint32
	_              uint32
	peakWorkingSet uintptr
	_              [7]uintptr
}

func waitForPeak(command *exec.Cmd) (bytes int64, err error) {
	// A handle of our own keeps the counters after Wait has closed the command's.
	process, err := windows.OpenProcess(windows.PROCESS_QUERY_LIMITED_INFORMATION, false, uint32(command.Process.Pid))
	if err != nil {
		return 0, errors.Join(err, command.Wait())
	}
	defer func() { err = errors.Join(err, windows.CloseHandle(process)) }()
	if err := command.Wait(); err != nil {
		return 0, err
	}
	counters := memoryCounters{size: uint32(unsafe.Sizeof(memoryCounters{}))}
	query := windows.NewLazySystemDLL("kernel32.dll").NewProc("K32GetProcessMemoryInfo")
	if ok, _, err := query.Call(uintptr(process), uintptr(unsafe.Pointer(&counters)), uintptr(counters.size)); ok == 0 {
		return 0, err
	}
	return int64(counters.peakWorkingSet), nil
}
