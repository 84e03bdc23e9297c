#nullable enable
namespace Bakeatlas;

using System;
using System.Collections.Generic;
using System.Numerics;

/// <summary>
/// Where a chunk switches from models to billboards, as the addon's BillboardChunk decides it. A model's
/// visibility range ends, and its billboard's begins, at the same distance. An object that is removed
/// need not be reported: the chunk then only switches a little later than it could.
/// The addon takes a definition's mirrored objects for a kind of their own, and this class does not. So
/// where only some are mirrored, the two can switch at different distances.
/// </summary>
public sealed class ChunkRanges
{
    /// <summary>Kinds switch together if their distances are within this ratio.</summary>
    private const float StageRatio = 1.5f;

    /// <summary>Farther than any camera gets.</summary>
    internal const float Never = 1e9f;

    /// <summary>The least distance scale that marks an orthographic camera.</summary>
    private const float LeastOrthographic = 1e4f;

    /// <summary>For each billboard, the box around its objects' origins, and the scale of the largest.</summary>
    private readonly Dictionary<Billboard, (Box Origins, float Scale)> kinds = [];
    private bool isEmpty = true;

    /// <summary>
    /// The custom AABB for every instance of the chunk, near and far. The engine measures ranges to a box's
    /// centre, and with two centres there is a distance at which neither model nor billboard is drawn.
    /// </summary>
    public Box Box { get; private set; }

    /// <summary>Takes note of an object, or of its new place.</summary>
    /// <param name="billboard">Null if it has none, and keeps its model.</param>
    /// <param name="model">The box of its meshes, in the model's space.</param>
    /// <param name="placement">Where it stands.</param>
    public void Add(Billboard? billboard, Box model, in Placement placement)
    {
        if (billboard is Billboard far)
        {
            model = model.Merge(far.Reach);
            Box spot = new(placement.Origin, placement.Origin);
            (Box origins, float scale) = kinds.GetValueOrDefault(far, (spot, 0));
            kinds[far] = (origins.Merge(spot), Math.Max(scale, placement.LargestScale));
        }
        Box = isEmpty ? model.At(placement) : Box.Merge(model.At(placement));
        isEmpty = false;
    }

    /// <summary>Forgets all objects.</summary>
    public void Clear()
    {
        kinds.Clear();
        (Box, isEmpty) = (default, true);
    }

    /// <summary>
    /// Where the objects of one billboard switch, in metres from the box's centre: when none can be nearer
    /// than its distance any more, or farther in step with the largest of them. With 0 they are billboards at any
    /// distance, and the model has to be hidden. Kinds with the same answer and page can share a MultiMesh.
    /// </summary>
    /// <param name="billboard">One that was added.</param>
    /// <param name="distanceScale">See <see cref="DistanceScale"/>.</param>
    public float SwitchDistance(in Billboard billboard, float distanceScale = 1) => Switch(billboard.Page, StageEnd(billboard), distanceScale);

    /// <summary>Where a page switches if one MultiMesh holds all its billboards: with the last of its kinds.</summary>
    public float PageSwitchDistance(int page, float distanceScale = 1) => Switch(page, float.PositiveInfinity, distanceScale);

    /// <summary>
    /// From where the addon's get_far_material can draw all of a page's billboards, in metres from the box's centre. It
    /// is never before <see cref="PageSwitchDistance"/>.
    /// </summary>
    public float PageFarDistance(int page, float distanceScale = 1)
    {
        float distance = 0;
        foreach ((Billboard billboard, (_, float scale)) in kinds)
        {
            distance = billboard.Page == page ? Math.Max(distance, billboard.FarDistance * scale / billboard.Scale) : distance;
        }
        return Math.Max(Zoomed(distance, distanceScale) + Spread(page), PageSwitchDistance(page, distanceScale));
    }

    /// <summary>The factor on distances with which things switch at the size on screen that they were baked for.</summary>
    /// <param name="screenHeight">In pixels.</param>
    /// <param name="fov">The camera's vertical field of view, in degrees.</param>
    /// <param name="bakedScreenHeight">The settings' auto.screenHeight.</param>
    /// <param name="bakedFov">The settings' auto.fov.</param>
    public static float DistanceScale(float screenHeight, float fov, float bakedScreenHeight = 1080, float bakedFov = 75) =>
        screenHeight / bakedScreenHeight * float.TanPi(bakedFov / 360) / float.TanPi(fov / 360);

    /// <summary>
    /// The same for an orthographic camera: a very large number, with which a billboard that is sharp enough at that
    /// zoom switches at 0, and any other never.
    /// </summary>
    /// <param name="screenHeight">In pixels.</param>
    /// <param name="size">The metres that the camera shows from top to bottom.</param>
    /// <param name="bakedScreenHeight">The settings' auto.screenHeight.</param>
    /// <param name="bakedFov">The settings' auto.fov.</param>
    public static float OrthographicDistanceScale(float screenHeight, float size, float bakedScreenHeight = 1080, float bakedFov = 75) =>
        Math.Max(Never * DistanceScale(screenHeight, 90, bakedScreenHeight, bakedFov) * 2 / size, LeastOrthographic);

    /// <summary>Objects that are smaller than the billboard's scale do not switch any nearer.</summary>
    private static float OwnDistance(in Billboard billboard, float scale) => billboard.Distance * Math.Max(scale / billboard.Scale, 1);

    private static float Zoomed(float distance, float distanceScale) =>
        distanceScale < LeastOrthographic ? distance * distanceScale : distance * distanceScale <= Never ? 0 : Never;

    /// <summary>The greatest distance that switches with a billboard. A stage starts at the least one that the stages before it have left.</summary>
    private float StageEnd(in Billboard billboard)
    {
        float stageEnd = float.NegativeInfinity, own = OwnDistance(billboard, kinds.GetValueOrDefault(billboard).Scale);
        while (stageEnd < own)
        {
            float least = own;
            foreach ((Billboard other, (_, float scale)) in kinds)
            {
                float distance = OwnDistance(other, scale);
                least = other.Page == billboard.Page && distance > stageEnd ? Math.Min(least, distance) : least;
            }
            stageEnd = Math.Max(least * StageRatio, least);
        }
        return stageEnd;
    }

    private float Switch(int page, float stageEnd, float distanceScale)
    {
        float distance = 0;
        foreach ((Billboard billboard, (_, float scale)) in kinds)
        {
            float own = OwnDistance(billboard, scale);
            distance = billboard.Page == page && own <= stageEnd ? Math.Max(distance, own) : distance;
        }
        distance = Zoomed(distance, distanceScale);
        return distance > 0 ? distance + Spread(page) : 0;
    }

    /// <summary>How far from the box's centre an object of a page can stand.</summary>
    private float Spread(int page)
    {
        float spread = 0;
        foreach ((Billboard billboard, (Box origins, _)) in kinds)
        {
            float farthest = (Vector3.Abs(origins.Center - Box.Center) + (origins.Size / 2)).Length();
            spread = billboard.Page == page ? Math.Max(spread, farthest) : spread;
        }
        return spread;
    }
}
