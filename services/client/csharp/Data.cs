using System;
using System.Collections.Generic;
using System.Linq;
using Field = Umwelt.V1.Data.Types.Record.Types.Field;

namespace Umwelt.V1;

// Lets a script's data be written as `new Data { ["skill"] = "swords", ["teacher"] = thing }`, and
// read as `data["skills"].Items[0].Text`.
public sealed partial class Data
{
    internal const int MaxDepth = 12;

    public bool IsNil => ValueCase == ValueOneofCase.None;

    /// <summary>Either kind of number, since a script's arithmetic may give either.</summary>
    public double AsDouble => ValueCase == ValueOneofCase.Integer ? Integer : Number;

    /// <summary>Those of a list. Anything else has none.</summary>
    public IReadOnlyList<Data> Items => List?.Items ?? (IReadOnlyList<Data>)Array.Empty<Data>();

    internal int Depth =>
        1 + Items.Concat(Record?.Fields.Select(field => field.Value) ?? []).Select(inner => inner?.Depth ?? 0).DefaultIfEmpty().Max();

    /// <summary>A record's field, or nil. To set one makes this a record, and to set it to nil removes it.</summary>
    public Data this[string name]
    {
        get => Find(new Field { Name = name })?.Value ?? new Data();
        set => Set(new Field { Name = name, Value = value });
    }

    /// <summary>The same, for a field whose key is a number. A list has <see cref="Items"/> instead.</summary>
    public Data this[long index]
    {
        get => Find(new Field { Index = index })?.Value ?? new Data();
        set => Set(new Field { Index = index, Value = value });
    }

    public static implicit operator Data(bool flag) => new() { Flag = flag };

    public static implicit operator Data(long whole) => new() { Integer = whole };

    public static implicit operator Data(double number) => new() { Number = number };

    public static implicit operator Data(string text) => new() { Text = text };

    public static implicit operator Data(Thing thing) => new() { Handle = thing.Handle };

    public static Data ListOf(params Data[] items) => new() { List = new Types.List { Items = { items } } };

    private Field? Find(Field key) =>
        Record?.Fields.FirstOrDefault(field => field.KeyCase == key.KeyCase && field.Name == key.Name && field.Index == key.Index);

    private void Set(Field field)
    {
        Record ??= new Types.Record();
        if (Find(field) is Field old)
        {
            Record.Fields.Remove(old);
        }
        if (field.Value is { IsNil: false })
        {
            Record.Fields.Add(field);
        }
    }
}
