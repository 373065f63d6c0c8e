using System;
using System.Collections.Generic;
using System.Numerics;
using Umwelt.V1;

namespace Umwelt;

/// <summary>Keeps the character ahead of the server's clock by as long as an input takes to arrive.</summary>
internal sealed class Prediction
{
    private const int MaxInputs = 256;
    private const double MaxLeadMs = 500;
    // With no word from the server, the character is predicted to go on for no longer than this.
    private const double MaxPredictionMs = 1000;

    private readonly List<(Steer Steer, double TimeMs)> _unechoed = [];
    // The input that the server goes by, unless a command has followed it.
    private Steer? _echoed;
    private bool _holds;
    private double _leadMs;

    public void Add(Steer steer, double nowMs)
    {
        if (_unechoed.Count == MaxInputs)
        {
            _unechoed.RemoveAt(0);
        }
        _unechoed.Add((steer, nowMs));
        _holds = true;
    }

    public void Release() => (_echoed, _holds) = (null, false);

    public void Echo(uint number, long timeMs)
    {
        for (; _unechoed.Count > 0 && _unechoed[0].Steer.Number <= number; _unechoed.RemoveAt(0))
        {
            _echoed = _holds ? _unechoed[0].Steer : null;
            _leadMs = Math.Clamp(timeMs - _unechoed[0].TimeMs, 0, MaxLeadMs);
        }
    }

    /// <summary>Inputs that were given elsewhere say nothing of where the character is here.</summary>
    public void Arrive()
    {
        if (_unechoed.Count > 0 && _holds)
        {
            _echoed = _unechoed[^1].Steer;
        }
        _unechoed.Clear();
    }

    public Vector3 Position(Thing character, Floor floor, double nowMs)
    {
        if (_unechoed.Count == 0)
        {
            return Confirmed(character, floor, nowMs);
        }
        Vector3 at = Confirmed(character, floor, Math.Min(_unechoed[0].TimeMs, nowMs));
        double lastMs = Math.Min(nowMs, _unechoed[0].TimeMs + MaxPredictionMs);
        for (int i = 0; i < _unechoed.Count; i++)
        {
            double endMs = i + 1 < _unechoed.Count ? Math.Min(_unechoed[i + 1].TimeMs, lastMs) : lastMs;
            at = floor.Walk(at, _unechoed[i].Steer, character.Speed, endMs - _unechoed[i].TimeMs);
        }
        return at;
    }

    private Vector3 Confirmed(Thing character, Floor floor, double nowMs)
    {
        Motion motion = character.Motion;
        double timeMs = nowMs + _leadMs;
        Vector3 at = motion.Along(Math.Min(timeMs, motion.EndMs));
        // The server gives a steered motion a stretch at a time, and the next is still on its way.
        return _echoed is not null && motion.IsMoving()
            ? floor.Walk(at, _echoed, character.Speed, Math.Min(timeMs - motion.EndMs, MaxPredictionMs))
            : at;
    }
}

/// <summary>What is known of where the character can walk.</summary>
internal readonly struct Floor(Ground ground, Vector3 extent)
{
    private const double StepMs = 50;
    private const float RunningPace = 2;

    /// <summary>Slides along what blocks the way, as the server does.</summary>
    public Vector3 Walk(Vector3 at, Steer steer, float speed, double durationMs)
    {
        float heading = steer.Heading * MathF.PI / 180;
        Vector3 velocity = new Vector3(MathF.Sin(heading), MathF.Cos(heading), 0) * speed * Math.Clamp(steer.Pace, 0, RunningPace);
        for (; durationMs > 0; durationMs -= StepMs)
        {
            Vector3 step = velocity * SpeedAt(at) * (float)(Math.Min(durationMs, StepMs) / 1000);
            at = IfFree(at + step) ?? IfFree(at + step * Vector3.UnitX) ?? IfFree(at + step * Vector3.UnitY) ?? at;
        }
        return at;
    }

    private Vector3? IfFree(Vector3 at) => SpeedAt(at) > 0 ? at : null;

    private float SpeedAt(Vector3 at) =>
        extent.X != 0 && (Math.Abs(at.X) > extent.X / 2 || Math.Abs(at.Y) > extent.Y / 2) ? 0 : ground.TerrainAt(at.X, at.Y)?.Speed ?? 1;
}
