using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using Umwelt.V1;

namespace Umwelt;

/// <summary>What a player has yet to send, or to have answered. The game's thread and the stream share it.</summary>
internal sealed class Outbox
{
    private const int MaxCommandBytes = 4096;
    // Half of the unacknowledged results that a server keeps, so that it never has to drop one.
    private const int MaxInFlight = 64;
    private const int MaxUnanswered = 4096;

    private readonly object _lock = new();
    // The first `_inFlight` of them are on this stream, with ids from `_answeredThrough + 1`.
    private readonly List<Command> _commands = [];
    // For those, and before them for any whose result waits for a poll.
    private readonly Queue<TaskCompletionSource<Result>> _promises = new();
    private int _inFlight;
    private ulong _answeredThrough;
    private Steer _steer = new();
    // Until a command follows it.
    private bool _steerHolds;
    private bool _steerUnsent;
    private bool _leaving;
    private TaskCompletionSource<bool> _news = NewSignal();

    public ulong AnsweredThrough
    {
        get { lock (_lock) { return _answeredThrough; } }
    }

    /// <summary>The player is leaving, and every command has its result.</summary>
    public bool Done
    {
        get { lock (_lock) { return _leaving && _commands.Count == 0; } }
    }

    /// <summary>Completes at the next change.</summary>
    public Task News
    {
        get { lock (_lock) { return _news.Task; } }
    }

    public Task<Result> Add(Command command)
    {
        // The command must fit with the longest id that it may be given.
        command.Id = ulong.MaxValue;
        if (command.CalculateSize() is > MaxCommandBytes and int size)
        {
            throw new UmweltException(ErrorCode.InvalidArgument, $"that command is too long: it takes {size} bytes, and the limit is {MaxCommandBytes}");
        }
        if (command.Order?.Data?.Depth > Data.MaxDepth)
        {
            throw new UmweltException(ErrorCode.InvalidArgument, $"data may be nested {Data.MaxDepth} deep");
        }
        lock (_lock)
        {
            RequirePlaying();
            if (_promises.Count >= MaxUnanswered)
            {
                throw new UmweltException(ErrorCode.ResourceExhausted, $"{MaxUnanswered} commands are waiting for their results");
            }
            var promise = new TaskCompletionSource<Result>();
            _commands.Add(command);
            _promises.Enqueue(promise);
            _steerHolds = false;
            Wake();
            return promise.Task;
        }
    }

    /// <summary>Numbers it, and returns false if it only repeats the one that holds.</summary>
    public bool Steer(Steer steer)
    {
        if (!float.IsFinite(steer.Heading) || !float.IsFinite(steer.Pace) || !float.IsFinite(steer.Facing))
        {
            throw new UmweltException(ErrorCode.InvalidArgument, "a steer's heading, pace and facing must be finite");
        }
        lock (_lock)
        {
            RequirePlaying();
            steer.Number = _steer.Number;
            if (_steerHolds && steer.Equals(_steer) && steer.HasFacing == _steer.HasFacing)
            {
                return false;
            }
            steer.Number++;
            (_steer, _steerHolds, _steerUnsent) = (steer, true, true);
            Wake();
            return true;
        }
    }

    public void Leave()
    {
        lock (_lock)
        {
            _leaving = true;
            Wake();
        }
    }

    public void Wake()
    {
        lock (_lock)
        {
            _news.SetResult(true);
            _news = NewSignal();
        }
    }

    /// <summary>Commands and steers go in the order given, unless the commands must wait for results.</summary>
    public PlayRequest? Take()
    {
        lock (_lock)
        {
            bool maySend = _inFlight < _commands.Count && _inFlight < MaxInFlight;
            if (_steerUnsent && !(maySend && _steerHolds))
            {
                _steerUnsent = false;
                return new PlayRequest { Steer = _steer, Acknowledge = _answeredThrough };
            }
            if (!maySend)
            {
                return null;
            }
            Command command = _commands[_inFlight++];
            command.Id = _answeredThrough + (ulong)_inFlight;
            return new PlayRequest { Command = command, Acknowledge = _answeredThrough };
        }
    }

    /// <summary>Returns the results of exactly those commands that the frame settles, for <see cref="Deliver"/>.</summary>
    public List<Result> Answer(PlayResponse frame)
    {
        ulong doneBelow = frame.Welcome?.NextCommandId ?? (frame.Results.LastOrDefault()?.CommandId ?? 0) + 1;
        var results = new List<Result>();
        lock (_lock)
        {
            while (_inFlight > 0 && _answeredThrough + 1 < doneBelow)
            {
                ulong id = ++_answeredThrough;
                _inFlight--;
                // If it is missing, another client of this character has had it.
                results.Add(frame.Results.FirstOrDefault(result => result.CommandId == id)
                    ?? new Result { CommandId = id, Outcome = Outcome.AlreadyAnswered });
            }
            _commands.RemoveRange(0, results.Count);
            if (frame.Welcome is not null)
            {
                (_inFlight, _answeredThrough) = (0, doneBelow - 1);
                // A new stream begins standing.
                _steerUnsent |= _steerHolds;
            }
            Wake();
        }
        return results;
    }

    /// <summary>Completes the oldest command's task, whose continuations may run at once.</summary>
    public void Deliver(Result result) => NextPromise()?.SetResult(result);

    public void Fail(UmweltException error)
    {
        Leave();
        while (NextPromise() is { } promise)
        {
            promise.SetException(error);
            // A game need not await every result, so the runtime is not to report this one.
            _ = promise.Task.Exception;
        }
    }

    private static TaskCompletionSource<bool> NewSignal() => new(TaskCreationOptions.RunContinuationsAsynchronously);

    private TaskCompletionSource<Result>? NextPromise()
    {
        lock (_lock)
        {
            return _promises.TryDequeue(out var promise) ? promise : null;
        }
    }

    private void RequirePlaying()
    {
        if (_leaving)
        {
            throw new UmweltException(ErrorCode.FailedPrecondition, "the player has left the game");
        }
    }
}
