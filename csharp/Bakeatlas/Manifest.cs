#nullable enable
namespace Bakeatlas;

using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Numerics;

/// <summary>Turns the parts of manifest.json into typed values that agree with each other.</summary>
internal static class Manifest
{
    private const int MaxPageSide = 16384;
    private const int MaxCorners = 8;
    private const int BlockSide = 4;
    private const int PngWidthOffset = 16;
    private const int PngHeightOffset = 20;

    /// <summary>Any other map is a later release's, and is ignored.</summary>
    private static readonly string[] KnownMaps = ["color", "depth", "normal", "material", "emission", "backlight"];

    public static Light ReadLight(JsonPlace json) => new(
        json["yaw"].Number(),
        json["pitch"].Number(),
        new Vector3(json["sun"].Numbers(3)),
        new Vector3(json["sky"].Numbers(3)),
        json["shadows"].Flag());

    public static Page ReadPage(JsonPlace json, Archive archive)
    {
        int width = json["width"].Integer(1, MaxPageSide);
        int height = json["height"].Integer(1, MaxPageSide);
        int levels = json["levels"].Integer(1, BitOperations.Log2((uint)Math.Min(width, height)) + 1);
        MapEncoding encoding = json["encoding"].Text() switch
        {
            "png" => MapEncoding.Png,
            "bc3" => MapEncoding.Bc3,
            "bc7" => MapEncoding.Bc7,
            _ => throw json["encoding"].Wrong("is unknown"),
        };

        IReadOnlyList<MipLevel> ReadMap(string map)
        {
            JsonPlace[] files = [json["maps"][map], .. json.Find("mips")?.Find(map)?.List(file => file) ?? []];
            MapEncoding stored = encoding == MapEncoding.Png ? encoding : Path.GetExtension(files[0].Text()) switch
            {
                ".png" => MapEncoding.Png,
                ".bc1" => MapEncoding.Bc1,
                ".bc3" => MapEncoding.Bc3,
                ".bc4" => MapEncoding.Bc4,
                ".bc7" => MapEncoding.Bc7,
                _ => encoding,
            };
            return files.Length != levels ? throw json.Wrong($"does not have {levels - 1} mips of {map}") : files.Select((file, level) =>
            {
                MipLevel mip = new(width >> level, height >> level, stored, archive.Read(file.Text()));
                return HasItsSize(mip) ? mip : throw file.Wrong($"is not {mip.Width} by {mip.Height} pixels");
            }).ToArray();
        }

        IEnumerable<string> maps = KnownMaps.Where(map => (json["maps"].Find(map) ?? json.Find("mips")?.Find(map)) != null);
        Page page = new() { Width = width, Height = height, Maps = maps.ToDictionary(map => map, ReadMap) };
        return page.Maps.ContainsKey("color") ? page : throw json.Wrong("has no colour map");
    }

    public static Dictionary<string, Entry> ReadEntries(JsonPlace? json, IReadOnlyList<Page> pages)
    {
        int[] counts = new int[pages.Count];
        return json?.Map((id, member) =>
        {
            Entry entry = ReadEntry(id, member, pages);
            entry.Index = counts[entry.Page]++;
            return entry;
        }) ?? [];
    }

    private static bool HasItsSize(MipLevel mip)
    {
        ReadOnlySpan<byte> bytes = mip.Bytes.Span;
        if (mip.Encoding != MapEncoding.Png)
        {
            int blockBytes = mip.Encoding is MapEncoding.Bc1 or MapEncoding.Bc4 ? 8 : 16;
            return bytes.Length == Blocks(mip.Width) * Blocks(mip.Height) * blockBytes;
        }
        return bytes.Length >= PngHeightOffset + sizeof(int)
            && BinaryPrimitives.ReadInt32BigEndian(bytes[PngWidthOffset..]) == mip.Width
            && BinaryPrimitives.ReadInt32BigEndian(bytes[PngHeightOffset..]) == mip.Height;
    }

    private static int Blocks(int pixels) => (pixels + BlockSide - 1) / BlockSide;

