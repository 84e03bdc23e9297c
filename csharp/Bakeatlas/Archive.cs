#nullable enable
namespace Bakeatlas;

using System;
using System.IO;
using System.IO.Compression;
using System.Text;

/// <summary>A ZIP file that <see cref="IsMarked"/>, with the checks that <see cref="ZipArchive"/> leaves out.</summary>
internal sealed class Archive(byte[] bytes) : IDisposable
{
    /// <summary>A cache unpacks to at most this many times its size, and <see cref="MaxGrowthBytes"/> more.</summary>
    private const long MaxGrowthFactor = 16;
    private const long MaxGrowthBytes = 128L << 20;
    private const int NameLengthOffset = 26;
    private const int NameOffset = 30;
    private const int CommentBytes = 24;
    private const uint CrcPolynomial = 0xEDB88320;

    private static readonly uint[] CrcTable = MakeCrcTable();

    private readonly ZipArchive zip = HasItsChecksum(bytes)
        ? new(new MemoryStream(bytes, writable: false))
        : throw new InvalidDataException("it is cut short, or does not match its checksum");
    private long bytesLeft = (bytes.Length * MaxGrowthFactor) + MaxGrowthBytes;

    /// <summary>Whether the first entry is named "bakeatlas", as it is even in a truncated cache.</summary>
    public static bool IsMarked(ReadOnlySpan<byte> file)
    {
        ReadOnlySpan<byte> mark = "bakeatlas"u8;
        return file.Length >= NameOffset
            && file.StartsWith("PK\x03\x04"u8)
            && file[NameLengthOffset] == mark.Length
            && file[NameOffset..].StartsWith(mark);
    }

    public byte[] Read(string name)
    {
        ZipArchiveEntry entry = zip.GetEntry(name) ?? throw new InvalidDataException($"{name} is missing");
        if (entry.Length < 0 || entry.Length > Math.Min(bytesLeft, Array.MaxLength))
        {
            throw new InvalidDataException($"{name} claims {entry.Length} bytes");
        }
        bytesLeft -= entry.Length;
        byte[] content = new byte[entry.Length];
        using Stream stream = entry.Open();
        stream.ReadExactly(content);
        return content;
    }

    public void Dispose() => zip.Dispose();

    /// <summary>The ZIP's comment has the CRC-32 of all bytes before it.</summary>
    private static bool HasItsChecksum(ReadOnlySpan<byte> file) =>
        file.EndsWith(Encoding.ASCII.GetBytes($"bakeatlas crc32 {Crc(file[..^CommentBytes]):x8}"));

    private static uint Crc(ReadOnlySpan<byte> content)
    {
        uint crc = uint.MaxValue;
        foreach (byte next in content)
        {
            crc = CrcTable[(byte)(crc ^ next)] ^ (crc >> 8);
        }
        return ~crc;
    }

    private static uint[] MakeCrcTable()
    {
        uint[] table = new uint[256];
        for (uint i = 0; i < table.Length; i++)
        {
            table[i] = i;
            for (int bit = 0; bit < 8; bit++)
            {
                table[i] = (table[i] >> 1) ^ ((table[i] & 1) * CrcPolynomial);
            }
        }
        return table;
    }
}
