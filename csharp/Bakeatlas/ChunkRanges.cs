#nullable enable
namespace Bakeatlas;

using System;
using System.Collections.Generic;
using System.Numerics;

/// <summary>
/// Where a chunk switches from models to billboards, as the addon's BillboardChunk decides it. A model's
/// visibility range ends, and its billboard's begins, at the same distance. An object that is removed
/// need not be reported: the chunk then only switches a little later than it could.
/// </summary>
public sealed class ChunkRanges
{
    /// <summary>Kinds switch together if their distances are within this ratio.</summary>
    private const float StageRatio = 1.5f;

    /// <summary>Farther than any camera gets, and the least distance scale that marks an orthographic camera.</summary>
    private const float Never = 1e9f, LeastOrthographic = 1e4f;

    /// <summary>For each billboard, the box around its objects' origins, and where its largest object is sharp enough.</summary>
    private readonly Dictionary<Billboard, (Box Origins, float Distance)> kinds = [];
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
            (Box origins, float distance) = kinds.GetValueOrDefault(far, (spot, far.Distance));
            kinds[far] = (origins.Merge(spot), Math.Max(distance, far.Distance * placement.LargestScale / far.Scale));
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
    public float SwitchDistance(in Billboard billboard, float distanceScale = 1)
    {
        // A stage starts at the least distance that the stages before it have left.
        float stageEnd = float.NegativeInfinity;
        float own = kinds.TryGetValue(billboard, out (Box Origins, float Distance) added) ? added.Distance : billboard.Distance;
        while (stageEnd < own)
        {
            float least = own;
            foreach ((Billboard other, (_, float distance)) in kinds)
            {
                least = other.Page == billboard.Page && distance > stageEnd ? Math.Min(least, distance) : least;
            }
            stageEnd = Math.Max(least * StageRatio, least);
        }
        return Switch(billboard.Page, stageEnd, distanceScale);
    }

    /// <summary>Where a page switches if one MultiMesh holds all its billboards: with the last of its kinds.</summary>
    public float PageSwitchDistance(int page, float distanceScale = 1) => Switch(page, float.PositiveInfinity, distanceScale);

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

    private float Switch(int page, float stageEnd, float distanceScale)
    {
        float distance = 0, spread = 0;
        foreach ((Billboard billboard, (Box origins, float own)) in kinds)
        {
            if (billboard.Page == page)
            {
                distance = own <= stageEnd ? Math.Max(distance, own) : distance;
                spread = Math.Max(spread, (Vector3.Abs(origins.Center - Box.Center) + (origins.Size / 2)).Length());
            }
        }
        distance *= distanceScale;
        if (distanceScale >= LeastOrthographic)
        {
            distance = distance <= Never ? 0 : Never;
        }
        return distance > 0 ? distance + spread : 0;
    }
}
