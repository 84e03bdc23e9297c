#nullable enable
namespace Bakeatlas;

using System;
using System.Numerics;

/// <summary>
/// Where a model gives way to its impostor, and that to its card, as the addon's drawing/tiers.gd decides it.
/// Distances are for an object of scale 1.
/// </summary>
internal static class Tiers
{
    /// <summary>In pixels, at 1080 lines and a vertical field of view of 75 degrees.</summary>
    private const float FocalLength = 703.7f;

    /// <summary>The card takes over once the model is this many pixels long, but no sooner than this many times its switch distance.</summary>
    private const float CardPixels = 60, CardSwitches = 1.5f;

    /// <summary>A card's frame can be half a step off, which may move the model's near side by no more than this many pixels.</summary>
    private const float ParallaxPixels = 10;

    /// <summary>A triangle of the model costs as much as this much of an impostor's square on the screen.</summary>
    private const float PixelsATriangle = 2.5f;

    /// <summary>From where the card alone draws it.</summary>
    public static float CardDistance(Entry entry)
    {
        if (entry.Views == Views.One)
        {
            return 0;
        }
        int around = entry.Views switch
        {
            Views.Rows => entry.Rows[0],
            Views.Ring => entry.Frames.Count - (entry.Top ? 1 : 0),
            _ => 4 * (entry.Grid - 1),
        };
        Vector3 size = entry.Bounds.Max - entry.Bounds.Min;
        float parallax = Math.Max(size.X, size.Z) / 2 * MathF.Sin(MathF.PI / Math.Max(around, 2));
        float pixel = Math.Max(LongestSide(entry) / CardPixels, parallax / ParallaxPixels);
        return Math.Max(CardSwitches * entry.Distance / entry.Scale, pixel * FocalLength);
    }

    /// <summary>Where the model ends. It stays until the card if it costs less than its impostor would, on average over the ground in between.</summary>
    public static float SwitchDistance(Entry entry)
    {
        float near = entry.Distance / entry.Scale, far = CardDistance(entry);
        if (entry.Triangles == 0 || near <= 0 || far <= near)
        {
            return near;
        }
        float pixels = LongestSide(entry) * FocalLength;
        float meanSquare = pixels * pixels * 2 * MathF.Log(far / near) / ((far * far) - (near * near));
        return entry.Triangles * PixelsATriangle < meanSquare ? far : near;
    }

    private static float LongestSide(Entry entry)
    {
        Vector3 size = entry.Bounds.Max - entry.Bounds.Min;
        return Math.Max(size.X, Math.Max(size.Y, size.Z));
    }
}
