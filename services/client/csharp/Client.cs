using System;
using System.Diagnostics;
using System.Net;
using System.Net.Http;
using System.Text;
using System.Threading;
using System.Threading.Tasks;
using Google.Protobuf;
using Google.Protobuf.WellKnownTypes;
using Umwelt.V1;

namespace Umwelt;

/// <summary>
/// A world's web port. Each call throws <see cref="UmweltException"/> if it fails, and game.proto
/// describes them all. It is safe to use from any thread.
/// </summary>
public sealed class Client : IDisposable
{
    // A newer server may say more.
    private static readonly JsonParser Json = new(JsonParser.Settings.Default.WithIgnoreUnknownFields(true));

    private readonly Uri _root;
    // Hashing a password is slow on purpose, and others may be in line.
    private readonly HttpClient _http = new() { Timeout = TimeSpan.FromSeconds(20) };

    /// <param name="address">Like "http://127.0.0.1:7704", or "https://play.example.com".</param>
    public Client(string address)
    {
        if (!Uri.TryCreate(address.TrimEnd('/') + "/v1/", UriKind.Absolute, out _root) || _root.Scheme is not ("http" or "https"))
        {
            throw new ArgumentException($"\"{address}\" is not an address; write it like http://127.0.0.1:7704", nameof(address));
        }
    }

    /// <summary>For how long a call that is told to try again later does so.</summary>
    public TimeSpan Patience { get; set; } = TimeSpan.FromMinutes(2);

    /// <summary>Starts to play. Nothing is reported before the first <see cref="Player.Poll"/>.</summary>
    public Player Play(PlayerOptions options) =>
        new(new UriBuilder(new Uri(_root, "play")) { Scheme = _root.Scheme == "https" ? "wss" : "ws" }.Uri, options);

    public Task<DescribeResponse> DescribeAsync(CancellationToken cancel = default) =>
        CallAsync<DescribeResponse>("describe", new DescribeRequest(), cancel);

    public Task<RegisterResponse> RegisterAsync(RegisterRequest request, CancellationToken cancel = default) =>
        CallAsync<RegisterResponse>("register", request, cancel);

    public Task<LoginResponse> LoginAsync(LoginRequest request, CancellationToken cancel = default) =>
        CallAsync<LoginResponse>("login", request, cancel);

    public Task<SignInResponse> SignInAsync(SignInRequest request, CancellationToken cancel = default) =>
        CallAsync<SignInResponse>("sign-in", request, cancel);

    public Task<SignOutResponse> SignOutAsync(SignOutRequest request, CancellationToken cancel = default) =>
        CallAsync<SignOutResponse>("sign-out", request, cancel);

    public Task<ManageAccountResponse> ManageAccountAsync(ManageAccountRequest request, CancellationToken cancel = default) =>
        CallAsync<ManageAccountResponse>("manage-account", request, cancel);

    public Task<ExportAccountResponse> ExportAccountAsync(ExportAccountRequest request, CancellationToken cancel = default) =>
        CallAsync<ExportAccountResponse>("export-account", request, cancel);

    public Task<EraseAccountResponse> EraseAccountAsync(EraseAccountRequest request, CancellationToken cancel = default) =>
        CallAsync<EraseAccountResponse>("erase-account", request, cancel);

    public void Dispose() => _http.Dispose();

    private async Task<T> CallAsync<T>(string method, IMessage request, CancellationToken cancel)
        where T : IMessage, new()
    {
        var waited = Stopwatch.StartNew();
        while (true)
        {
            using HttpResponseMessage response = await PostAsync(method, request, cancel).ConfigureAwait(false);
            string body = await response.Content.ReadAsStringAsync().ConfigureAwait(false);
            if (response.IsSuccessStatusCode)
            {
                return Parse<T>(body) ?? throw NotUmwelt();
            }
            // Clients that were refused together are not to retry together.
            TimeSpan? delay = response.Headers.RetryAfter?.Delta * Jitter.Between(1, 1.5);
            if (delay is null || waited.Elapsed + delay > Patience)
            {
                throw Refusal(response, body);
            }
            await Task.Delay(delay.Value, cancel).ConfigureAwait(false);
        }
    }

    private async Task<HttpResponseMessage> PostAsync(string method, IMessage request, CancellationToken cancel)
    {
        using var json = new StringContent(JsonFormatter.Default.Format(request), Encoding.UTF8, "application/json");
        try
        {
            return await _http.PostAsync(new Uri(_root, method), json, cancel).ConfigureAwait(false);
        }
        catch (HttpRequestException error)
        {
            throw new UmweltException(ErrorCode.Unavailable, $"cannot reach {_root.Authority}: {error.GetBaseException().Message}", error);
        }
        catch (OperationCanceledException error) when (!cancel.IsCancellationRequested)
        {
            throw new UmweltException(ErrorCode.DeadlineExceeded, $"{_root.Authority} has not answered", error);
        }
    }

    private UmweltException Refusal(HttpResponseMessage response, string body)
    {
        if (Parse<Struct>(body) is { Fields: var fields }
            && fields.TryGetValue("code", out Value name)
            && fields.TryGetValue("message", out Value message)
            && System.Enum.TryParse(name.StringValue.Replace("_", ""), ignoreCase: true, out ErrorCode code))
        {
            return new UmweltException(code, message.StringValue);
        }
        // A proxy answers in its own words when it has no node.
        return response.StatusCode >= HttpStatusCode.InternalServerError
            ? new UmweltException(ErrorCode.Unavailable, $"{_root.Authority} answers {(int)response.StatusCode} {response.ReasonPhrase}")
            : NotUmwelt();
    }

    private UmweltException NotUmwelt() =>
        new(ErrorCode.Unimplemented, $"{_root.Authority} is not the web port of an Umwelt server");

    private static T? Parse<T>(string json) where T : IMessage, new()
    {
        try
        {
            return Json.Parse<T>(json);
        }
        catch (Exception error) when (error is InvalidJsonException or InvalidProtocolBufferException)
        {
            return default;
        }
    }
}
