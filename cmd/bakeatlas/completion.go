package main

import (
	"fmt"
	"maps"
	"os"

	"github.com/alecthomas/kong"
	"github.com/posener/complete"
	"github.com/willabides/kongplete"
)

type completionCommand struct {
	Shell string `arg:"" enum:"bash,zsh,fish,powershell" help:"bash, zsh, fish or powershell."`
}

func (*completionCommand) Help() string {
	return `Add the line for your shell to its start-up file:

	eval "$(bakeatlas completion bash)"
	eval "$(bakeatlas completion zsh)"
	bakeatlas completion fish | source
	bakeatlas completion powershell | Out-String | Invoke-Expression`
}

// Each script runs bakeatlas with the line so far in COMP_LINE, and offers the lines that it prints.
const (
	bashScript = "complete -o filenames -o default -C bakeatlas bakeatlas\n"
	zshScript  = `autoload -U +X bashcompinit && bashcompinit
complete -o default -C bakeatlas bakeatlas
`
	fishScript = `complete -c bakeatlas -f -a '(env COMP_LINE=(commandline -cp) bakeatlas)'
`
	powershellScript = `Register-ArgumentCompleter -Native -CommandName bakeatlas, bakeatlas.exe -ScriptBlock {
    param($word, $command, $cursor)
    $length = $cursor - $command.Extent.StartOffset
    $env:COMP_LINE = $command.ToString().PadRight($length).Substring(0, $length)
    try { & $command.CommandElements[0].Value } finally { Remove-Item Env:COMP_LINE }
}
`
)

func (c *completionCommand) Run(out *output) error {
	scripts := map[string]string{"bash": bashScript, "zsh": zshScript, "fish": fishScript, "powershell": powershellScript}
	_, err := fmt.Fprint(out.stdout, scripts[c.Shell])
	return err
}

// answerCompletion reports whether a shell was asking, and has had its answer.
func answerCompletion(parser *kong.Kong) bool {
	if os.Getenv("COMP_LINE") == "" {
		return false
	}
	top, err := kongplete.Command(parser, kongplete.WithPredictors(map[string]complete.Predictor{
		"folder": complete.PredictDirs("*"),
		"file":   complete.PredictFiles("*"),
	}))
	if err != nil {
		return true
	}
	// kongplete does not know that the word "bake" may be left out.
	top.Flags, top.Args = maps.Clone(top.Sub["bake"].GlobalFlags), complete.PredictDirs("*")
	return complete.New(parser.Model.Name, top).Complete()
}
