#nullable enable
namespace Bakeatlas;

using System.Collections.Generic;
using System.IO;
using System.Text.Json;
using System.Text.Json.Nodes;

/// <summary>A definition that the game has already read. The fields are those of the Lua, without onBake.</summary>
/// <param name="Id">Its type and name, such as "object.palm".</param>
/// <param name="Model">"res://...", or "mod://folder/..." for a file in one of <see cref="BakeOptions.Mods"/>.</param>
public sealed record BakeDefinition(string Id, string Model)
{
    /// <summary>The greatest scale at which the game places it.</summary>
    public double MaxScale { get; init; } = 1;

    /// <summary>Null for automatic, true, false, or an object of fields such as <c>new JsonObject { ["quality"] = "high" }</c>.</summary>
    public JsonNode? Billboard { get; init; }

    /// <summary>Null for none, true, or an object of fields.</summary>
    public JsonNode? Icon { get; init; }

    /// <summary>Writes the file that --definitions takes. Of two definitions with one id, the later counts.</summary>
    internal static void Write(string path, IEnumerable<BakeDefinition> definitions, JsonObject? settings)
    {
        JsonObject all = [];
        foreach (BakeDefinition definition in definitions)
        {
            all[definition.Id] = new JsonObject
            {
                ["model"] = definition.Model,
                // JSON has no words for what is not finite. As text, the baker refuses it for this definition alone.
                ["spawn"] = new JsonObject { ["scaleRange"] = double.IsFinite(definition.MaxScale) ? definition.MaxScale : "not finite" },
                ["billboard"] = definition.Billboard?.DeepClone(),
                ["icon"] = definition.Icon?.DeepClone(),
            };
        }
        using FileStream file = File.Create(path);
        using Utf8JsonWriter writer = new(file);
        new JsonObject { ["settings"] = settings?.DeepClone(), ["definitions"] = all }.WriteTo(writer);
    }
}
