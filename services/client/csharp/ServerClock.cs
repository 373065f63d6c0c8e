using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using Umwelt.V1;

namespace Umwelt;

/// <summary>The server's clock, by the frame that came quickest among the latest. Any thread may read it.</summary>
internal sealed class ServerClock
{
    private const int Samples = 32;

    private readonly Stopwatch _local = Stopwatch.StartNew();
    private readonly Queue<double> _offsets = new();
    private double _offset;

    public double Now => _local.Elapsed.TotalMilliseconds + Volatile.Read(ref _offset);

    public void Observe(PlayResponse frame)
    {
        if (frame.Welcome is not null)
        {
            _offsets.Clear();
        }
        if (_offsets.Count == Samples)
        {
            _offsets.Dequeue();
        }
        _offsets.Enqueue(frame.TimeMs - _local.Elapsed.TotalMilliseconds);
        Volatile.Write(ref _offset, _offsets.Max());
    }
}
