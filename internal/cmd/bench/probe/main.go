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

func hashAll(folder string) error {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			group.Go(func() error { return hash(path) })
		}
		return err
	})
	return errors.Join(err, group.Wait())
}

func hash(path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	_, err = io.Copy(sha256.New(), file)
	return err
}
