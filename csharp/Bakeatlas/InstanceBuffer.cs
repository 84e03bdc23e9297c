#nullable enable
namespace Bakeatlas;

using System;
using System.Collections.Generic;
using System.Numerics;
using System.Threading;

/// <summary>
/// The floats of one MultiMesh with 3D transforms, colours and custom data, whose objects come and go.
/// It holds the billboards of one page, or one mesh of a model. An edit takes constant time, and allocates
/// only when the buffer has to grow.
/// </summary>
public sealed class InstanceBuffer
{
    /// <summary>The length of one instance: its transform's three rows, its colour and its custom data.</summary>
    public const int FloatsPerInstance = 20;

    private const int ColorStart = 12;
    private const int CustomStart = 16;
    private const int LeastCapacity = 4;

    /// <summary>Handles are counted across all buffers, so none is ever given twice.</summary>
    private static long lastHandle;

    private readonly Dictionary<long, int> slots = [];
    private readonly List<long> handles = [];

    /// <summary>The MultiMesh's buffer, of <see cref="Capacity"/> instances. It is replaced when that grows.</summary>
    public float[] Floats { get; private set; } = [];

    /// <summary>The instances to allocate.</summary>
    public int Capacity => Floats.Length / FloatsPerInstance;

    /// <summary>The visible instances, which come first.</summary>
    public int Count => handles.Count;

    /// <summary>Changes with every edit, so that a chunk can tell whether to upload the buffer.</summary>
    public long Version { get; private set; }

    /// <summary>Adds a model's mesh, and returns its handle.</summary>
    /// <param name="placement">Where it stands.</param>
    /// <param name="customData">What its shader reads as INSTANCE_CUSTOM.</param>
    /// <param name="handle">The object's handle from another buffer, so that one serves for both. 0 makes a new one.</param>
    /// <exception cref="ArgumentException">This buffer already has the handle.</exception>
    public long Add(in Placement placement, Vector4 customData = default, long handle = 0) =>
        Add(placement, Vector4.One, customData, handle);

    /// <summary>Adds a billboard, and returns its handle. All of a buffer's must be on one page.</summary>
    /// <param name="billboard">Which one.</param>
    /// <param name="placement">The transform that its model would have.</param>
    /// <param name="fadeBegin">The distance, in metres, at which it starts to dither in.</param>
    /// <param name="fadeLength">Over how many metres it does so. With 0 it is always drawn.</param>
    /// <param name="farDistance">Above 0, it fades out from there, and is gone a fifth farther.</param>
    /// <param name="handle">The object's handle from another buffer, so that one serves for both. 0 makes a new one.</param>
    /// <exception cref="ArgumentException">This buffer already has the handle.</exception>
    public long Add(
        in Billboard billboard, in Placement placement, float fadeBegin = 0, float fadeLength = 0, float farDistance = 0, long handle = 0) =>
        Add(placement, new Vector4(Vector3.One, farDistance), billboard.CustomData(fadeBegin, fadeLength, hasColor: true), handle);

    /// <summary>Whether the handle's object is in this buffer.</summary>
    public bool Contains(long handle) => slots.ContainsKey(handle);

    /// <summary>Removes an object. The last one takes its place in the buffer, and keeps its handle.</summary>
    /// <exception cref="ArgumentException">The handle is stale.</exception>
    public void Remove(long handle)
    {
        Span<float> freed = Edit(handle);
        int slot = slots[handle];
        long last = handles[^1];
        Edit(last).CopyTo(freed);
        (handles[slot], slots[last]) = (last, slot);
        handles.RemoveAt(Count - 1);
        slots.Remove(handle);
    }

    /// <summary>Puts an object somewhere else.</summary>
    /// <exception cref="ArgumentException">The handle is stale.</exception>
    public void Move(long handle, in Placement placement) => placement.CopyRowsTo(Edit(handle));

    /// <summary>Multiplies an object by a colour, which is linear, or sRGB for the Compatibility renderer.</summary>
    /// <exception cref="ArgumentException">The handle is stale.</exception>
    public void SetColor(long handle, Vector3 color) => color.CopyTo(Edit(handle)[ColorStart..]);

    /// <summary>Changes a model's custom data. A billboard's says which one it is, and must stay.</summary>
    /// <exception cref="ArgumentException">The handle is stale.</exception>
    public void SetCustomData(long handle, Vector4 customData) => customData.CopyTo(Edit(handle)[CustomStart..]);

    /// <summary>Removes all objects, and keeps the memory for the next chunk.</summary>
    public void Clear()
    {
        slots.Clear();
        handles.Clear();
        Version++;
    }

    private long Add(in Placement placement, Vector4 color, Vector4 customData, long handle)
    {
        handle = handle != 0 ? handle : Interlocked.Increment(ref lastHandle);
        slots.Add(handle, Count);
        if (Count == Capacity)
        {
            float[] larger = new float[Math.Max(2 * Capacity, LeastCapacity) * FloatsPerInstance];
            Floats.CopyTo(larger, 0);
            Floats = larger;
        }
        handles.Add(handle);
        Span<float> instance = Edit(handle);
        placement.CopyRowsTo(instance);
        color.CopyTo(instance[ColorStart..]);
        customData.CopyTo(instance[CustomStart..]);
        return handle;
    }

    private Span<float> Edit(long handle)
    {
        if (!slots.TryGetValue(handle, out int slot))
        {
            throw new ArgumentException($"the buffer has no object {handle}: it was removed, or is another buffer's", nameof(handle));
        }
        Version++;
        return Floats.AsSpan(slot * FloatsPerInstance, FloatsPerInstance);
    }
}
