//go:build integration

package csharp

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/bakeatlas/bakeatlas/internal/testing/godottest"
)

// gameProject has the compiler's defaults, as a new Godot project has, but fails at a warning.
const gameProject = `<Project Sdk="Microsoft.NET.Sdk">
  <PropertyGroup>
    <TargetFramework>%s</TargetFramework><TreatWarningsAsErrors>true</TreatWarningsAsErrors><NuGetAudit>false</NuGetAudit>
  </PropertyGroup>
</Project>`

// compileInAGame copies the sources, the glue and the manual's sample into a project that uses Godot everywhere.
func compileInAGame(t *testing.T, project godottest.Project) {
	t.Helper()
	files := map[string]string{"Usings.cs": "global using Godot;"}
	paths, _ := filepath.Glob("Bakeatlas/*.cs")
	for _, path := range append(paths, "Game/GodotChunk.cs", "../docs/guides/csharp.md") {
		text, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		files[filepath.Base(path)] = string(text)
	}
	_, sample, found := strings.Cut(files["csharp.md"], "```csharp\nusing ")
	if sample, _, _ = strings.Cut(sample, "```"); !found {
		t.Fatal("the manual has no whole file")
	}
	files["Sample.cs"] = "using " + sample
	files["Godot.cs"] = signatures(t, project, sample+files["GodotChunk.cs"])

	// A name that both namespaces have is ambiguous in the game's own files, even if ours is internal.
	var names strings.Builder
	for _, path := range paths {
		for _, match := range regexp.MustCompile(`(?m)^\w[\w ]* (?:class|struct|enum|record) (\w+)`).FindAllStringSubmatch(files[filepath.Base(path)], -1) {
			fmt.Fprintf(&names, "typeof(%s), ", match[1])
		}
	}
	files["Names.cs"] = "using Bakeatlas; static class Names { public static readonly System.Type[] All = [" + names.String() + "typeof(Json)]; }"

	dotnet, framework := findSDK(t)
	files["Game.csproj"] = fmt.Sprintf(gameProject, framework)
	folder := t.TempDir()
	for name, text := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	execute(t, dotnet, "build", folder, "--disable-build-servers")
}
