#nullable enable
namespace Bakeatlas;

using System;
using System.Collections.Generic;

/// <summary>One texture of the atlas, with one or more maps that share its layout.</summary>
public sealed class Page
{
    internal Page() { }

    /// <summary>In pixels.</summary>
    public required int Width { get; init; }

    /// <summary>In pixels.</summary>
    public required int Height { get; init; }

    /// <summary>
    /// Each map's mip levels, from the full size down to the last that is free of bleeding. Every page
    /// has "color"; some have "depth", "normal", "material", "emission" and "backlight". A later release's maps are left out.
    /// </summary>
    public required IReadOnlyDictionary<string, IReadOnlyList<MipLevel>> Maps { get; init; }
}

/// <summary>One size of one map.</summary>
/// <param name="Width">In pixels.</param>
/// <param name="Height">In pixels.</param>
/// <param name="Encoding">What the bytes are.</param>
/// <param name="Bytes">A PNG file, or 4×4 blocks for the GPU in rows from the top.</param>
public sealed record MipLevel(int Width, int Height, MapEncoding Encoding, ReadOnlyMemory<byte> Bytes);

/// <summary>How a map's pixels are stored.</summary>
public enum MapEncoding
{
    /// <summary>A PNG file.</summary>
    Png,

    /// <summary>BC3 (DXT5) blocks.</summary>
    Bc3,

    /// <summary>BC7 (BPTC) blocks.</summary>
    Bc7,

    /// <summary>BC1 (DXT1) blocks, without alpha.</summary>
    Bc1,

    /// <summary>BC4 (RGTC1) blocks of one channel.</summary>
    Bc4,
}
