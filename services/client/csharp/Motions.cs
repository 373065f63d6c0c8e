using System;
using System.Numerics;
using Umwelt.V1;

namespace Umwelt;

/// <summary>Where a motion leads.</summary>
internal static class Motions
{
    // The length of the motion that stands for a velocity, as in Thing.Motion.
    private const int MoveSeconds = 8;

    public static Vector3 ToVector(this Point? point) => point is null ? Vector3.Zero : new Vector3(point.X, point.Y, point.Z);

    public static bool IsMoving(this Motion motion) => motion.EndMs > motion.StartMs;

    /// <summary>Goes on along the line after the motion's end.</summary>
    public static Vector3 Along(this Motion motion, double timeMs)
    {
        if (!motion.IsMoving())
        {
            return motion.To.ToVector();
        }
        double share = Math.Max(0, timeMs - motion.StartMs) / (motion.EndMs - motion.StartMs);
        return Vector3.Lerp(motion.From.ToVector(), motion.To.ToVector(), (float)share);
    }

    public static Motion ToMotion(this Moves.Types.Move move, long timeMs)
    {
        Vector3 start = new Vector3(move.X, move.Y, move.Z) / 100;
        Vector3 velocity = new Vector3(move.East, move.North, 0) / 100;
        return velocity == Vector3.Zero
            ? new Motion { To = ToPoint(start) }
            : new Motion { From = ToPoint(start), To = ToPoint(start + velocity * MoveSeconds), StartMs = timeMs, EndMs = timeMs + MoveSeconds * 1000 };
    }

    private static Point ToPoint(Vector3 at) => new() { X = at.X, Y = at.Y, Z = at.Z };
}
