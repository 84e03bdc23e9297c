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
    /// <summary>Asks the addon's atlas, so the cache is not read again.</summary>
    public static GodotKind Find(GodotObject atlas, string id, Mesh mesh)
    {
        if (!atlas.Call("has_billboard", id).AsBool())
        {
            return new GodotKind(mesh, null);
        }
        GodotObject entry = atlas.Call("get_entry", id).AsGodotObject();
        Box reach = GodotChunk.ToBox(entry.Get("reach").AsAabb());
        return new GodotKind(mesh, new Billboard(entry.Get("page").AsInt32(), entry.Get("index").AsInt32(), entry.Get("distance").AsSingle(), reach));
    }
}

/// <summary>
/// A chunk on the RenderingServer, with models near and billboards far, for a game to copy and adapt. Edits
/// show at the next <see cref="Flush"/>.
/// </summary>
public sealed class GodotChunk(GodotObject atlas, Rid scenario) : IDisposable
{
    private readonly GDScript addon = GD.Load<GDScript>("res://addons/bakeatlas/billboard_chunk.gd");
    private readonly ChunkRanges ranges = new();
    private readonly Dictionary<long, GodotKind> kinds = [];
    private readonly Dictionary<GodotKind, Batch> models = [];
    private readonly Dictionary<int, Batch> pages = [];
    private float largestScale;

    /// <summary>Adds an object, and returns its handle.</summary>
    public long Add(GodotKind kind, Transform3D transform)
    {
        Placement placement = Place(kind, transform);
        if (!models.TryGetValue(kind, out Batch? near))
        {
            models[kind] = near = new Batch(kind.Mesh.GetRid(), scenario);
        }
        long handle = near.Buffer.Add(placement);
        kinds[handle] = kind;
        if (kind.Billboard is Billboard billboard)
        {
            if (!pages.TryGetValue(billboard.Page, out Batch? far))
            {
                pages[billboard.Page] = far = new Batch(atlas.Call("get_mesh_rid", billboard.Page).AsRid(), scenario);
            }
            far.Buffer.Add(billboard, placement, handle: handle);
        }
        return handle;
    }

    /// <summary>Removes an object. A stale handle throws.</summary>
    public void Remove(long handle)
    {
        models[kinds[handle]].Buffer.Remove(handle);
        Far(kinds[handle])?.Remove(handle);
        kinds.Remove(handle);
    }

    /// <summary>Moves an object. A stale handle throws.</summary>
    public void Move(long handle, Transform3D transform)
    {
        Placement placement = Place(kinds[handle], transform);
        models[kinds[handle]].Buffer.Move(handle, placement);
        Far(kinds[handle])?.Move(handle, placement);
    }

    /// <summary>Uploads the buffers that have changed, and sets the ranges. Call it after edits, and after a zoom.</summary>
    public void Flush(float distanceScale = 1)
    {
        Aabb box = new(ToGodot(ranges.Box.Min), ToGodot(ranges.Box.Size));
        foreach ((int page, Batch far) in pages)
        {
            far.Flush(box, ranges.PageSwitchDistance(page, distanceScale), 0);
        }
        foreach ((GodotKind kind, Batch near) in models)
        {
            // To the engine, an end of 0 is no end.
            float end = kind.Billboard is Billboard billboard ? ranges.PageSwitchDistance(billboard.Page, distanceScale) : 0;
            near.Flush(box, 0, end);
            float bias = addon.Call("get_lod_bias", kind.Mesh, largestScale, end / distanceScale).AsSingle();
            RenderingServer.InstanceGeometrySetLodBias(near.Instance, bias);
        }
    }

    /// <summary>Stops drawing.</summary>
    public void Dispose()
    {
        foreach (Batch batch in (Batch[])[.. models.Values, .. pages.Values])
        {
            RenderingServer.FreeRid(batch.Instance);
            RenderingServer.FreeRid(batch.MultiMesh);
        }
        models.Clear();
        pages.Clear();
        kinds.Clear();
    }

    internal static Box ToBox(Aabb box) => new(ToNumerics(box.Position), ToNumerics(box.End));

    private static System.Numerics.Vector3 ToNumerics(Vector3 v) => new(v.X, v.Y, v.Z);

    private static Vector3 ToGodot(System.Numerics.Vector3 v) => new(v.X, v.Y, v.Z);

    private InstanceBuffer? Far(GodotKind kind) => kind.Billboard is Billboard billboard ? pages[billboard.Page].Buffer : null;

    private Placement Place(GodotKind kind, Transform3D transform)
    {
        Basis basis = transform.Basis;
        Placement placement = new(ToNumerics(basis.X), ToNumerics(basis.Y), ToNumerics(basis.Z), ToNumerics(transform.Origin));
        ranges.Add(kind.Billboard, ToBox(kind.Mesh.GetAabb()), placement);
        largestScale = Math.Max(Math.Max(largestScale, placement.X.Length()), Math.Max(placement.Y.Length(), placement.Z.Length()));
        return placement;
    }

    /// <summary>One MultiMesh, and the instance that draws it.</summary>
    private sealed class Batch
    {
        private int capacity;
        private long version;

        public Batch(Rid mesh, Rid scenario)
        {
            RenderingServer.MultimeshSetMesh(MultiMesh, mesh);
            Instance = RenderingServer.InstanceCreate2(MultiMesh, scenario);
        }

        public InstanceBuffer Buffer { get; } = new();

        public Rid MultiMesh { get; } = RenderingServer.MultimeshCreate();

        public Rid Instance { get; }

        public void Flush(Aabb box, float begin, float end)
        {
            if (capacity != Buffer.Capacity)
            {
                capacity = Buffer.Capacity;
                RenderingServer.MultimeshAllocateData(
                    MultiMesh, capacity, RenderingServer.MultimeshTransformFormat.Transform3D, colorFormat: true, customDataFormat: true);
            }
            RenderingServer.MultimeshSetCustomAabb(MultiMesh, box);
            if (version != Buffer.Version)
            {
                version = Buffer.Version;
                RenderingServer.MultimeshSetBuffer(MultiMesh, Buffer.Floats);
                RenderingServer.MultimeshSetVisibleInstances(MultiMesh, Buffer.Count);
            }
            RenderingServer.InstanceSetCustomAabb(Instance, box);
            RenderingServer.InstanceGeometrySetVisibilityRange(Instance, begin, end, 0, 0, RenderingServer.VisibilityRangeFadeMode.Disabled);
        }
    }
}
