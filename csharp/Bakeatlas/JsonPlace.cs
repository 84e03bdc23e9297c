#nullable enable
namespace Bakeatlas;

using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;

/// <summary>
/// A JSON value that knows its place, so that a wrong one is named. It needs no reflection, which would
/// break trimmed builds and keep Godot's editor from unloading the game's assembly.
/// </summary>
internal readonly struct JsonPlace(JsonElement value, string place)
{
    public JsonPlace this[string key] => Find(key) ?? throw Wrong($"has no \"{key}\"");

    public static JsonPlace Parse(ReadOnlyMemory<byte> utf8, string name)
    {
        try
        {
            using JsonDocument document = JsonDocument.Parse(utf8);
            return new JsonPlace(document.RootElement.Clone(), name);
        }
        catch (JsonException error)
        {
            throw new InvalidDataException($"{name} is not JSON", error);
        }
    }

    public JsonPlace? Find(string key) =>
        As(JsonValueKind.Object).TryGetProperty(key, out JsonElement member) && member.ValueKind != JsonValueKind.Null
            ? new JsonPlace(member, $"{place}: {key}")
            : null;

    /// <summary>An object's members, in the file's order.</summary>
    public IEnumerable<(string Key, JsonPlace Value)> Members()
    {
        foreach (JsonProperty member in As(JsonValueKind.Object).EnumerateObject())
        {
            string key = Decode(() => member.Name);
            yield return (key, new JsonPlace(member.Value, $"{place}: {key}"));
        }
    }

    public Dictionary<string, T> Map<T>(Func<string, JsonPlace, T> read)
    {
        Dictionary<string, T> map = [];
        foreach ((string key, JsonPlace member) in Members())
        {
            if (!map.TryAdd(key, read(key, member)))
            {
                throw member.Wrong("is there twice");
            }
        }
        return map;
    }

    public T[] List<T>(Func<JsonPlace, T> read)
    {
        string outer = place;
        return [.. As(JsonValueKind.Array).EnumerateArray().Select((item, i) => read(new JsonPlace(item, $"{outer}[{i}]")))];
    }

    public T[] List<T>(int length, Func<JsonPlace, T> read) =>
        As(JsonValueKind.Array).GetArrayLength() == length ? List(read) : throw Wrong($"does not have {length} items");

    public float[] Numbers(int length) => List(length, item => item.Number());

    public float Number() => (float)Precise();

    public double Precise() =>
        As(JsonValueKind.Number).TryGetDouble(out double number) && float.IsFinite((float)number) ? number : throw Wrong("is too large");

    public int Integer(int least = 0, int most = int.MaxValue) =>
        As(JsonValueKind.Number).TryGetInt32(out int number) && number >= least && number <= most
            ? number
            : throw Wrong($"is not a whole number from {least} to {most}");

    public bool Flag() => value.ValueKind != JsonValueKind.False && As(JsonValueKind.True).GetBoolean();

    public string Text() => Decode(As(JsonValueKind.String).ToString);

    public InvalidDataException Wrong(string how) => new($"{place} {how}");

    private JsonElement As(JsonValueKind kind) => value.ValueKind == kind ? value : throw Wrong("has the wrong type");

    private string Decode(Func<string> read)
    {
        try
        {
            return read();
        }
        catch (InvalidOperationException)
        {
            throw Wrong("has text that is not Unicode");
        }
    }
}
