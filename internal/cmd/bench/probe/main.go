//go:build unix

// Command probe is the small program that the benchmark needs beside bakeatlas.
//
//	probe measure COMMAND...   runs the command, and prints its nanoseconds and its peak memory in bytes
//	probe hash FOLDER          reads and hashes every file, on all cores
//
// Measuring has a process of its own because Linux counts a parent's peak memory towards its child's.
package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"time"

	"golang.org/x/sync/errgroup"
)

func main() {
	err := errors.New("usage: probe measure COMMAND... | hash FOLDER")
	switch args := os.Args[1:]; {
	case len(args) >= 2 && args[0] == "measure":
		err = measure(exec.Command(args[1], args[2:]...))
	case len(args) == 2 && args[0] == "hash":
		err = hashAll(args[1])
	}
	if err != nil {
		log.Fatal("probe: ", err)
	}
}

func measure(command *exec.Cmd) error {
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	start := time.Now()
	if err := command.Run(); err != nil {
		return err
	}
	took, peakBytes := time.Since(start), command.ProcessState.SysUsage().(*syscall.Rusage).Maxrss
	if runtime.GOOS != "darwin" {
		peakBytes *= 1024 // The others count in KiB.
	}
	fmt.Println("\nprobe measured", took.Nanoseconds(), peakBytes)
	return nil
}

// hashAll gives every core a buffer of its own, so that no time goes to collecting garbage.
func hashAll(folder string) error {
	const bufferBytes = 256 << 10
	var group errgroup.Group
	buffers := make(chan []byte, runtime.GOMAXPROCS(0))
	for range cap(buffers) {
		buffers <- make([]byte, bufferBytes)
	}
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			group.Go(func() error {
				buffer := <-buffers
				defer func() { buffers <- buffer }()
				return hash(path, buffer)
			})
		}
		return err
	})
	return errors.Join(err, group.Wait())
}

func hash(path string, buffer []byte) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	// Hiding the file's WriteTo makes the copy use our buffer.
	_, err = io.CopyBuffer(sha256.New(), struct{ io.Reader }{file}, buffer)
	return err
}
