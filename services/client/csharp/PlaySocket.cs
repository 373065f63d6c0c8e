using System;
using System.Buffers;
using System.Diagnostics;
using System.IO;
using System.Net.WebSockets;
using System.Threading;
using System.Threading.Tasks;
using Google.Protobuf;
using Umwelt.V1;

namespace Umwelt;

/// <summary>How a stream went. It has played for no time, not even zero, unless it was welcomed.</summary>
internal sealed class StreamEnd(UmweltException cause, bool helloWritten = false, TimeSpan? played = null, bool answered = false)
{
    public UmweltException Cause => cause;
    public bool HelloWritten => helloWritten;
    public TimeSpan? Played => played;
    public bool Answered => answered;
}

/// <summary>One stream of Game.Play, on a WebSocket.</summary>
internal sealed class PlaySocket(Outbox outbox, CancellationToken cancel) : IDisposable
{
    private const int SilentHeartbeats = 3;
    private const int MaxFrameBytes = 64 << 20;
    private const int ReadBytes = 16 << 10;
    // The server closes with this plus the code of the error.
    private const int FirstCloseCode = 4000;

    private readonly ClientWebSocket _socket = new();
    private readonly CancellationTokenSource _stop = CancellationTokenSource.CreateLinkedTokenSource(cancel);
    private readonly ArrayBufferWriter<byte> _buffer = new();
    private readonly Stopwatch _played = new();
    // Until the welcome gives the real interval.
    private TimeSpan _heartbeat = TimeSpan.FromSeconds(4);
    private Task _writer = Task.CompletedTask;
    private bool _helloWritten;
    private bool _answered;

    public async Task<StreamEnd> RunAsync(Uri address, Hello hello, Func<PlayResponse, Task> receive)
    {
        UmweltException cause;
        try
        {
            _socket.Options.AddSubProtocol("umwelt.v1.proto");
            _stop.CancelAfter(SilentHeartbeats * _heartbeat);
            await _socket.ConnectAsync(address, _stop.Token).ConfigureAwait(false);
            await WriteAsync(new PlayRequest { Hello = hello, Acknowledge = outbox.AnsweredThrough }).ConfigureAwait(false);
            _helloWritten = true;
            cause = await ReadAllAsync(receive).ConfigureAwait(false);
        }
        catch (Exception error) when (IsOfConnection(error))
        {
            string why = _stop.IsCancellationRequested ? "the server has gone silent" : error.GetBaseException().Message;
            cause = new UmweltException(ErrorCode.Unavailable, why, error);
        }
        // The next stream must have the outbox to itself.
        _stop.Cancel();
        await _writer.ConfigureAwait(false);
        cancel.ThrowIfCancellationRequested();
        return new StreamEnd(cause, _helloWritten, _played.IsRunning ? _played.Elapsed : null, _answered);
    }

    public void Dispose()
    {
        _socket.Dispose();
        _stop.Dispose();
    }

    private static bool IsOfConnection(Exception error) =>
        error is WebSocketException or IOException or OperationCanceledException or ObjectDisposedException;

    private static ErrorCode CodeOf(CloseReason reason) => reason switch
    {
        CloseReason.Replaced => ErrorCode.Aborted,
        CloseReason.Kicked => ErrorCode.PermissionDenied,
        CloseReason.Unauthenticated => ErrorCode.Unauthenticated,
        CloseReason.BadRequest or CloseReason.TooLarge => ErrorCode.InvalidArgument,
        _ => ErrorCode.Unavailable,
    };

    private async Task<UmweltException> ReadAllAsync(Func<PlayResponse, Task> receive)
    {
        while (await ReadAsync().ConfigureAwait(false) is PlayResponse frame)
        {
            _answered |= frame.Results.Count > 0;
            await receive(frame).ConfigureAwait(false);
            if (frame.Welcome is Welcome welcome && !_played.IsRunning)
            {
                _played.Start();
                _heartbeat = welcome.HeartbeatMs > 0 ? TimeSpan.FromMilliseconds(welcome.HeartbeatMs) : _heartbeat;
                _writer = WriteAllAsync();
            }
            if (frame.Closed is Closed closed)
            {
                return new UmweltException(CodeOf(closed.Reason), closed.Message);
            }
        }
        var code = (ErrorCode)((int)(_socket.CloseStatus ?? 0) - FirstCloseCode);
        return new UmweltException(
            Enum.IsDefined(typeof(ErrorCode), code) ? code : ErrorCode.Unavailable,
            _socket.CloseStatusDescription is { Length: > 0 } why ? why : "the server ended the stream");
    }

    // Null once the server has closed the socket.
    private async Task<PlayResponse?> ReadAsync()
    {
        _buffer.Clear();
        ValueWebSocketReceiveResult part;
        do
        {
            _stop.CancelAfter(SilentHeartbeats * _heartbeat);
            part = await _socket.ReceiveAsync(_buffer.GetMemory(ReadBytes), _stop.Token).ConfigureAwait(false);
            _buffer.Advance(part.Count);
            if (_buffer.WrittenCount > MaxFrameBytes)
            {
                throw new IOException($"a frame has over {MaxFrameBytes} bytes");
            }
        }
        while (!part.EndOfMessage);
        // A game that is slow to poll is no silent server.
        _stop.CancelAfter(Timeout.Infinite);
        return part.MessageType == WebSocketMessageType.Close ? null : PlayResponse.Parser.ParseFrom(_buffer.WrittenSpan);
    }

    private async Task WriteAllAsync()
    {
        try
        {
            await WriteUntilDoneAsync().ConfigureAwait(false);
            // This stands for closing the sending side, which a WebSocket cannot do.
            await _socket.SendAsync(ReadOnlyMemory<byte>.Empty, WebSocketMessageType.Text, true, _stop.Token).ConfigureAwait(false);
        }
        catch (Exception error) when (IsOfConnection(error))
        {
            // The stream has ended, and reading tells why.
        }
    }

    private async Task WriteUntilDoneAsync()
    {
        using CancellationTokenRegistration wake = _stop.Token.Register(outbox.Wake);
        var idle = Stopwatch.StartNew();
        ulong acknowledged = 0;
        while (true)
        {
            Task news = outbox.News;
            _stop.Token.ThrowIfCancellationRequested();
            bool done = outbox.Done;
            PlayRequest? request = outbox.Take();
            if (request is null && (done || idle.Elapsed >= _heartbeat) && outbox.AnsweredThrough > acknowledged)
            {
                request = new PlayRequest { Acknowledge = outbox.AnsweredThrough };
            }
            if (request is not null)
            {
                await WriteAsync(request).ConfigureAwait(false);
                acknowledged = request.Acknowledge;
                idle.Restart();
            }
            else if (done)
            {
                return;
            }
            else
            {
                await news.ConfigureAwait(false);
            }
        }
    }

    private ValueTask WriteAsync(PlayRequest request) =>
        _socket.SendAsync(request.ToByteArray().AsMemory(), WebSocketMessageType.Binary, true, _stop.Token);
}
