#nullable enable
namespace Bakeatlas;

using System.Collections.Generic;
using System.Text.Json.Nodes;

/// <summary>What to bake. Paths are the operating system's, not res:// or user://.</summary>
public sealed record BakeOptions
{
    /// <summary>The bakeatlas executable.</summary>
    public required string Program { get; init; }

    /// <summary>The game's folder.</summary>
    public required string Game { get; init; }

    /// <summary>The mods' folders, in load order.</summary>
    public IReadOnlyList<string> Mods { get; init; } = [];

    /// <summary>All definitions, the mods' too, if the game has read them itself. No definition file is then run.</summary>
    public IReadOnlyList<BakeDefinition>? Definitions { get; init; }

    /// <summary>With <see cref="Definitions"/>, settings that override those of bakeatlas.lua, field by field.</summary>
    public JsonObject? GameSettings { get; init; }

    /// <summary>The file to write, if not billboards.cache in the game's folder.</summary>
    public string? Cache { get; init; }

    /// <summary>A Lua file whose settings override the game's.</summary>
    public string? Settings { get; init; }

    /// <summary>The folder or pack that holds res://, if the game's folder does not.</summary>
    public string? Res { get; init; }

    /// <summary>The patch and DLC packs that the game loads over res://, in load order.</summary>
    public IReadOnlyList<string> Patches { get; init; } = [];

    /// <summary>The cache that the game shipped with. Those in the packs serve too, and a patch's outranks this one.</summary>
    public string? Base { get; init; }

    /// <summary>Ignores the old cache.</summary>
    public bool Force { get; init; }

    /// <summary>Fails the run on any warning or failure.</summary>
    public bool Strict { get; init; }

    /// <summary>The most cores to use. 0 is all of them.</summary>
    public int Jobs { get; init; }
}