    private static Entry ReadEntry(string id, JsonPlace json, IReadOnlyList<Page> pages)
    {
        float[] bounds = json["bounds"].Numbers(6);
        Entry entry = new()
        {
            Id = id,
            Model = json["model"].Text(),
            Sources = json.Find("sources")?.Map((_, sum) => sum.Text()) ?? [],
            Bounds = (new Vector3(bounds), new Vector3(bounds.AsSpan(3))),
            Distance = json["distance"].Number(),
            Scale = json.Find("scale")?.Number() is float scale and > 0 ? scale : 1,
            Views = json["views"].Text() switch
            {
                "single" => Views.One,
                "ring" => Views.Ring,
                "hemisphere" => Views.Hemisphere,
                "sphere" => Views.Sphere,
                "rows" => Views.Rows,
                _ => throw json["views"].Wrong("is unknown"),
            },
            Top = json.Find("top")?.Flag() ?? false,
            Grid = json.Find("grid")?.Integer() ?? 0,
            Rows = json["views"].Text() == "rows" ? json["rows"].List(count => count.Integer(least: 1)) : [],
            Material = json.Find("material") is JsonPlace material ? ReadMaterial(material) : null,
            Shading = json["shading"].Text() switch
            {
                "lit" => Shading.Lit,
                "relit" => Shading.Relit,
                _ => throw json["shading"].Wrong("is unknown"),
            },
            Outline = json.Find("outline")?.List(corner => new Vector2(corner.Numbers(2))) ?? [],
            Triangles = json.Find("triangles")?.Integer() ?? 0,
            Sway = json.Find("sway")?.Number() ?? 1,
            Soft = json.Find("soft")?.Flag() ?? false,
            Shadow = json.Find("shadow")?.Number() is float shadow and > 0 ? shadow : 1,
            Variation = json.Find("variation")?.Number() ?? 0,
            Quality = json.Find("quality")?.Text(),
            ExpectedError = json.Find("expectedError")?.Number() ?? 0,
            Sides = json.Find("sides") is JsonPlace sides ? ReadSides(sides) : null,
            Frames = json["frames"].List(frame => ReadFrame(frame, pages)),
        };
        if (entry.Sway < 0)
        {
            throw json["sway"].Wrong("is negative");
        }
        if (entry.Outline.Count > MaxCorners)
        {
            throw json["outline"].Wrong($"has over {MaxCorners} corners");
        }
        bool hasItsFrames = entry.Views switch
        {
            Views.One => entry.Frames.Count == 1,
            Views.Ring => entry.Frames.Count > (entry.Top ? 1 : 0),
            Views.Rows => HasRisingRows(entry),
            _ => entry.Grid >= 2 && entry.Frames.Count == (long)entry.Grid * entry.Grid,
        };
        return hasItsFrames && entry.Frames.All(frame => frame.Page == entry.Page)
            ? entry
            : throw json.Wrong("does not have the frames of its views on one page");
    }

    private static bool HasRisingRows(Entry entry)
    {
        int first = 0;
        foreach (int count in entry.Rows)
        {
            if (count > entry.Frames.Count - first || (first > 0 && entry.Frames[first].Pitch <= entry.Frames[first - 1].Pitch))
            {
                return false;
            }
            first += count;
        }
        return first > 0 && first == entry.Frames.Count;
    }

    private static Sides? ReadSides(JsonPlace json)
    {
        string text = json.Text();
        byte[] packed = new byte[text.Length];
        return text.Length == 0
            ? null
            : (Convert.TryFromBase64String(text, packed, out int length) ? Sides.Unpack(packed[..length]) : null) ?? throw json.Wrong("cannot be read");
    }

    private static Vector4 ReadMaterial(JsonPlace json)
    {
        float[] shares = json.Numbers(4);
        return shares.All(share => share is >= 0 and <= 1) ? new Vector4(shares) : throw json.Wrong("is not from 0 to 1");
    }

    private static Frame ReadFrame(JsonPlace json, IReadOnlyList<Page> pages)
    {
        int page = json["page"].Integer(0, pages.Count - 1);
        int[] rect = json["rect"].List(4, edge => edge.Integer(0, MaxPageSide));
        if (rect[0] + rect[2] > pages[page].Width || rect[1] + rect[3] > pages[page].Height)
        {
            throw json["rect"].Wrong("leaves its page");
        }
        double[] edges = json["quad"].List(4, edge => edge.Precise());
        if (rect[2] == 0 || rect[3] == 0 || edges[2] <= edges[0] || edges[3] <= edges[1])
        {
            throw json.Wrong("has no area");
        }
        float[] uv = json["uv"].Numbers(4);
        float[] quad = json["quad"].Numbers(4);
        float[] depth = json.Find("depth")?.Numbers(2) ?? [0, 0];
        return new Frame
        {
            Page = page,
            Rect = (rect[0], rect[1], rect[2], rect[3]),
            UV = (uv[0], uv[1], uv[2], uv[3]),
            Quad = (quad[0], quad[1], quad[2], quad[3]),
            Yaw = json["yaw"].Number(),
            Pitch = json["pitch"].Number(),
            Cutoff = json["cutoff"].Number(),
            Depth = (depth[0], depth[1]),
        };
    }
}
