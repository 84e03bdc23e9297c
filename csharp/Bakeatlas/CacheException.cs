#nullable enable
namespace Bakeatlas;

using System;
using System.IO;

/// <summary>Why a file is refused as a cache.</summary>
public enum CacheProblem
{
    /// <summary>It is some other kind of file.</summary>
    NotACache,

    /// <summary>It is cut short or changed. A bake repairs it.</summary>
    Damaged,

    /// <summary>Its format is newer than <see cref="Cache.Format"/>.</summary>
    Newer,
}

/// <summary>A file that was read, and is no cache that this library can use.</summary>
public sealed class CacheException : IOException
{
    internal CacheException(CacheProblem problem, string message, Exception? cause = null)
        : base(message, cause) => Problem = problem;

    /// <summary>The kind of refusal.</summary>
    public CacheProblem Problem { get; }
}
