#nullable enable
namespace Bakeatlas;

using System.Linq;

/// <summary>A note, warning or failure of a bake. It can quote a mod: show it as plain text.</summary>
/// <param name="Level">"info", "warning" or "error".</param>
/// <param name="File">The file that it is about, or empty.</param>
/// <param name="Line">The line in that file, or 0.</param>
/// <param name="Id">The definition that it is about, or empty.</param>
/// <param name="Text">What happened.</param>
public sealed record Message(string Level, string File, int Line, string Id, string Text)
{
    /// <summary>The message as "file:line: definition: text".</summary>
    public override string ToString()
    {
        string[] parts = [Line > 0 ? $"{File}:{Line}" : File, Id, Text];
        return string.Join(": ", parts.Where(part => part.Length > 0));
    }

    internal static Message Read(JsonPlace json) => new(
        json["level"].Text(),
        json.Find("file")?.Text() ?? "",
        json.Find("line")?.Integer() ?? 0,
        json.Find("id")?.Text() ?? "",
        json["text"].Text());
}
