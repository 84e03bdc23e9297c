#nullable enable
namespace Bakeatlas;

using System;
using System.Collections.Generic;
using Godot;

/// <summary>A definition as a chunk draws it. Make one for each, and again after a reload of the atlas.</summary>
/// <param name="Mesh">The near model, with its origin on the ground.</param>
/// <param name="Billboard">Null if it keeps its model at any distance.</param>
public sealed record GodotKind(Mesh Mesh, Billboard? Billboard)
{
    /// <summary>Asks the addon's atlas, so the cache is not read again. It waits unless the atlas has sent its loaded signal.</summary>
    public static GodotKind Find(GodotObject atlas, string id, Mesh mesh)
    {
        if (!atlas.Call("has_billboard", id).AsBool())
        {
            return new GodotKind(mesh, null);
        }
        GodotObject entry = atlas.Call("get_entry", id).AsGodotObject();
        Box reach = GodotChunk.ToBox(entry.Get("reach").AsAabb());
        float scale = entry.Get("scale").AsSingle();
        Billboard billboard = new(entry.Get("page").AsInt32(), entry.Get("index").AsInt32(), entry.Call("get_switch_distance", scale).AsSingle(), reach);
        return new GodotKind(mesh, billboard with { Scale = scale, FarDistance = entry.Call("get_far_distance", scale).AsSingle() });
    }
}

/// <summary>
/// A chunk on the RenderingServer, with models near and billboards far, for a game to copy and adapt. Edits
/// show at the next <see cref="Flush"/>.
/// </summary>
public sealed class GodotChunk(GodotObject atlas, Rid scenario) : IDisposable
{
    private const float Endless = 1e12f;

    private readonly GDScript addon = GD.Load<GDScript>("res://addons/bakeatlas/billboard_chunk.gd");
    private readonly ChunkRanges ranges = new();
    private readonly Dictionary<long, (GodotKind Kind, Batch Near)> objects = [];
    private readonly Dictionary<(GodotKind Kind, bool IsMirrored), Batch> models = [];
    private readonly Dictionary<int, Batch> pages = [];
    private float largestScale;

    /// <summary>Adds an object, and returns its handle. It waits if the billboard's page has not loaded yet.</summary>
    public long Add(GodotKind kind, Transform3D transform)
    {
        Placement placement = Place(kind, transform);
        long handle = AddModel(kind, transform, handle: 0);
        if (kind.Billboard is Billboard billboard)
        {
            if (!pages.TryGetValue(billboard.Page, out Batch? far))
            {
                pages[billboard.Page] = far = MakePage(billboard.Page);
            }
            far.Buffer.Add(billboard, placement, handle: handle);
        }
        return handle;
    }

    /// <summary>Removes an object. A stale handle throws.</summary>
    public void Remove(long handle)
    {
        (GodotKind kind, Batch near) = objects[handle];
        near.Buffer.Remove(handle);
        Far(kind)?.Remove(handle);
        objects.Remove(handle);
    }

    /// <summary>Moves an object. A stale handle throws.</summary>
    public void Move(long handle, Transform3D transform)
    {
        (GodotKind kind, Batch near) = objects[handle];
        Placement placement = Place(kind, transform);
        near.Buffer.Remove(handle);
        AddModel(kind, transform, handle);
        Far(kind)?.Move(handle, placement);
    }

    /// <summary>Uploads the buffers that have changed, and sets the ranges. Call it after edits, and after a zoom.</summary>
    public void Flush(float distanceScale = 1)
    {
        Aabb box = new(ToGodot(ranges.Box.Min), ToGodot(ranges.Box.Size));
        foreach ((int page, Batch far) in pages)
        {
            float cardsFrom = far.Cards is null ? Endless : Math.Min(ranges.PageFarDistance(page, distanceScale), Endless);
            far.Upload(box);
            far.Whole.Show(box, ranges.PageSwitchDistance(page, distanceScale), cardsFrom);
            far.Cards?.Show(box, cardsFrom, Endless);
        }
        foreach (((GodotKind kind, _), Batch near) in models)
        {
            float end = kind.Billboard is Billboard billboard ? ranges.PageSwitchDistance(billboard.Page, distanceScale) : Endless;
            near.Upload(box);
            near.Whole.Show(box, 0, end);
            float bias = addon.Call("get_lod_bias", kind.Mesh, largestScale, end < Endless ? end / distanceScale : 0).AsSingle();
            RenderingServer.InstanceGeometrySetLodBias(near.Whole.Rid, bias);
        }
    }

    /// <summary>Stops drawing.</summary>
    public void Dispose()
    {
        foreach (Batch batch in (Batch[])[.. models.Values, .. pages.Values])
        {
            batch.Whole.Dispose();
            batch.Cards?.Dispose();
            RenderingServer.FreeRid(batch.MultiMesh);
        }
        models.Clear();
        pages.Clear();
        objects.Clear();
    }

    internal static Box ToBox(Aabb box) => new(ToNumerics(box.Position), ToNumerics(box.End));

    private static System.Numerics.Vector3 ToNumerics(Vector3 v) => new(v.X, v.Y, v.Z);

    private static Vector3 ToGodot(System.Numerics.Vector3 v) => new(v.X, v.Y, v.Z);

