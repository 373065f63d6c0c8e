using System;
using System.Collections.Concurrent;
using System.Numerics;
using System.Threading;
using System.Threading.Tasks;
using Umwelt.V1;

namespace Umwelt;

/// <summary>
/// A character, played through any number of broken streams. Use it from one thread, and call
/// <see cref="Poll"/> there in each frame of the game. Only within that call does the scene change,
/// is an event raised, or does a command's task complete. No method blocks.
/// </summary>
public sealed class Player : IDisposable
{
    // Beyond this the stream is not read. The server then closes it, and it is resumed.
    private const int MaxUnpolled = 16384;

    private readonly Outbox _outbox = new();
    private readonly ServerClock _clock = new();
    private readonly ConcurrentQueue<Action> _inbox = new();
    private readonly SemaphoreSlim _room = new(MaxUnpolled);
    private readonly CancellationTokenSource _disposal = new();

    internal Player(Uri address, PlayerOptions options)
    {
        var session = new Session(address, options, _outbox, ReceiveAsync, cause => PostAsync(() => Interrupted?.Invoke(cause)));
        _ = Task.Run(() => RunAsync(session));
    }

    /// <summary>A stream has begun: the first, or one that resumes.</summary>
    public event Action<Welcome>? Welcomed;

    /// <summary>The scene is as this percept has left it.</summary>
    public event Action<Percept>? Perceived;

    /// <summary>Raised once for each command, in order.</summary>
    public event Action<Result>? Answered;

    public event Action<Notice>? Notified;

    /// <summary>The stream is broken, and will be resumed.</summary>
    public event Action<UmweltException>? Interrupted;

    /// <summary>Comes last, unless the player is disposed first. The cause is null after <see cref="Leave"/>.</summary>
    public event Action<UmweltException?>? Ended;

    public Scene Scene { get; } = new();

    /// <summary>The character's, once it has been welcomed.</summary>
    public string Name { get; private set; } = "";

    public bool HasEnded { get; private set; }

    /// <summary>The server's clock, in milliseconds since 1970.</summary>
    public double Now => _clock.Now;

    /// <summary>Where to draw a thing now.</summary>
    public Vector3? Position(ulong handle) => Scene.Position(handle, Now);

    /// <summary>Handles what has come since the last call. If a handler throws, the next call goes on.</summary>
    public void Poll()
    {
        for (int left = _inbox.Count; left > 0 && !HasEnded && _inbox.TryDequeue(out Action handle); left--)
        {
            _room.Release();
            handle();
        }
    }

    /// <summary>
    /// Queues a command at once, to be carried out once. A refusal is a result too: the task fails
    /// only if the player ends first.
    /// </summary>
    /// <exception cref="UmweltException">It is too large, too many are unanswered, or the player has left.</exception>
    public Task<Result> SendAsync(string line) => Send(new Command { Text = line });

    /// <inheritdoc cref="SendAsync(string)"/>
    public Task<Result> SendAsync(Order order) => Send(new Command { Order = order.Clone() });

    /// <summary>
    /// Sets how the character moves, as <see cref="V1.Steer"/> describes. A repeat sends nothing, so
    /// it may be called in every frame.
    /// </summary>
    public void Steer(float heading, float pace, float? facing = null)
    {
        var steer = new Steer { Heading = heading, Pace = pace };
        if (facing is float degrees)
        {
            steer.Facing = degrees;
        }
        if (_outbox.Steer(steer))
        {
            Scene.Predict(steer, Now);
        }
    }

    /// <summary>Ends the stream once every command has its result. Keep polling until <see cref="Ended"/>.</summary>
    public void Leave() => _outbox.Leave();

    /// <summary>Drops the stream at once.</summary>
    public void Dispose()
    {
        _disposal.Cancel();
        End(null);
    }

    private Task<Result> Send(Command command)
    {
        Task<Result> result = _outbox.Add(command);
        Scene.Release();
        return result;
    }

    private async Task RunAsync(Session session)
    {
        UmweltException? cause;
        try
        {
            cause = await session.PlayAsync(_disposal.Token).ConfigureAwait(false);
        }
        catch (Exception error)
        {
            // From Renew, or from Dispose. Nobody awaits this task, so only Ended can tell of it.
            cause = new UmweltException(ErrorCode.Unknown, error.Message, error);
        }
        _inbox.Enqueue(() =>
        {
            End(cause);
            Ended?.Invoke(cause);
        });
    }

    private void End(UmweltException? cause)
    {
        HasEnded = true;
        _outbox.Fail(cause ?? new UmweltException(ErrorCode.Cancelled, "the player ended before this command was answered"));
    }

    private async Task ReceiveAsync(PlayResponse frame)
    {
        var results = _outbox.Answer(frame);
        _clock.Observe(frame);
        if (frame.Welcome is Welcome welcome)
        {
            await PostAsync(() =>
            {
                Name = welcome.Name;
                Welcomed?.Invoke(welcome);
            }).ConfigureAwait(false);
        }
        foreach (Percept percept in frame.Percepts)
        {
            await PostAsync(() =>
            {
                Scene.Apply(percept, Now);
                Perceived?.Invoke(percept);
            }).ConfigureAwait(false);
        }
        foreach (Result result in results)
        {
            await PostAsync(() =>
            {
                _outbox.Deliver(result);
                Answered?.Invoke(result);
            }).ConfigureAwait(false);
        }
        if (frame.Notice is Notice notice)
        {
            await PostAsync(() => Notified?.Invoke(notice)).ConfigureAwait(false);
        }
    }

    private async Task PostAsync(Action handle)
    {
        await _room.WaitAsync(_disposal.Token).ConfigureAwait(false);
        _inbox.Enqueue(handle);
    }
}
