package main

import (
	"runtime"
	"runtime/debug"
	"testing"
	"time"
	"unsafe"
)

func TestTheMemoryLimitMakesRoomForAHugeModelAndMoreForPointers(t *testing.T) {
	awaitLimit := func(what string, reached func(limit int64) bool) {
		for deadline := time.Now().Add(time.Minute); !reached(debug.SetMemoryLimit(-1)); time.Sleep(time.Millisecond) {
			if runtime.GC(); time.Now().After(deadline) {
				t.Fatalf("the limit never %s", what)
			}
		}
	}
	followLiveHeap(struct{}{})
	huge := make([]byte, 2*usualMemoryBytes)
	awaitLimit("rose", func(limit int64) bool { return limit > 2*usualMemoryBytes })
	runtime.KeepAlive(huge)
	awaitLimit("fell", func(limit int64) bool { return limit == usualMemoryBytes })
	pointers := make([]*byte, usualMemoryBytes/unsafe.Sizeof(new(byte)))
	awaitLimit("doubled", func(limit int64) bool { return limit >= 2*usualMemoryBytes })
	runtime.KeepAlive(pointers)
	awaitLimit("fell again", func(limit int64) bool { return limit == usualMemoryBytes })
}
