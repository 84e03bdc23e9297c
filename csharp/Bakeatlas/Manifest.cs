using System;
using System.Buffers.Binary;
using System.Collections.Generic;
using System.Linq;
using System.Numerics;

namespace Bakeatlas;

/// <summary>Turns the parts of manifest.json into typed values that agree with each other.</summary>
internal static class Manifest
{
    private const int MaxPageSide = 16384;
    private const int MaxLevels = 15;
    private const int BlockSide = 4;
    private const int BlockBytes = 16;
    private const int PngWidthOffset = 16;
    private const int PngHeightOffset = 20;

    public static Light ReadLight(Json json) => new(
        json["yaw"].Number(),
        json["pitch"].Number(),
        new Vector3(json["sun"].Numbers(3)),
        new Vector3(json["sky"].Numbers(3)),
        json["shadows"].Flag());

    public static Page ReadPage(Json json, Archive archive)
    {
        int width = json["width"].Integer(1, MaxPageSide);
        int height = json["height"].Integer(1, MaxPageSide);
        int levels = json["levels"].Integer(1, MaxLevels);
        MapEncoding encoding = json["encoding"].Text() switch
        {
            "png" => MapEncoding.Png,
            "bc3" => MapEncoding.Bc3,
            "bc7" => MapEncoding.Bc7,
            _ => throw json["encoding"].Wrong("is unknown"),
        };

        IReadOnlyList<MipLevel> ReadMap(string map, Json fullSize)
        {
            Json[] files = levels == 1 ? [fullSize] : [fullSize, .. json["mips"][map].List(levels - 1, file => file)];
            return files.Select((file, level) =>
            {
                MipLevel mip = new(
                    Math.Max(width >> level, 1),
                    Math.Max(height >> level, 1),
                    map == "depth" ? MapEncoding.Png : encoding,
                    archive.Read(file.Text()));
                return HasItsSize(mip) ? mip : throw file.Wrong($"is not {mip.Width} by {mip.Height} pixels");
            }).ToArray();
        }

        Page page = new() { Width = width, Height = height, Maps = json["maps"].Map(ReadMap) };
        return page.Maps.ContainsKey("color") ? page : throw json.Wrong("has no colour map");
    }

    public static Dictionary<string, Entry> ReadEntries(Json? json, IReadOnlyList<Page> pages)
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
            return bytes.Length == Blocks(mip.Width) * Blocks(mip.Height) * BlockBytes;
        }
        return bytes.Length >= PngHeightOffset + sizeof(int)
            && BinaryPrimitives.ReadInt32BigEndian(bytes[PngWidthOffset..]) == mip.Width
            && BinaryPrimitives.ReadInt32BigEndian(bytes[PngHeightOffset..]) == mip.Height;
    }

    private static int Blocks(int pixels) => (pixels + BlockSide - 1) / BlockSide;

    private static Entry ReadEntry(string id, Json json, IReadOnlyList<Page> pages)
    {
        float[] bounds = json["bounds"].Numbers(6);
        Entry entry = new()
        {
            Id = id,
            Model = json["model"].Text(),
            Sources = json.Find("sources")?.Map((_, sum) => sum.Text()) ?? [],
            Bounds = (new Vector3(bounds), new Vector3(bounds.AsSpan(3))),
            Distance = json["distance"].Number(),
            Views = json["views"].Text() switch
            {
                "single" => Views.One,
                "ring" => Views.Ring,
                "hemisphere" => Views.Hemisphere,
                "sphere" => Views.Sphere,
                _ => throw json["views"].Wrong("is unknown"),
            },
            Top = json.Find("top")?.Flag() ?? false,
            Grid = json.Find("grid")?.Integer() ?? 0,
            Shading = json["shading"].Text() switch
            {
                "lit" => Shading.Lit,
                "relit" => Shading.Relit,
                _ => throw json["shading"].Wrong("is unknown"),
            },
            Outline = json.Find("outline")?.List(corner => new Vector2(corner.Numbers(2))) ?? [],
            Frames = json["frames"].List(frame => ReadFrame(frame, pages)),
        };
        bool hasItsFrames = entry.Views switch
        {
            Views.One => entry.Frames.Count == 1,
            Views.Ring => entry.Frames.Count > (entry.Top ? 1 : 0),
            _ => entry.Grid > 0 && entry.Frames.Count == (long)entry.Grid * entry.Grid,
        };
        return hasItsFrames && entry.Frames.All(frame => frame.Page == entry.Page)
            ? entry
            : throw json.Wrong("does not have the frames of its views on one page");
    }

    private static Frame ReadFrame(Json json, IReadOnlyList<Page> pages)
    {
        int page = json["page"].Integer(0, pages.Count - 1);
        int[] rect = json["rect"].List(4, edge => edge.Integer(0, MaxPageSide));
        if (rect[0] + rect[2] > pages[page].Width || rect[1] + rect[3] > pages[page].Height)
        {
            throw json["rect"].Wrong("leaves its page");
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
