using System;
using System.Collections.Generic;
using System.Numerics;
using Umwelt.V1;

namespace Umwelt;

/// <summary>
/// What the character perceives now. It has no clock: each `nowMs` is the server's time, as
/// <see cref="Player.Now"/> gives it.
/// </summary>
public sealed class Scene
{
    // A jump of up to this many metres is spread over this time. A longer one is shown as it is.
    private const float MaxSmoothedMetres = 2;
    private const double SmoothingMs = 150;

    private readonly Dictionary<ulong, Thing> _things = [];
    private readonly Dictionary<ulong, (Vector3 Back, double SinceMs)> _jumps = [];
    private readonly Prediction _prediction = new();
    private ulong _character;

    public Surroundings Place { get; private set; } = new();

    /// <summary>By handle.</summary>
    public IReadOnlyDictionary<ulong, Thing> Things => _things;

    /// <summary>The thing that has <see cref="Thing.Self"/>.</summary>
    public Thing? Character => _things.GetValueOrDefault(_character);

    public Ground Ground { get; private set; } = new();

    /// <summary>What the character always knows of itself.</summary>
    public Data Known { get; private set; } = new();

    /// <summary>False until the last chunk of a view has come.</summary>
    public bool Complete { get; private set; }

    /// <summary>
    /// Where to draw a thing, or what holds it, in metres east, north and up from the centre of the
    /// Place. Null if that was not perceived.
    /// </summary>
    public Vector3? Position(ulong handle, double nowMs)
    {
        Thing? thing = _things.GetValueOrDefault(handle);
        for (int depth = 0; thing is { Holder: not 0 } && depth < _things.Count; depth++)
        {
            thing = _things.GetValueOrDefault(thing.Holder);
        }
        if (thing?.Motion is null)
        {
            return null;
        }
        Vector3 at = thing.Self
            ? _prediction.Position(thing, new Floor(Ground, Place.Extent.ToVector()), nowMs)
            : thing.Motion.Along(nowMs);
        (Vector3 back, double sinceMs) = _jumps.GetValueOrDefault(thing.Handle);
        return at + back * (float)Math.Clamp(1 - (nowMs - sinceMs) / SmoothingMs, 0, 1);
    }

    public void Apply(Percept percept, double nowMs)
    {
        switch (percept.WhatCase)
        {
            case Percept.WhatOneofCase.View:
                ApplyView(percept.View);
                break;
            case Percept.WhatOneofCase.Appeared:
                Store(percept.Appeared);
                break;
            case Percept.WhatOneofCase.Changed:
                Smoothly(percept.Changed.Handle, nowMs, () => Store(percept.Changed));
                break;
            case Percept.WhatOneofCase.Vanished:
                _things.Remove(percept.Vanished);
                _jumps.Remove(percept.Vanished);
                break;
            case Percept.WhatOneofCase.Moves:
                foreach (Moves.Types.Move move in percept.Moves.Things)
                {
                    Smoothly(move.Handle, nowMs, () => SetMotion(move.Handle, move.ToMotion(percept.TimeMs), move.Facing));
                }
                break;
            case Percept.WhatOneofCase.Steered:
                Smoothly(_character, nowMs, () =>
                {
                    _prediction.Echo(percept.Steered.Number, percept.TimeMs);
                    SetMotion(_character, percept.Steered.Motion, percept.Steered.Facing);
                });
                break;
            case Percept.WhatOneofCase.Ground:
                Ground.Apply(percept.Ground);
                break;
            case Percept.WhatOneofCase.Surroundings:
                Place = percept.Surroundings;
                break;
            case Percept.WhatOneofCase.Known:
                Known = percept.Known;
                break;
        }
    }

    /// <summary>Moves the character at once, by an input that the server has yet to echo.</summary>
    public void Predict(Steer steer, double nowMs) => _prediction.Add(steer, nowMs);

    /// <summary>A command has followed the latest steer, which therefore may no longer hold.</summary>
    public void Release() => _prediction.Release();

    private void ApplyView(View view)
    {
        if (view.First)
        {
            Place = view.Place ?? new Surroundings();
            _things.Clear();
            _jumps.Clear();
        }
        if (view.Arrived)
        {
            Ground = new Ground();
            _prediction.Arrive();
        }
        foreach (Thing thing in view.Things)
        {
            Store(thing);
        }
        Complete = view.Last;
    }

    private void Store(Thing thing)
    {
        // A copy, since later motions must not change a percept that the game has kept.
        _things[thing.Handle] = thing.Clone();
        if (thing.Self)
        {
            _character = thing.Handle;
        }
    }

    private void SetMotion(ulong handle, Motion? motion, float facing)
    {
        if (_things.GetValueOrDefault(handle) is { Holder: 0 } thing)
        {
            (thing.Motion, thing.Facing) = (motion ?? new Motion(), facing);
        }
    }

    private void Smoothly(ulong handle, double nowMs, Action change)
    {
        Vector3? before = Position(handle, nowMs);
        _jumps.Remove(handle);
        change();
        if (before - Position(handle, nowMs) is Vector3 back && back.Length() <= MaxSmoothedMetres)
        {
            _jumps[handle] = (back, nowMs);
        }
    }
}
