using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Text.Json;

namespace Bakeatlas.Tests;

/// <summary>Tests what a game's own chunks are made of.</summary>
internal static class ChunkTests
{
    private static readonly Billboard Palm = new(Page: 0, Index: 1030, Distance: 40, new Box(-Vector3.One, Vector3.One));

    public static void Run()
    {
        ABillboardIsTwentyFloats();
        RandomEditsLeaveWhatAPlainListHas();
        AStaleHandleThrowsAndChangesNothing();
        EditsAllocateNothing();
        // At 90 degrees the tangent is 1, and a third at 36.87.
        Assert.That(Math.Abs(ChunkRanges.DistanceScale(2160, 36.8699f, bakedFov: 90) - 6) < 1e-4, "another scale");
        // At 90 degrees the baked screen is 80 m high 40 m away, which is where the palm is sharp enough.
        ChunkRanges ranges = new();
        ranges.Add(Palm, Palm.Reach, At(0));
        float Switch(float size) => ranges.SwitchDistance(Palm, ChunkRanges.OrthographicDistanceScale(1080, size, bakedFov: 90));
        Assert.That(Switch(81) == 0 && Switch(79) > 1e6, (Switch(81), Switch(79)));
        ranges.Add(Palm, Palm.Reach, At(0) with { Y = 5 * Vector3.UnitY });
        Assert.That(ranges.SwitchDistance(Palm) == 200, ranges.SwitchDistance(Palm));
        // One that was made without a far distance is never drawn as a card alone.
        Assert.That(ranges.PageFarDistance(Palm.Page) > 1e6, ranges.PageFarDistance(Palm.Page));
    }

    /// <summary>Prints a chunk's box, and each kind's reach and distances. godot/ranges.gd prints the same.</summary>
    public static void PrintRanges(Cache cache, string objects)
    {
        ChunkRanges ranges = new();
        Dictionary<string, float[][]> kinds = JsonSerializer.Deserialize<Dictionary<string, float[][]>>(objects)!;
        Box model = new(new Vector3(-1, -15, -1), new Vector3(1, 15, 1));
        foreach ((string id, float[][] placements) in kinds)
        {
            foreach (float[] v in placements)
            {
                Placement placement = new(new(v.AsSpan(0)), new(v.AsSpan(3)), new(v.AsSpan(6)), new(v.AsSpan(9)));
                ranges.Add(cache.Billboards.GetValueOrDefault(id)?.Billboard, model, placement);
            }
        }
        IEnumerable<float[]> rows = kinds.Keys.Where(cache.Billboards.ContainsKey).Select(id => cache.Billboards[id])
            .Select(entry => (float[])[
                .. Floats(entry.Reach), entry.Distance, entry.Billboard.Distance, entry.Billboard.FarDistance,
                ranges.SwitchDistance(entry.Billboard, distanceScale: 2), ranges.PageFarDistance(entry.Page, distanceScale: 2)]);
        Console.WriteLine(JsonSerializer.Serialize(rows.Prepend(Floats(ranges.Box))));
    }

    private static float[] Floats(Box box) => [box.Min.X, box.Min.Y, box.Min.Z, box.Max.X, box.Max.Y, box.Max.Z];

    private static Placement At(float x) => new(Vector3.UnitX, Vector3.UnitY, Vector3.UnitZ, new Vector3(x, 0, 0));

    private static void ABillboardIsTwentyFloats()
    {
        InstanceBuffer buffer = new();
        Placement placement = new(new(1, 2, 3), new(4, 5, 6), new(7, 8, 9), new(10, 11, 12));
        buffer.SetColor(buffer.Add(Palm, placement, fadeBegin: 40, fadeLength: 7, farDistance: 300), new Vector3(0.5f, 0.25f, 1));
        float[] wanted = [1, 4, 7, 10, 2, 5, 8, 11, 3, 6, 9, 12, 0.5f, 0.25f, 1, 300, 6, 1.25f, 40, 7];
        Assert.That(buffer.Floats.AsSpan().StartsWith(wanted), string.Join(' ', buffer.Floats));
    }

    private static void RandomEditsLeaveWhatAPlainListHas()
    {
        Random random = new(1);
        InstanceBuffer buffer = new();
        Dictionary<long, (float X, float Red)> plain = [];
        for (int step = 0; step < 2000; step++)
        {
            long handle = plain.Count > 0 ? plain.Keys.ElementAt(random.Next(plain.Count)) : 0;
            switch (handle == 0 ? 0 : random.Next(4))
            {
                case 0:
                    plain.Add(buffer.Add(At(step)), (step, 1));
                    break;
                case 1:
                    buffer.Remove(handle);
                    plain.Remove(handle);
                    break;
                case 2:
                    buffer.Move(handle, At(step));
                    plain[handle] = (step, plain[handle].Red);
                    break;
                default:
                    buffer.SetColor(handle, new Vector3(step));
                    plain[handle] = (plain[handle].X, step);
                    break;
            }
            IEnumerable<(float, float)> held = buffer.Floats.Chunk(InstanceBuffer.FloatsPerInstance).Take(buffer.Count).Select(v => (v[3], v[12]));
            Assert.That(held.Order().SequenceEqual(plain.Values.Order()), step);
        }
    }

    private static void AStaleHandleThrowsAndChangesNothing()
    {
        InstanceBuffer buffer = new();
        long felled = buffer.Add(Palm, At(1));
        buffer.Remove(felled);
        long standing = buffer.Add(Palm, At(2));
        foreach (long stale in (long[])[felled, new InstanceBuffer().Add(Palm, At(3))])
        {
            try
            {
                buffer.Remove(stale);
                Assert.That(false, "no exception");
            }
            catch (ArgumentException)
            {
                Assert.That(buffer.Count == 1 && buffer.Contains(standing), buffer.Count);
            }
        }
    }

    private static void EditsAllocateNothing()
    {
        InstanceBuffer buffer = new();
        ChunkRanges ranges = new();
        long Allocated()
        {
            long before = GC.GetAllocatedBytesForCurrentThread();
            for (int i = 0; i < 1000; i++)
            {
                long handle = buffer.Add(Palm, At(i));
                ranges.Add(Palm, Palm.Reach, At(i));
                buffer.Move(handle, At(ranges.SwitchDistance(Palm)));
                buffer.SetColor(handle, Vector3.One);
                buffer.Remove(handle);
            }
            return GC.GetAllocatedBytesForCurrentThread() - before;
        }
        (long growing, long grown) = (Allocated(), Allocated());
        Assert.That(growing > 0 && grown == 0, (growing, grown));
    }
}
