using System;
using System.Collections.Generic;
using System.Numerics;
using Umwelt.V1;
using Terrain = Umwelt.V1.GroundPatch.Types.Terrain;

namespace Umwelt;

/// <summary>The cells of a Place that the character has made out. Row 0 is in the north, and column 0 in the west.</summary>
public sealed class Ground
{
    private readonly Dictionary<uint, Terrain> _terrains = [];
    private readonly Dictionary<long, Terrain?[]> _rows = [];

    /// <summary>The side of a cell in metres, or zero if no ground is known.</summary>
    public float Cell { get; private set; }

    /// <summary>The north-west corner of the grid.</summary>
    public Vector3 Corner { get; private set; }

    /// <summary>Null for a cell that is not known.</summary>
    public Terrain? TerrainOf(long row, long column) =>
        _rows.TryGetValue(row, out Terrain?[] cells) && column >= 0 && column < cells.Length ? cells[column] : null;

    public Terrain? TerrainAt(float x, float y) =>
        Cell == 0 ? null : TerrainOf((long)Math.Floor((Corner.Y - y) / Cell), (long)Math.Floor((x - Corner.X) / Cell));

    internal void Apply(GroundPatch patch)
    {
        if (patch.Cell != 0)
        {
            (Cell, Corner) = (patch.Cell, patch.Corner.ToVector());
        }
        foreach (Terrain terrain in patch.Terrains)
        {
            _terrains[terrain.Number] = terrain;
        }
        foreach (GroundPatch.Types.Run run in patch.Runs)
        {
            Terrain?[] cells = _rows.GetValueOrDefault(run.Row, []);
            Array.Resize(ref cells, Math.Max(cells.Length, (int)(run.Column + run.Count)));
            Array.Fill(cells, _terrains.GetValueOrDefault(run.Terrain), (int)run.Column, (int)run.Count);
            _rows[run.Row] = cells;
        }
    }
}
