using System;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;
using System.Runtime.InteropServices;
using System.Security.Cryptography;
using System.Text.Json;

namespace Bakeatlas.Tests;

/// <summary>Prints what the library made of a cache, to be compared with other readers.</summary>
internal static class Printer
{
    /// <summary>The typed values in the manifest's shape, and a line for each mip level.</summary>
    public static void Describe(Cache cache)
    {
        Light light = cache.Light;
        Console.WriteLine(JsonSerializer.Serialize(new
        {
            Light = new { light.Yaw, light.Pitch, Sun = Floats(light.Sun), Sky = Floats(light.Sky), light.Shadows },
            Billboards = Describe(cache.Billboards),
            Icons = Describe(cache.Icons),
            cache.Messages,
            Levels = cache.Pages.SelectMany((page, number) => page.Maps.SelectMany(map => map.Value.Select(
                mip => $"{number} {map.Key} {mip.Width}x{mip.Height} {mip.Encoding} {Convert.ToHexString(SHA256.HashData(mip.Bytes.Span))}".ToLowerInvariant()))),
        }));
    }

    /// <summary>Each page's buffer, with two of every billboard. godot/buffers.gd prints the same.</summary>
    public static void Buffers(Cache cache)
    {
        Placement placement = new(new(0.1f, 2, 3), new(4, 5.5f, 6), new(-7, 8, 9), new(1000.25f, -11, 12));
        ChunkBuffer buffer = new();
        foreach (Entry billboard in cache.Billboards.Values)
        {
            buffer.Add(billboard, placement);
            buffer.Add(billboard, placement, fadeBegin: 40, fadeLength: 7.3f);
        }
        foreach (int page in buffer.Pages)
        {
            Console.WriteLine($"page {page}: {Convert.ToHexString(MemoryMarshal.AsBytes(buffer.ToArray(page).AsSpan()))}");
        }
    }

    /// <summary>What becomes of a cache, in the words of testdata/manifests.</summary>
    public static void Verdict(string path)
    {
        try
        {
            Console.WriteLine(string.Join(" ", Cache.Open(path).Pages[0].Maps.Keys.Order().Prepend("opens:")));
        }
        catch (CacheException refusal)
        {
            Console.WriteLine(refusal.Problem.ToString().ToLowerInvariant());
        }
    }

    private static float[] Floats(Vector3 vector) => [vector.X, vector.Y, vector.Z];

    private static Dictionary<string, object> Describe(IReadOnlyDictionary<string, Entry> entries) =>
        entries.Values.ToDictionary(entry => entry.Id, object (entry) => new
        {
            entry.Model,
            entry.Sources,
            Bounds = Floats(entry.Bounds.Min).Concat(Floats(entry.Bounds.Max)),
            entry.Distance,
            entry.Scale,
            Views = entry.Views == Views.One ? "single" : entry.Views.ToString().ToLowerInvariant(),
            entry.Top,
            entry.Grid,
            entry.Rows,
            Material = entry.Material is Vector4 m ? new[] { m.X, m.Y, m.Z, m.W } : null,
            Shading = entry.Shading.ToString().ToLowerInvariant(),
            Outline = entry.Outline.Select(corner => new[] { corner.X, corner.Y }),
            entry.Triangles,
            entry.Sway,
            entry.Soft,
            entry.Shadow,
            entry.Variation,
            entry.Quality,
            entry.ExpectedError,
            Sides = entry.Sides?.Packed.ToArray(),
            Frames = entry.Frames.Select(frame => new
            {
                frame.Page,
                Rect = new[] { frame.Rect.X, frame.Rect.Y, frame.Rect.Width, frame.Rect.Height },
                UV = new[] { frame.UV.Left, frame.UV.Top, frame.UV.Right, frame.UV.Bottom },
                Quad = new[] { frame.Quad.Left, frame.Quad.Bottom, frame.Quad.Right, frame.Quad.Top },
                frame.Yaw,
                frame.Pitch,
                frame.Cutoff,
                Depth = new[] { frame.Depth.Far, frame.Depth.Near },
            }),
        });
}
