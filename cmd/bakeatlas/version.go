package main

import (
	"cmp"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/bakeatlas/bakeatlas/cache"
)

// releaseVersion is set by the linker in a release.
var releaseVersion string

type versionCommand struct {
	jsonFlag
}

type versionResult struct {
	Version string `json:"version"`
	Format  int    `json:"format"`
}

func (*versionCommand) Run(out *output) error {
	v := version()
	out.result(versionResult{Version: v, Format: cache.Format},
		fmt.Sprintf("bakeatlas %s, cache format %d, %s/%s", v, cache.Format, runtime.GOOS, runtime.GOARCH))
	return nil
}

func version() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(releaseVersion, cmp.Or(info, &debug.BuildInfo{}).Main.Version, "(devel)")
}