    private InstanceBuffer? Far(GodotKind kind) => kind.Billboard is Billboard billboard ? pages[billboard.Page].Buffer : null;

    private static Placement ToPlacement(Transform3D transform) =>
        new(ToNumerics(transform.Basis.X), ToNumerics(transform.Basis.Y), ToNumerics(transform.Basis.Z), ToNumerics(transform.Origin));

    private Placement Place(GodotKind kind, Transform3D transform)
    {
        Placement placement = ToPlacement(transform);
        ranges.Add(kind.Billboard, ToBox(kind.Mesh.GetAabb()), placement);
        largestScale = Math.Max(largestScale, placement.LargestScale);
        return placement;
    }

    /// <summary>Far away a second instance draws the same MultiMesh, with a material that spares the impostors' draw call.</summary>
    private Batch MakePage(int page)
    {
        Batch batch = new(atlas.Call("get_mesh_rid", page).AsRid(), scenario, Transform3D.Identity);
        // Global illumination would take the mesh as it is before the shader places its corners.
        RenderingServer.InstanceGeometrySetFlag(batch.Whole.Rid, RenderingServer.InstanceFlags.UseBakedLight, false);
        if (atlas.Call("get_far_material", page).AsGodotObject() is Material cards)
        {
            batch.Cards = new Instance(batch.MultiMesh, scenario, Transform3D.Identity);
            RenderingServer.InstanceGeometrySetFlag(batch.Cards.Rid, RenderingServer.InstanceFlags.UseBakedLight, false);
            RenderingServer.InstanceGeometrySetMaterialOverride(batch.Cards.Rid, cards.GetRid());
        }
        return batch;
    }

    /// <summary>The engine turns faces inside out for a mirrored instance, but not within a MultiMesh, so mirrored objects get their own.</summary>
    private long AddModel(GodotKind kind, Transform3D transform, long handle)
    {
        bool isMirrored = transform.Basis.Determinant() < 0;
        if (!models.TryGetValue((kind, isMirrored), out Batch? near))
        {
            models[(kind, isMirrored)] = near = new Batch(kind.Mesh.GetRid(), scenario, isMirrored ? Transform3D.FlipX : Transform3D.Identity);
        }
        handle = near.Buffer.Add(ToPlacement(near.Flip * transform), handle: handle);
        objects[handle] = (kind, near);
        return handle;
    }

    /// <summary>One MultiMesh, and the instances that draw it.</summary>
    private sealed class Batch
    {
        private int capacity;
        private long version;

        public Batch(Rid mesh, Rid scenario, Transform3D flip)
        {
            RenderingServer.MultimeshSetMesh(MultiMesh, mesh);
            (Flip, Whole) = (flip, new Instance(MultiMesh, scenario, flip));
        }

        /// <summary>The instances' transform, which is its own inverse.</summary>
        public Transform3D Flip { get; }

        public InstanceBuffer Buffer { get; } = new();

        public Rid MultiMesh { get; } = RenderingServer.MultimeshCreate();

        /// <summary>Draws it with the mesh's own material.</summary>
        public Instance Whole { get; }

        /// <summary>Draws it with a page's far material, if there is one.</summary>
        public Instance? Cards { get; set; }

        public void Upload(Aabb box)
        {
            if (capacity != Buffer.Capacity)
            {
                capacity = Buffer.Capacity;
                RenderingServer.MultimeshAllocateData(
                    MultiMesh, capacity, RenderingServer.MultimeshTransformFormat.Transform3D, colorFormat: true, customDataFormat: true);
            }
            RenderingServer.MultimeshSetCustomAabb(MultiMesh, Flip * box);
            if (version != Buffer.Version)
            {
                version = Buffer.Version;
                RenderingServer.MultimeshSetBuffer(MultiMesh, Buffer.Floats);
                RenderingServer.MultimeshSetVisibleInstances(MultiMesh, Buffer.Count);
            }
        }
    }

    /// <summary>Draws a MultiMesh, and casts its shadows, over a range of distances.</summary>
    private sealed class Instance : IDisposable
    {
        private readonly Rid scenario;
        private readonly Transform3D flip;

        /// <summary>Keeps it out of the lamps' shadows while it is out of range.</summary>
        private readonly GodotObject caster;

        public Instance(Rid multiMesh, Rid scenario, Transform3D flip)
        {
            (this.scenario, this.flip, Rid) = (scenario, flip, RenderingServer.InstanceCreate2(multiMesh, scenario));
            RenderingServer.InstanceSetTransform(Rid, flip);
            caster = GD.Load<GDScript>("res://addons/bakeatlas/billboard_caster.gd").New(Rid).AsGodotObject();
        }

        public Rid Rid { get; }

        public void Show(Aabb box, float begin, float end)
        {
            RenderingServer.InstanceSetCustomAabb(Rid, flip * box);
            RenderingServer.InstanceSetVisible(Rid, begin < end);
            caster.Call("set_range", scenario, box.GetCenter(), begin, end);
            RenderingServer.InstanceGeometrySetVisibilityRange(Rid, begin, end, 0, 0, RenderingServer.VisibilityRangeFadeMode.Disabled);
        }

        public void Dispose()
        {
            caster.Dispose();
            RenderingServer.FreeRid(Rid);
        }
    }
}
