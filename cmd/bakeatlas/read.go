package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/cache"
	"github.com/bakeatlas/bakeatlas/internal/input/sources"
	"github.com/bakeatlas/bakeatlas/internal/view/export"
	"github.com/bakeatlas/bakeatlas/internal/view/inspect"
	"github.com/bakeatlas/bakeatlas/internal/view/preview"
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

func (c *exportCommand) Validate() error {
	if info, err := os.Stat(c.To); err == nil && !info.IsDir() {
		return fmt.Errorf("--to names the file %s: name a folder", c.To)
	}
	return nil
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

type previewCommand struct {
	cacheArgument
	To string `required:"" placeholder:"FILE.html" predictor:"file" help:"The page to write. It needs no server."`
}

func (c *previewCommand) Validate() error {
	_, name := filepath.Split(c.To)
	if info, err := os.Stat(c.To); c.To != "" && name == "" || err == nil && info.IsDir() {
		return fmt.Errorf("--to names a folder: name a page, such as %s", filepath.Join(c.To, "preview.html"))
	}
	return nil
}

func (c *previewCommand) Run(out *output) error {
	opened, err := cache.Open(c.path())
	if err != nil {
		return err
	}
	if sources.SameFile(c.path(), c.To) {
		return errors.New("--to names the cache itself; name a page, such as preview.html")
	}
	var page bytes.Buffer
	if err := preview.Write(&page, opened, filepath.Base(c.path())); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(c.To), 0o777); err != nil {
		return err
	}
	if err := os.WriteFile(c.To, page.Bytes(), 0o666); err != nil {
		return err
	}
	out.lines("wrote " + c.To)
	return nil
}
