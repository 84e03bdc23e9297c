using System;
using System.Linq;
using System.Numerics;
using System.Text.Json;

namespace Bakeatlas.Tests;

/// <summary>The library's copies of the formulas in testdata/formulas. Cases and results are JSON lists of lists.</summary>
internal static class Formulas
{
    public static void InstanceBuffer(Cache cache, string cases) => Print(cases, v =>
    {
        Entry billboard = cache.Billboards.Values.First(entry => entry.Index == (int)v[0]);
        Vector3 Column(int start) => new(v.AsSpan(start));
        ChunkBuffer buffer = new();
        buffer.Add(billboard, new Placement(Column(3), Column(6), Column(9), Column(12)), v[1], v[2]);
        return buffer.ToArray(billboard.Page);
    });

    public static void Sides(Cache cache, string cases) => Print(cases, v =>
    {
        Entry entry = cache.Billboards["object.a"];
        Light light = new(v[2], v[3], new Vector3(v[4]), new Vector3(v[5]), v[6] != 0);
        Vector3 gain = entry.Sides!.Gain(entry.Frames[0], cache.Light, v[0], v[1], light);
        Vector2 place = Vector2.Transform(new Vector2(v[7], v[8]), entry.Sides.Place(entry.Frames[0], v[0], v[1]));
        return [gain.X, gain.Y, gain.Z, place.X, place.Y];
    });

    private static void Print(string cases, Func<float[], float[]> compute) =>
        Console.WriteLine(JsonSerializer.Serialize(JsonSerializer.Deserialize<float[][]>(cases)!.Select(compute)));
}
