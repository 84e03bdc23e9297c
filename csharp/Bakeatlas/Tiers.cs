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

    /// <summary>The card takes over at this many times the entry's distance, if the model is also no larger than this on screen.</summary>
    private const float CardSwitches = 1.5f, CardPixels = 60;

    /// <summary>A triangle of a model costs as much as this many pixels of the square around its impostor.</summary>
    private const float PixelsATriangle = 10;

    /// <summary>From where the card alone draws it.</summary>
    public static float CardDistance(Entry entry) =>
        entry.Views == Views.One ? 0 : Math.Max(CardSwitches * entry.Distance / entry.Scale, LongestSide(entry) * FocalLength / CardPixels);

    /// <summary>Where the model ends.</summary>
    public static float SwitchDistance(Entry entry)
    {
        float distance = entry.Distance / entry.Scale;
        float pixels = LongestSide(entry) * FocalLength / distance;
        bool isCheap = entry.Triangles > 0 && entry.Triangles * PixelsATriangle < pixels * pixels;
        return isCheap ? Math.Max(distance, CardDistance(entry)) : distance;
    }

    private static float LongestSide(Entry entry)
    {
        Vector3 size = entry.Bounds.Max - entry.Bounds.Min;
        return Math.Max(size.X, Math.Max(size.Y, size.Z));
    }
}
