package main

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/bakeatlas/bakeatlas/bake"
	"github.com/bakeatlas/bakeatlas/internal/diag"
)

type commandLine struct {
	Bake       bakeCommand       `cmd:"" default:"withargs" help:"Bring the cache up to date. The word \"bake\" may be left out."`
	Check      checkCommand      `cmd:"" help:"Say whether a bake would change the cache, and why."`
	Inspect    inspectCommand    `cmd:"" help:"Show what is in a cache, and what it costs."`
	Export     exportCommand     `cmd:"" help:"Write a cache's manifest and pages as plain files."`
	Preview    previewCommand    `cmd:"" help:"Write one HTML page that shows a cache."`
	Completion completionCommand `cmd:"" help:"Print the script that completes commands in a shell."`
	Version    versionCommand    `cmd:"" help:"Print the version and the cache format."`
}

// inputFlags say what to bake, for bake and check alike.
type inputFlags struct {
	Game     string   `arg:"" predictor:"folder" help:"The game's folder."`
	Mod      []string `sep:"none" placeholder:"DIR" predictor:"folder" help:"A mod's folder. Repeat it, in load order."`
	Cache    string   `placeholder:"FILE" predictor:"file" help:"The cache (default: GAME/billboards.cache)."`
	Settings string   `placeholder:"FILE" predictor:"file" help:"A Lua file whose settings override the game's."`
	Res      string   `placeholder:"DIR|PCK" predictor:"file" help:"Where res:// is, if not GAME: a folder, a .pck, an executable with one inside, or a ZIP."`
	Base     string   `placeholder:"CACHE" predictor:"file" help:"The cache that the game shipped with. It is never written."`
	Renderer string   `enum:"native,fauxgl" default:"native" placeholder:"NAME" help:"native, or fauxgl: the slow reference."`
	Jobs     uint16   `short:"j" placeholder:"N" help:"The most cores to use (default: all)."`
}

// Validate is called by the parser.
func (f *inputFlags) Validate() error {
	if info, err := os.Stat(f.Game); err == nil && !info.IsDir() {
		return fmt.Errorf("%s is a file: name the game's folder, and a pack with --res", f.Game)
	}
	if slices.Contains(f.Mod, "") {
		return errors.New("--mod is empty: name the mod's folder")
	}
	return nil
}

func (f *inputFlags) options(out *output) bake.Options {
	return bake.Options{
		Game: f.Game, Mods: f.Mod, Cache: f.Cache, Settings: f.Settings, Res: f.Res, Base: f.Base,
		Renderer: f.Renderer, Jobs: int(f.Jobs),
		Progress: out.progress, Message: out.message,
	}
}

type jsonFlag struct {
	JSON bool `help:"Print JSON on standard output, one object a line."`
}

func wantsJSON(parsed *kong.Context) bool {
	return slices.ContainsFunc(parsed.Flags(), func(flag *kong.Flag) bool {
		return flag.Name == "json" && flag.Target.Bool()
	})
}

const overview = `
Examples:
  bakeatlas mygame                               bake what is stale into mygame/billboards.cache
  bakeatlas mygame --mod mods/palms              with a mod
  bakeatlas mygame --watch --serve               rebake at every save, and show it in the browser
  bakeatlas check mygame                         exit with 3 if a bake is needed
  bakeatlas export mygame/billboards.cache --to out
  bakeatlas preview mygame/billboards.cache --to preview.html

Exit codes:
  0  the cache is up to date
  1  the run failed, and the old cache is untouched
  2  wrong usage
  3  check only: a bake would change the cache
  4  up to date, except for definitions or mods that failed
`

func newParser(line *commandLine) *kong.Kong {
	return kong.Must(line,
		kong.Name("bakeatlas"),
		kong.Description("Bake a game's models into an atlas of billboards and icons, and keep it up to date."),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true}),
		kong.Help(printHelp))
}

func printHelp(options kong.HelpOptions, parsed *kong.Context) error {
	err := kong.DefaultHelpPrinter(options, parsed)
	if parsed.Selected() == nil {
		fmt.Fprint(parsed.Stdout, overview)
	}
	return err
}

// translateHabits accepts what other programs have taught people to type.
func translateHabits(args []string) []string {
	switch {
	case args[0] == "--version":
		return append([]string{"version"}, args[1:]...)
	case (args[0] == "help" || args[0] == "/?") && !exists(args[0]):
		return append(slices.Clone(args[1:]), "--help")
	}
	return args
}

// explainUsage notices a misspelt command, which the parser takes for a game's folder.
func explainUsage(parser *kong.Kong, args []string, err error) error {
	var commands []string
	for _, command := range parser.Model.Children {
		commands = append(commands, command.Name)
	}
	if first := args[0]; !strings.HasPrefix(first, "-") && !slices.Contains(commands, first) && !exists(first) {
		if meant, ok := diag.Nearest(first, commands); ok {
			return fmt.Errorf("unknown command %q (did you mean %q?)", first, meant)
		}
	}
	return err
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return !errors.Is(err, os.ErrNotExist)
}
