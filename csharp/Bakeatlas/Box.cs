#nullable enable
namespace Bakeatlas;

using System.Numerics;

/// <summary>A box along the axes, as Godot's Aabb.</summary>
/// <param name="Min">Its least corner.</param>
/// <param name="Max">Its greatest corner.</param>
public readonly record struct Box(Vector3 Min, Vector3 Max)
{
    /// <summary>The point that the engine measures visibility ranges to.</summary>
    public Vector3 Center => (Min + Max) / 2;

    /// <summary>Its three lengths.</summary>
    public Vector3 Size => Max - Min;

    /// <summary>The box around this one and another.</summary>
    public Box Merge(in Box other) => new(Vector3.Min(Min, other.Min), Vector3.Max(Max, other.Max));

    /// <summary>The box around this one when it stands somewhere in the world.</summary>
    public Box At(in Placement placement)
    {
        (Vector3 x, Vector3 y, Vector3 z, Vector3 origin) = placement;
        Vector3 middle = origin + (x * Center.X) + (y * Center.Y) + (z * Center.Z);
        Vector3 half = ((Vector3.Abs(x) * Size.X) + (Vector3.Abs(y) * Size.Y) + (Vector3.Abs(z) * Size.Z)) / 2;
        return new Box(middle - half, middle + half);
    }
}
