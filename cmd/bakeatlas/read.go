package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/export"
	"github.com/bakeatlas/bakeatlas/internal/inspect"
)

// cacheArgument is the cache that a command reads.
type cacheArgument struct {
	Cache string `arg:"" predictor:"file" help:"The cache, or the game's folder that holds it."`
}

func (a *cacheArgument) path() string {
	if info, err := os.Stat(a.Cache); err == nil && info.IsDir() {
		return filepath.Join(a.Cache, bake.CacheName)
	}
	return a.Cache
}

type inspectCommand struct {
	cacheArgument
	jsonFlag
}

func (c *inspectCommand) Run(out *output) error {
	opened, err := cache.Open(c.path())
	if err != nil {
		return err
	}
	report := inspect.New(&opened.Manifest)
	if c.JSON {
		out.event(report)
		return nil
	}
	return report.WriteText(out.stdout)
}

type exportCommand struct {
	cacheArgument
	To      string `required:"" placeholder:"DIR" predictor:"folder" help:"The folder to write, which is made if it is missing."`
	Sprites bool   `help:"Also write each sprite as its own PNG."`
	GLB     bool   `name:"glb" help:"Also write each billboard as a GLB of textured cards, for any engine."`
}

func (*exportCommand) Help() string {
	return `Example:

	bakeatlas export mygame/billboards.cache --to out --sprites --glb`
}

func (c *exportCommand) Run(out *output) error {
	opened, err := cache.Open(c.path())
	if err != nil {
		return err
	}
	files, err := export.Write(opened, c.To, export.Options{Sprites: c.Sprites, GLB: c.GLB})
	if err != nil {
		return err
	}
	out.lines(fmt.Sprintf("wrote %d files in %s", files, c.To))
	return nil
}
