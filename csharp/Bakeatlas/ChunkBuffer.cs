#nullable enable
namespace Bakeatlas;

using System;
using System.Collections.Generic;
using System.Numerics;

/// <summary>An object's place in the world, with the columns of Godot's Transform3D.</summary>
/// <param name="X">Where the model's +X points, times its scale.</param>
/// <param name="Y">The same for +Y.</param>
/// <param name="Z">The same for +Z.</param>
/// <param name="Origin">Where the model's origin is.</param>
public readonly record struct Placement(Vector3 X, Vector3 Y, Vector3 Z, Vector3 Origin)
{
    /// <summary>The length of its longest axis.</summary>
    public float LargestScale => Math.Max(X.Length(), Math.Max(Y.Length(), Z.Length()));

    /// <summary>Writes the twelve floats with which an instance of a MultiMesh starts.</summary>
    internal void CopyRowsTo(Span<float> instance)
    {
        new Vector4(X.X, Y.X, Z.X, Origin.X).CopyTo(instance);
        new Vector4(X.Y, Y.Y, Z.Y, Origin.Y).CopyTo(instance[4..]);
        new Vector4(X.Z, Y.Z, Z.Z, Origin.Z).CopyTo(instance[8..]);
    }
}

/// <summary>
/// Gathers a chunk's billboards, of any kinds, into one buffer for each page: that of a MultiMesh with
/// 3D transforms, no colours and custom data, as the addon's shader reads it. For objects that come and go,
/// see <see cref="InstanceBuffer"/>.
/// </summary>
public sealed class ChunkBuffer
{
    /// <summary>The length of one instance in a buffer.</summary>
    public const int FloatsPerInstance = 16;

    private readonly SortedDictionary<int, List<float>> pages = [];

    /// <summary>The pages that have instances, in order. Each is one MultiMesh.</summary>
    public IReadOnlyCollection<int> Pages => pages.Keys;

    /// <summary>Adds one object.</summary>
    /// <param name="billboard">One of <see cref="Cache.Billboards"/>.</param>
    /// <param name="placement">The transform that its model would have.</param>
    /// <param name="fadeBegin">The distance, in metres, at which it starts to dither in.</param>
    /// <param name="fadeLength">Over how many metres it does so. With 0 it is always drawn.</param>
    public void Add(Entry billboard, in Placement placement, float fadeBegin = 0, float fadeLength = 0)
    {
        if (!pages.TryGetValue(billboard.Page, out List<float>? floats))
        {
            pages[billboard.Page] = floats = [];
        }
        Span<float> instance = stackalloc float[FloatsPerInstance];
        placement.CopyRowsTo(instance);
        billboard.Billboard.CustomData(fadeBegin, fadeLength, hasColor: false).CopyTo(instance[^4..]);
        floats.AddRange(instance);
    }

    /// <summary>A page's instances, in the order in which they were added.</summary>
    public float[] ToArray(int page) => pages.TryGetValue(page, out List<float>? floats) ? [.. floats] : [];
}
