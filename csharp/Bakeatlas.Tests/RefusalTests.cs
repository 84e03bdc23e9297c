using System;
using System.IO;
using System.IO.Compression;
using System.Text;
using System.Text.Json.Nodes;

namespace Bakeatlas.Tests;

/// <summary>Spoils a small cache that has the billboard "object.oak", in every way that comes to mind.</summary>
internal sealed class RefusalTests(string path)
{
    private const string Name = "spoilt.cache";
    private const int MarkBytes = 39;
    private const int CommentBytes = 24;

    private readonly byte[] whole = File.ReadAllBytes(path);

    public void Run()
    {
        AnotherKindOfFileIsNotACache();
        EveryTruncationIsRefused();
        EveryChangedByteIsRefused();
        ANewerFormatIsRefusedByName();
        AManifestThatDisagreesWithItselfIsDamage();
        UnknownKeysAreIgnored();
    }

    private static CacheException? Refusal(byte[] bytes)
    {
        try
        {
            Cache.Read(bytes, Name);
            return null;
        }
        catch (CacheException refusal)
        {
            Assert.That(refusal.Message.StartsWith(Name, StringComparison.Ordinal), refusal);
            return refusal;
        }
    }

    /// <summary>The only CRC-32 that .NET has without a package is that of a ZIP's entry.</summary>
    private static uint Crc(byte[] bytes)
    {
        using MemoryStream file = new();
        using (ZipArchive zip = new(file, ZipArchiveMode.Create, leaveOpen: true))
        {
            using Stream entry = zip.CreateEntry("bytes").Open();
            entry.Write(bytes);
        }
        using ZipArchive written = new(file);
        return written.Entries[0].Crc32;
    }

    private static JsonNode Oak(JsonNode manifest) => manifest["billboards"]!["object.oak"]!;

    private static void AnotherKindOfFileIsNotACache()
    {
        CacheException? refusal = Refusal(File.ReadAllBytes(typeof(Cache).Assembly.Location));
        Assert.That(refusal?.Problem == CacheProblem.NotACache, refusal);
    }

    private void EveryTruncationIsRefused()
    {
        for (int length = 0; length < whole.Length; length++)
        {
            CacheProblem expected = length < MarkBytes ? CacheProblem.NotACache : CacheProblem.Damaged;
            Assert.That(Refusal(whole[..length])?.Problem == expected, length);
        }
    }

    private void EveryChangedByteIsRefused()
    {
        for (int offset = 0; offset < whole.Length; offset++)
        {
            byte[] changed = [.. whole];
            changed[offset] ^= (byte)(1 << (offset % 8));
            Assert.That(Refusal(changed) != null, offset);
        }
    }

    private void ANewerFormatIsRefusedByName()
    {
        CacheException? refusal = Refusal(Edited(manifest => (manifest["format"], manifest["pages"]) = (99, "otherwise")));
        Assert.That(refusal?.Problem == CacheProblem.Newer && refusal.Message.Contains("format 99"), refusal);
    }

    private void AManifestThatDisagreesWithItselfIsDamage()
    {
        (string Cause, Action<JsonNode> Edit)[] edits =
        [
            ("format", manifest => manifest["format"] = "1"),
            ("pixels", manifest => manifest["pages"]![0]!["width"] = 4096),
            ("mips", manifest => manifest["pages"]![0]!["levels"] = 2),
            ("gone.png is missing", manifest => manifest["pages"]![0]!["maps"]!["color"] = "gone.png"),
            ("object.oak: views", manifest => Oak(manifest)["views"] = "spiral"),
            ("object.oak does not have the frames", manifest => Oak(manifest)["frames"] = new JsonArray()),
            ("object.oak does not have the frames", manifest => Oak(manifest)["views"] = "sphere"),
            ("object.oak: distance", manifest => Oak(manifest)["distance"] = 1e300),
            ("frames[0]: page", manifest => Oak(manifest)["frames"]![0]!["page"] = 7),
            ("leaves its page", manifest => Oak(manifest)["frames"]![0]!["rect"]![0] = 9000),
        ];
        foreach ((string cause, Action<JsonNode> edit) in edits)
        {
            CacheException? refusal = Refusal(Edited(edit));
            Assert.That(refusal?.Problem == CacheProblem.Damaged && refusal.Message.Contains(cause), $"{cause}: {refusal}");
        }
    }

    private void UnknownKeysAreIgnored()
    {
        CacheException? refusal = Refusal(Edited(manifest => Oak(manifest)["later"] = true));
        Assert.That(refusal == null, refusal);
    }

    /// <summary>The cache with another manifest, and right checksums.</summary>
    private byte[] Edited(Action<JsonNode> edit)
    {
        using MemoryStream file = new();
        file.Write(whole);
        using (ZipArchive zip = new(file, ZipArchiveMode.Update, leaveOpen: true))
        {
            using Stream text = zip.GetEntry("manifest.json")!.Open();
            JsonNode manifest = JsonNode.Parse(text)!;
            edit(manifest);
            text.SetLength(0);
            using StreamWriter writer = new(text);
            writer.Write(manifest.ToJsonString());
        }
        byte[] body = file.ToArray()[..^CommentBytes];
        return [.. body, .. Encoding.ASCII.GetBytes($"bakeatlas crc32 {Crc(body):x8}")];
    }
}
