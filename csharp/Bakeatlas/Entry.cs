#nullable enable
namespace Bakeatlas;

using System;
using System.Collections.Generic;
using System.Numerics;

/// <summary>One definition's billboard or icon. All its frames are on one page.</summary>
public sealed class Entry
{
    internal Entry() { }

    /// <summary>The definition's name, such as "object.palm".</summary>
    public required string Id { get; init; }

    /// <summary>The model's path.</summary>
    public required string Model { get; init; }

    /// <summary>Each file that shapes the entry, with "sha256:..." or "missing".</summary>
    public required IReadOnlyDictionary<string, string> Sources { get; init; }

    /// <summary>The model's box, in metres.</summary>
    public required (Vector3 Min, Vector3 Max) Bounds { get; init; }

    /// <summary>Where, in metres, a game should switch from the model to the billboard.</summary>
    public required float Distance { get; init; }

    /// <summary>The scale of the objects that <see cref="Distance"/> is for.</summary>
    public float Scale { get; init; } = 1;

    /// <summary>How the frames are placed around the model.</summary>
    public required Views Views { get; init; }

    /// <summary>Whether a ring's last frame is the view from above.</summary>
    public required bool Top { get; init; }

    /// <summary>The frames along one side of a hemisphere or sphere, or 0.</summary>
    public required int Grid { get; init; }

    /// <summary>How many frames each row has, from the lowest. It is empty unless the views are <see cref="Views.Rows"/>.</summary>
    public IReadOnlyList<int> Rows { get; init; } = [];

    /// <summary>Occlusion, roughness, metal and the share that takes light, if the entry is relit and its page has no map of them.</summary>
    public Vector4? Material { get; init; }

    /// <summary>Whether the light is baked in.</summary>
    public required Shading Shading { get; init; }

    /// <summary>A convex polygon around every visible pixel, in the coordinates of <see cref="Frame.Quad"/>.</summary>
    public required IReadOnlyList<Vector2> Outline { get; init; }

    /// <summary>The triangles that the game draws for the model just before the switch. It is 0 for icons and in older caches.</summary>
    public int Triangles { get; init; }

    /// <summary>How much the wind moves it: 0 is not at all, and 1 as a tree. It is 1 in older caches.</summary>
    public float Sway { get; init; } = 1;

    /// <summary>Whether much of the model is blended, or finer than a texel. It then looks best if its alpha is dithered, not cut off.</summary>
    public bool Soft { get; init; }

    /// <summary>Multiplies the alpha with which the billboard casts a shadow.</summary>
    public float Shadow { get; init; } = 1;

    /// <summary>How much the silhouette changes on a walk around the model, beyond what stretching the first frame makes up for, from 0 to 1.</summary>
    public float Variation { get; init; }

    /// <summary>"medium" or "high" if the baker chose the billboard by measuring its model, or else null.</summary>
    public string? Quality { get; init; }

    /// <summary>The share of their joint silhouette that only the billboard or only the model covers at the switch, or 0 if that is unknown.</summary>
    public float ExpectedError { get; init; }

    /// <summary>How the model looks from all round. Icons and the entries of older caches have none.</summary>
    public Sides? Sides { get; init; }

    /// <summary>The views: at least one.</summary>
    public required IReadOnlyList<Frame> Frames { get; init; }

    /// <summary>Its place in <see cref="Cache.Pages"/>.</summary>
    public int Page => Frames[0].Page;

    /// <summary>Its place among its page's billboards, or icons, by which the addon's shader knows it.</summary>
    public int Index { get; internal set; }

    /// <summary>What a chunk needs of it.</summary>
    public Billboard Billboard =>
        new(Page, Index, Tiers.SwitchDistance(this) * Scale, Reach) { Scale = Scale, FarDistance = Tiers.CardDistance(this) * Scale };

    /// <summary>A box around the model, and around the billboard however it turns, as the addon's reach.</summary>
    public Box Reach
    {
        get
        {
            Box box = new(Bounds.Min, Bounds.Max);
            Vector3 center = box.Center, inside = 0.98f * box.Size / 2;
            // One view turns about the origin, where a trunk stands, unless the model lies to one side of it.
            bool turnsAboutOrigin = Views == Views.One && Math.Abs(center.X) < inside.X && Math.Abs(center.Z) < inside.Z;
            Vector3 pivot = turnsAboutOrigin ? new Vector3(0, center.Y, 0) : center;
            float texel = (Frames[0].Quad.Top - Frames[0].Quad.Bottom) / Frames[0].Rect.Height;
            Vector3 radius = new((Vector3.Abs(center - pivot) + (box.Size / 2)).Length() + (2 * texel));
            return new Box(pivot - radius, pivot + radius);
        }
    }
}

/// <summary>One view of an entry.</summary>
public sealed class Frame
{
    internal Frame() { }

    /// <summary>Its page's place in <see cref="Cache.Pages"/>.</summary>
    public required int Page { get; init; }

    /// <summary>Its pixels, from the page's top left.</summary>
    public required (int X, int Y, int Width, int Height) Rect { get; init; }

    /// <summary>The same edges, over the page's size.</summary>
    public required (float Left, float Top, float Right, float Bottom) UV { get; init; }

    /// <summary>The same edges in metres from the model's origin, along the camera's right and up.</summary>
    public required (float Left, float Bottom, float Right, float Top) Quad { get; init; }

    /// <summary>The camera's place in degrees: 0 is on +Z, and 90 on +X.</summary>
    public required float Yaw { get; init; }

    /// <summary>How far the camera is raised, in degrees.</summary>
    public required float Pitch { get; init; }

    /// <summary>Drawing where alpha is at least this keeps the covered area at every level.</summary>
    public required float Cutoff { get; init; }

    /// <summary>What 0 and 255 in the depth map stand for, in metres from the origin towards the camera.</summary>
    public required (float Far, float Near) Depth { get; init; }
}

/// <summary>How an entry's frames are placed around its model.</summary>
public enum Views
{
    /// <summary>One frame.</summary>
    One,

    /// <summary>Evenly around the upright axis.</summary>
    Ring,

    /// <summary>An octahedral map of the upper half.</summary>
    Hemisphere,

    /// <summary>An octahedral map of all directions.</summary>
    Sphere,

    /// <summary>Rings at several pitches, from the lowest.</summary>
    Rows,
}

/// <summary>Where an entry's light comes from.</summary>
public enum Shading
{
    /// <summary>It is baked into the colour map.</summary>
    Lit,

    /// <summary>The game lights the maps, and the colour map is the albedo.</summary>
    Relit,
}
