#nullable enable
namespace Bakeatlas;

using System;
using System.Collections.Generic;
using System.IO;
using System.Numerics;

/// <summary>The billboards and icons of one cache, read whole and checked. It holds no file open.</summary>
public sealed class Cache
{
    /// <summary>The newest cache format that this library reads.</summary>
    public const int Format = 2;

    private const string ManifestName = "manifest.json";

    private Cache(JsonPlace manifest, Archive archive)
    {
        Light = Manifest.ReadLight(manifest["light"]);
        Pages = manifest.Find("pages")?.List(page => Manifest.ReadPage(page, archive)) ?? [];
        Billboards = Manifest.ReadEntries(manifest.Find("billboards"), Pages);
        Icons = Manifest.ReadEntries(manifest.Find("icons"), Pages);
        Messages = manifest.Find("messages")?.List(Message.Read) ?? [];
    }

    /// <summary>The light that lit sprites were baked under.</summary>
    public Light Light { get; }

    /// <summary>The atlas's textures.</summary>
    public IReadOnlyList<Page> Pages { get; }

    /// <summary>By definition name, such as "object.palm".</summary>
    public IReadOnlyDictionary<string, Entry> Billboards { get; }

    /// <summary>By definition name. An icon has one frame.</summary>
    public IReadOnlyDictionary<string, Entry> Icons { get; }

    /// <summary>The warnings and failures of the bake that wrote the cache.</summary>
    public IReadOnlyList<Message> Messages { get; }

    /// <summary>Reads the cache at an operating system's path.</summary>
    /// <exception cref="CacheException">The file is no cache, is damaged, or is too new.</exception>
    /// <exception cref="IOException">The file cannot be read.</exception>
    public static Cache Open(string path)
    {
        // Sharing Delete lets a bake on Windows replace the file meanwhile.
        using FileStream file = new(path, FileMode.Open, FileAccess.Read, FileShare.Read | FileShare.Delete);
        using MemoryStream bytes = new();
        file.CopyTo(bytes);
        return Read(bytes.ToArray(), path);
    }

    /// <summary>Reads a cache from memory, such as one from a pack. Errors call it <paramref name="name"/>.</summary>
    /// <exception cref="CacheException">The bytes are no cache, are damaged, or are too new.</exception>
    public static Cache Read(byte[] bytes, string name)
    {
        if (!Archive.IsMarked(bytes))
        {
            throw new CacheException(CacheProblem.NotACache, $"{name}: not a bakeatlas cache");
        }
        try
        {
            using Archive archive = new(bytes);
            JsonPlace manifest = JsonPlace.Parse(archive.Read(ManifestName), ManifestName);
            int format = manifest["format"].Integer(least: 1);
            return format <= Format
                ? new Cache(manifest, archive)
                : throw new CacheException(CacheProblem.Newer, $"{name}: the cache has format {format}, and this reader knows up to {Format}");
        }
        // A damaged ZIP directory makes ZipArchive seek to places that do not exist.
        catch (Exception error) when (error is InvalidDataException or ArgumentOutOfRangeException or (IOException and not CacheException))
        {
            throw new CacheException(CacheProblem.Damaged, $"{name}: the cache is damaged: {error.Message}", error);
        }
    }
}

/// <summary>One sun and a uniform sky.</summary>
/// <param name="Yaw">The sun's place in degrees: 0 is on +Z, and 90 on +X.</param>
/// <param name="Pitch">Its height in degrees.</param>
/// <param name="Sun">Linear red, green and blue.</param>
/// <param name="Sky">Linear red, green and blue.</param>
/// <param name="Shadows">Whether models shade themselves.</param>
public sealed record Light(float Yaw, float Pitch, Vector3 Sun, Vector3 Sky, bool Shadows);
