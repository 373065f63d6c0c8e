using System;
using System.Diagnostics;
using System.Threading;
using System.Threading.Tasks;
using Umwelt.V1;

namespace Umwelt;

/// <summary>Opens one stream after another, until there is a reason not to.</summary>
internal sealed class Session(
    Uri address, PlayerOptions options, Outbox outbox, Func<PlayResponse, Task> receive, Func<UmweltException, Task> interrupted)
{
    private static readonly TimeSpan FirstDelay = TimeSpan.FromMilliseconds(100);
    private static readonly TimeSpan LongestDelay = TimeSpan.FromSeconds(3);
    // A stream that breaks sooner, having answered nothing, does not count as a recovery.
    private static readonly TimeSpan StableAge = TimeSpan.FromSeconds(5);
    // No node keeps a hello waiting for as long as this while another stream plays.
    private static readonly TimeSpan StrayHelloLifetime = TimeSpan.FromSeconds(30);

    private readonly Hello _hello = new() { Token = options.Token, Character = options.Character, Text = options.Text, CompactMotion = true };
    private readonly Func<CancellationToken, Task<string>>? _renew = options.Renew;
    private readonly TimeSpan? _patience = options.Patience;
    // Hellos that got no welcome. Each may yet arrive, and replace this player's own stream.
    private int _strays;

    /// <summary>Returns the cause of the end, or null if the player has left.</summary>
    public async Task<UmweltException?> PlayAsync(CancellationToken cancel)
    {
        var broken = new Stopwatch();
        TimeSpan delay = FirstDelay;
        while (true)
        {
            StreamEnd end = await AttemptAsync(cancel).ConfigureAwait(false);
            if (!ReplacedItself(end) && IsFinal(end.Cause.Code))
            {
                return end.Cause;
            }
            if (outbox.Done)
            {
                return null;
            }
            if (!broken.IsRunning || end.Played is not null)
            {
                await interrupted(end.Cause).ConfigureAwait(false);
            }
            if (!broken.IsRunning || end.Answered || end.Played >= StableAge)
            {
                broken.Restart();
                delay = FirstDelay;
            }
            if (broken.Elapsed >= _patience)
            {
                return new UmweltException(ErrorCode.Unavailable, $"gave up reconnecting to {address.Authority}: {end.Cause.Message}", end.Cause);
            }
            // A node's players are not all to reconnect at once.
            await Task.Delay(delay * Jitter.Between(0.5, 1), cancel).ConfigureAwait(false);
            delay = 2 * delay < LongestDelay ? 2 * delay : LongestDelay;
        }
    }

    private static bool IsFinal(ErrorCode code) =>
        code is ErrorCode.Aborted or ErrorCode.AlreadyExists or ErrorCode.InvalidArgument or ErrorCode.NotFound
            or ErrorCode.PermissionDenied or ErrorCode.Unauthenticated or ErrorCode.Unimplemented;

    // Plays with the token, and if that is refused, with a new one.
    private async Task<StreamEnd> AttemptAsync(CancellationToken cancel)
    {
        if (_hello.Token.Length > 0 || _renew is null)
        {
            StreamEnd end = await PlayStreamAsync(cancel).ConfigureAwait(false);
            if (end.Cause.Code != ErrorCode.Unauthenticated || _renew is null)
            {
                return end;
            }
        }
        _hello.Token = "";
        try
        {
            _hello.Token = await _renew(cancel).ConfigureAwait(false);
        }
        catch (UmweltException refusal)
        {
            return new StreamEnd(refusal);
        }
        return await PlayStreamAsync(cancel).ConfigureAwait(false);
    }

    private async Task<StreamEnd> PlayStreamAsync(CancellationToken cancel)
    {
        using var stream = new PlaySocket(outbox, cancel);
        return await stream.RunAsync(address, _hello, frame =>
        {
            _hello.Character = frame.Welcome?.Name ?? _hello.Character;
            return receive(frame);
        }).ConfigureAwait(false);
    }

    private bool ReplacedItself(StreamEnd end)
    {
        if (end.Played > StrayHelloLifetime)
        {
            _strays = 0;
        }
        if (end.Cause.Code == ErrorCode.Aborted)
        {
            return --_strays >= 0;
        }
        _strays += end.HelloWritten && end.Played is null ? 1 : 0;
        return false;
    }
}
