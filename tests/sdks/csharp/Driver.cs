// The C# SDK's driver. ../README.md has its protocol. Like a game, it has one loop on one thread.
using System.Collections.Concurrent;
using System.Numerics;
using System.Text.Json;
using System.Text.Json.Nodes;
using Google.Protobuf;
using Umwelt;
using Umwelt.V1;

using var client = new Client(args[0]);
Player? player = null;
var scene = new Scene();
int mainThread = Environment.CurrentManagedThreadId;

using var lines = new BlockingCollection<string>();
_ = Task.Factory.StartNew(() =>
{
    while (Console.ReadLine() is string line)
    {
        lines.Add(line);
    }
    lines.CompleteAdding();
}, TaskCreationOptions.LongRunning);

while (!lines.IsCompleted)
{
    player?.Poll();
    if (!lines.TryTake(out string? line, millisecondsTimeout: 10))
    {
        continue;
    }
    try
    {
        Write(new() { ["reply"] = Handle(JsonNode.Parse(line)!) ?? new JsonObject() });
    }
    catch (UmweltException error)
    {
        Write(new() { ["error"] = NameOf(error.Code), ["message"] = error.Message });
    }
}

JsonNode? Handle(JsonNode request)
{
    switch ((string?)request["op"])
    {
        case "call":
            return ToJson(CallAsync((string)request["method"]!, request["request"]).GetAwaiter().GetResult());
        case "play":
            Play(request);
            break;
        case "send":
            Send(request);
            break;
        case "steer":
            player!.Steer((float)request["heading"]!, (float)request["pace"]!);
            return new JsonObject { ["position"] = Pair(scene.Position(scene.Character?.Handle ?? 0, player.Now + 200)) };
        case "leave":
            player!.Leave();
            break;
        case "scene":
            return Describe((double?)request["at"] ?? player!.Now);
        case "apply":
            scene.Apply(Parse<Percept>(request["percept"]), (double)request["at"]!);
            break;
        case "predict":
            scene.Predict(Parse<Steer>(request["steer"]), (double)request["at"]!);
            break;
        case "release":
            scene.Release();
            break;
        case "reset":
            scene = new Scene();
            break;
        default:
            throw new InvalidDataException($"no such operation: {request}");
    }
    return null;
}

async Task<IMessage> CallAsync(string method, JsonNode? request) => method switch
{
    "Describe" => await client.DescribeAsync(),
    "Register" => await client.RegisterAsync(Parse<RegisterRequest>(request)),
    "Login" => await client.LoginAsync(Parse<LoginRequest>(request)),
    "SignIn" => await client.SignInAsync(Parse<SignInRequest>(request)),
    "SignOut" => await client.SignOutAsync(Parse<SignOutRequest>(request)),
    "ManageAccount" => await client.ManageAccountAsync(Parse<ManageAccountRequest>(request)),
    "ExportAccount" => await client.ExportAccountAsync(Parse<ExportAccountRequest>(request)),
    "EraseAccount" => await client.EraseAccountAsync(Parse<EraseAccountRequest>(request)),
    _ => throw new InvalidDataException($"no such method: {method}"),
};

void Play(JsonNode request)
{
    var options = new PlayerOptions { Token = (string)request["token"]!, Character = (string?)request["character"] ?? "", Text = true };
    if (request["login"] is JsonNode login)
    {
        options.Renew = async cancel => (await client.LoginAsync(Parse<LoginRequest>(login), cancel)).Token;
    }
    player?.Dispose();
    player = client.Play(options);
    scene = player.Scene;
    player.Welcomed += _ => Write(new() { ["event"] = "welcome" });
    player.Interrupted += _ => Write(new() { ["event"] = "interrupted" });
    player.Perceived += percept => Write(new() { ["event"] = "percept", ["percept"] = ToJson(percept), ["data"] = Plain.From(percept.Note?.Data) });
    player.Ended += cause => Write(new() { ["event"] = "ended", ["code"] = cause is null ? "OK" : NameOf(cause.Code) });
}

void Send(JsonNode request)
{
    Order? order = request["order"] is JsonNode given ? Parse<Order>(given) : null;
    if (request["data"] is JsonNode data)
    {
        order!.Data = Plain.ToData(data);
    }
    _ = ReportAsync(order is null ? player!.SendAsync((string)request["text"]!) : player!.SendAsync(order));
}

async Task ReportAsync(Task<Result> sent)
{
    Result result = await sent;
    Write(new() { ["event"] = "result", ["result"] = ToJson(result), ["data"] = Plain.From(result.Data) });
}

JsonObject Describe(double now) => new()
{
    ["place"] = ToJson(scene.Place),
    ["self"] = scene.Character is Thing self ? $"{self.Handle}" : null,
    ["known"] = Plain.From(scene.Known),
    ["things"] = ByHandle(ToJson),
    ["positions"] = ByHandle(thing => Pair(scene.Position(thing.Handle, now))),
};

JsonObject ByHandle(Func<Thing, JsonNode?> value) =>
    new(scene.Things.Values.Select(thing => KeyValuePair.Create($"{thing.Handle}", value(thing))));

void Write(JsonObject line)
{
    if (Environment.CurrentManagedThreadId != mainThread)
    {
        Environment.FailFast($"this came on another thread than the one that polls: {line}");
    }
    Console.WriteLine(line.ToJsonString());
}

static JsonArray? Pair(Vector3? position) => position is Vector3 at ? [at.X, at.Y] : null;

static string NameOf(ErrorCode code) => JsonNamingPolicy.SnakeCaseUpper.ConvertName(code.ToString());

static T Parse<T>(JsonNode? json) where T : IMessage, new() => JsonParser.Default.Parse<T>(json!.ToJsonString());

static JsonNode? ToJson(IMessage message) => JsonNode.Parse(JsonFormatter.Default.Format(message));
