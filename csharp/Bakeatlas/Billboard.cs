#nullable enable
namespace Bakeatlas;

using System.Numerics;

/// <summary>
/// All that a chunk needs to know of a billboard. <see cref="Entry.Billboard"/> gives it, and so does the
/// addon's get_entry, which spares a game that draws with the addon a second reading of the cache.
/// </summary>
/// <param name="Page">The page whose mesh draws it.</param>
/// <param name="Index">Its place among that page's billboards.</param>
/// <param name="Distance">From how many metres on it replaces the model: the addon's get_switch_distance(scale).</param>
/// <param name="Reach">A box around the model, and around the billboard however it turns.</param>
public readonly record struct Billboard(int Page, int Index, float Distance, Box Reach)
{
    /// <summary>The scale of the objects that the distances are for. One that is twice as large switches twice as far away.</summary>
    public float Scale { get; init; } = 1;

    /// <summary>From how many metres on the page's far material can draw it: the addon's get_far_distance(scale). Never, unless it is set.</summary>
    public float FarDistance { get; init; } = ChunkRanges.Never;

    /// <summary>The index is split at this, because Compatibility keeps custom data as 16-bit floats.</summary>
    private const int IndexBase = 1024;

    /// <summary>Tells the shader that the MultiMesh has colours.</summary>
    private const float HasColor = 0.25f;

    internal Vector4 CustomData(float fadeBegin, float fadeLength, bool hasColor) =>
        new(Index % IndexBase, (Index / IndexBase) + (hasColor ? HasColor : 0), fadeBegin, fadeLength);
}
