#nullable enable
namespace Bakeatlas;

using System.Collections.Generic;

/// <summary>The baker's exit codes.</summary>
public enum BakeStatus
{
    /// <summary>The cache is up to date.</summary>
    UpToDate = 0,

    /// <summary>The run failed or was killed, and the old cache is untouched.</summary>
    Failed = 1,

    /// <summary>The baker refused its arguments.</summary>
    WrongUsage = 2,

    /// <summary>Only from a check: a bake would change the cache.</summary>
    Stale = 3,

    /// <summary>The cache is up to date, except for definitions or mods that failed.</summary>
    PartlyFailed = 4,
}

/// <summary>How many of the models that need work are done.</summary>
/// <param name="Done">From 0 to the total.</param>
/// <param name="Total">The models that need work.</param>
public readonly record struct BakeProgress(int Done, int Total);

/// <summary>How a bake or a check ended. The lists hold definition names.</summary>
public sealed class BakeResult
{
    internal BakeResult() { }

    /// <summary>The meaning of the exit code.</summary>
    public BakeStatus Status { get; internal set; }

    /// <summary>Why the run failed or was refused. Otherwise empty.</summary>
    public string Error { get; internal set; } = "";

    /// <summary>What differs from the cache that the game had before: all, if that was damaged or another version's.</summary>
    public IReadOnlyList<string> Changed { get; internal set; } = [];

    /// <summary>What was drawn anew.</summary>
    public IReadOnlyList<string> Baked { get; internal set; } = [];

    /// <summary>What was not.</summary>
    public IReadOnlyList<string> Kept { get; internal set; } = [];

    /// <summary>What has no sprite any more.</summary>
    public IReadOnlyList<string> Removed { get; internal set; } = [];

    /// <summary>What an error has left without a sprite or, if its model is not shipped, with the one that the game came with.</summary>
    public IReadOnlyList<string> Failed { get; internal set; } = [];

    /// <summary>From a check: why each definition is out of date.</summary>
    public IReadOnlyDictionary<string, string> Stale { get; internal set; } = new Dictionary<string, string>();

    /// <summary>Notes, warnings and failures.</summary>
    public IReadOnlyList<Message> Messages { get; internal set; } = [];
}
