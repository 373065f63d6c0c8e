using System.Globalization;
using System.Text.Json;
using System.Text.Json.Nodes;
using Umwelt.V1;

/// <summary>Data as the drivers' plain JSON, by way of the SDK's own helpers.</summary>
internal static class Plain
{
    public static JsonNode? From(Data? data) => data?.ValueCase switch
    {
        Data.ValueOneofCase.Flag => data.Flag,
        Data.ValueOneofCase.Integer => data.Integer,
        Data.ValueOneofCase.Number => data.AsDouble,
        Data.ValueOneofCase.Text => data.Text,
        Data.ValueOneofCase.Handle => new JsonObject { ["$handle"] = $"{data.Handle}" },
        Data.ValueOneofCase.List => new JsonArray([.. data.Items.Select(From)]),
        Data.ValueOneofCase.Record => new JsonObject(data.Record.Fields.Select(field =>
            field.KeyCase == Data.Types.Record.Types.Field.KeyOneofCase.Index
                ? KeyValuePair.Create($"#{field.Index}", From(data[field.Index]))
                : KeyValuePair.Create(field.Name, From(data[field.Name])))),
        _ => null,
    };

    public static Data ToData(JsonNode? json) => json switch
    {
        null => new Data(),
        JsonArray items => Data.ListOf([.. items.Select(ToData)]),
        JsonObject when json["$handle"] is JsonNode handle => new Thing { Handle = ulong.Parse((string)handle!, CultureInfo.InvariantCulture) },
        JsonObject fields => RecordOf(fields),
        _ when json.GetValueKind() == JsonValueKind.String => (string)json!,
        _ when json.GetValueKind() != JsonValueKind.Number => (bool)json,
        _ when json.AsValue().TryGetValue(out long whole) => whole,
        _ => (double)json,
    };

    private static Data RecordOf(JsonObject fields)
    {
        var record = new Data();
        foreach ((string key, JsonNode? value) in fields)
        {
            if (key.StartsWith('#'))
            {
                record[long.Parse(key[1..], CultureInfo.InvariantCulture)] = ToData(value);
            }
            else
            {
                record[key] = ToData(value);
            }
        }
        return record;
    }
}
