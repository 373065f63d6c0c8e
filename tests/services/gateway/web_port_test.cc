// What is particular to the web port's HTTP: its paths, origins and files.
#include <deque>
#include <future>
#include <string>

#include <fmt/format.h>
#include <httplib.h>

#include "tests/services/gateway/fixture.h"
#include "tests/support/certificate.h"
#include "tests/support/websocket_client.h"

namespace umwelt {
namespace {

using testing::StartsWith;

class WebPortTest : public GatewayTest {
 protected:
  WebPortTest() { wire = Wire::kWebJson; }

  httplib::Response Ask(const std::string& method, const std::string& path,
                        const std::string& body = "", const Metadata& headers = {}) const {
    httplib::Client client(game().address.host, game().address.port);
    client.set_read_timeout(kTestTimeout);
    httplib::Request request;
    request.method = method;
    request.path = path;
    request.body = body;
    request.headers.insert(headers.begin(), headers.end());
    const httplib::Result result = client.send(request);
    if (!result) throw std::runtime_error("there is no answer for " + path);
    return *result;
  }

  // The status of a POST, which must also be that of a WebSocket's handshake.
  int StatusWith(const Metadata& headers) const {
    const int status = Ask("POST", "/v1/describe", "", headers).status;
    WebSocketClient client(DialTcp(game().address));
    client.SendHandshake("umwelt.v1.json", headers);
    EXPECT_THAT(client.ReadHttpHead().value_or(""),
                StartsWith(fmt::format("HTTP/1.1 {}", status == 200 ? 101 : status)));
    return status;
  }
  int StatusFrom(const std::string& origin, const std::string& host = "localhost:7704") const {
    return StatusWith({{"Origin", origin}, {"Host", host}});
  }

  std::string Exchange(const std::string& bytes) const {
    WebSocketClient client(DialTcp(game().address));
    client.SendBytes(bytes);
    return client.ReadToEnd();
  }

  static void ExpectError(const httplib::Response& response, int status, const std::string& code,
                          const std::string& words) {
    EXPECT_EQ(response.status, status) << response.body;
    EXPECT_EQ(response.get_header_value("Content-Type"), "application/json");
    EXPECT_THAT(response.body, HasSubstr(fmt::format(R"("code":"{}")", code)));
    EXPECT_THAT(response.body, HasSubstr(words));
  }
};

TEST_F(WebPortTest, IsOffUnlessAskedFor) {
  options.web_listen.reset();
  Start();
  EXPECT_EQ(gateway->web_address(), std::nullopt);
  options.web_origins = {"*"};
  EXPECT_THAT(TryStart(), FailsWith(grpc::INVALID_ARGUMENT, "give --web-listen too"));
}

TEST_F(WebPortTest, AnswersInCanonicalJson) {
  Start();
  const httplib::Response world = Ask("POST", "/v1/describe");
  EXPECT_THAT(world.body, HasSubstr(R"("playableKinds":["human","dog"])"));
  EXPECT_EQ(world.get_header_value("Cache-Control"), "no-store");
  EXPECT_THAT(Ask("POST", "/v1/register", R"({"name": "Ann", "password": "secret"})").body,
              testing::ContainsRegex(R"("expiresMs":"[0-9]+")"));
}

TEST_F(WebPortTest, ServesEachMethodOfGameAndNothingOfTheOperators) {
  Start();
  const auto& pool = *google::protobuf::DescriptorPool::generated_pool();
  for (const std::string name : {"umwelt.v1.Game", "umwelt.v1.Admin"}) {
    const google::protobuf::ServiceDescriptor& service = *pool.FindServiceByName(name);
    for (int i = 0; i < service.method_count(); ++i) {
      const std::string method = service.method(i)->name();
      const absl::Status status =
          Call<v1::DescribeResponse>(game(), method, v1::DescribeRequest(), AsAdmin()).status();
      const absl::Status by_grpc =
          CallRaw(gateway->address(), "/umwelt.v1.Game/" + method, "").status();
      EXPECT_EQ(status.message() == "the web port has no such path", absl::IsUnimplemented(by_grpc))
          << method;
    }
  }
  for (const char* path : {"/metrics", "/readyz", "/healthz", "/observatory", "/observatory/",
                           "/umwelt.v1.Admin/Status", "/../CMakeLists.txt"}) {
    ExpectError(Ask("GET", path, "", AsAdmin()), 404, "NOT_FOUND", "no such path");
  }
}

TEST_F(WebPortTest, SaysWhatIsWrongWithACall) {
  Start();
  const auto login = [this](const std::string& body) { return Ask("POST", "/v1/login", body); };
  ExpectError(login(R"({"name": "Ann", "password": "guess"})"), 401, "UNAUTHENTICATED", "wrong");
  ExpectError(login(R"({"nane": "Ann"})"), 400, "INVALID_ARGUMENT", "nane");
  for (const std::string& bad : {std::string("name=Ann"), std::string("[]"), std::string(9000, '['),
                                 std::string("{\"name\": \"caf\xe9\"}")}) {
    ExpectError(login(bad), 400, "INVALID_ARGUMENT", "umwelt.v1.LoginRequest in JSON");
  }
  ExpectError(Ask("POST", "/v1/login", "x", {{"Content-Encoding", "gzip"}}), 501, "UNIMPLEMENTED",
              "uncompressed");
  ExpectError(Ask("GET", "/v1/login"), 405, "UNIMPLEMENTED", "takes POST");
  ExpectError(Ask("POST", "/"), 405, "UNIMPLEMENTED", "takes GET");
  ExpectError(Ask("GET", "/v1/play"), 400, "INVALID_ARGUMENT", "umwelt.v1.proto or umwelt.v1.json");
}

TEST_F(WebPortTest, ABodyOverTheLimitIsRefusedBeforeItComes) {
  Start();
  EXPECT_EQ(Ask("POST", "/v1/describe", "{}" + std::string(kMaxRequestBytes - 2, ' ')).status, 200);
  const std::string head = "POST /v1/describe HTTP/1.1\r\n";
  const std::string chunk = "8000\r\n" + std::string(0x8000, ' ') + "\r\n";
  for (const std::string& request :
       {head + "Content-Length: 65537\r\n\r\n", head + "Content-Length: 9000000000\r\n\r\n{",
        fmt::format("{0}Transfer-Encoding: chunked\r\n\r\n{1}{1}{1}", head, chunk)}) {
    EXPECT_THAT(Exchange(request),
                AllOf(StartsWith("HTTP/1.1 413"), HasSubstr("RESOURCE_EXHAUSTED")));
  }
}

TEST_F(WebPortTest, AThrottleGoesByTheForwardedAddressAndSaysWhenToRetry) {
  options.trusted_proxies = {"127.0.0.1"};
  options.address_attempts = {.per_second = 0.001, .burst = 1};
  Start();
  const auto guess = [this](const std::string& from) {
    return Ask("POST", "/v1/login", R"({"name": "Ann", "password": "guess"})",
               {{"X-Forwarded-For", from}});
  };
  EXPECT_EQ(guess("192.0.2.1").status, 401);
  const httplib::Response throttled = guess("192.0.2.9, 192.0.2.1");
  ExpectError(throttled, 429, "RESOURCE_EXHAUSTED", "try again in");
  EXPECT_GT(std::stoi(throttled.get_header_value("Retry-After")), 500);
  EXPECT_EQ(guess("192.0.2.2").status, 401);
}

TEST_F(WebPortTest, AConnectionTakesOneRequestAfterAnother) {
  Start();
  WebSocketClient client(DialTcp(game().address));
  client.SendBytes(
      "POST /v1/describe HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n");
  EXPECT_THAT(client.ReadHttpHead().value_or(""), StartsWith("HTTP/1.1 100"));
  client.SendBytes("{}GET /none HTTP/1.1\r\n\r\nHEAD / HTTP/1.1\r\nConnection: close\r\n\r\n");
  EXPECT_THAT(client.ReadToEnd(),
              testing::MatchesRegex("HTTP/1.1 200.*Vale.*HTTP/1.1 404.*HTTP/1.1 200.*\r\n\r\n"));
}

TEST_F(WebPortTest, AClientMayCloseItsSendingSideAfterItsRequest) {
  Start();
  WebSocketClient client(DialTcp(game().address));
  client.SendBytes("POST /v1/describe HTTP/1.1\r\n\r\n");
  shutdown(client.socket(), SHUT_WR);
  EXPECT_THAT(client.ReadToEnd(), HasSubstr("Vale"));
}

TEST_F(WebPortTest, ARequestHasAsLongToComeAsAHello) {
  options.hello_timeout = Millis(50);
  Start();
  EXPECT_EQ(Exchange("POST /v1/login HTTP/1.1\r\nContent-Length: 2\r\n\r\n{"), "");
}

TEST_F(WebPortTest, CallsThatWaitForAWorkerAreEvictedAndTheRestAreAnswered) {
  options.max_concurrent_hashes = 1;
  options.anonymous_calls.per_address = 3;
  Start();
  std::promise<void> release;
  writer->Post([released = release.get_future().share()](Store&) { released.wait(); });
  std::deque<std::future<int>> logins;
  for (int i = 0; i < 6; ++i) {
    logins.push_back(std::async(std::launch::async, [this] {
      return Ask("POST", "/v1/login", R"({"name": "Ann", "password": "guess"})").status;
    }));
  }
  EXPECT_TRUE(
      meter.readings.Await([](auto& now) { return now.counters[Counter::kCallsShed] >= 2; }));
  release.set_value();
  std::map<int, uint64_t> statuses;
  for (std::future<int>& login : logins) ++statuses[login.get()];
  EXPECT_EQ(statuses[429], meter.readings.Get().counters[Counter::kCallsShed]);
  EXPECT_EQ(statuses[401], 6 - statuses[429]);
}

TEST_F(WebPortTest, ByDefaultOnlyItsOwnPagesMayUseIt) {
  Start();
  EXPECT_EQ(StatusWith({}), 200);
  EXPECT_EQ(StatusFrom("http://localhost:7704"), 200);
  EXPECT_EQ(StatusFrom("http://[::1]:7704", "[::1]:7704"), 200);
  for (const char* origin : {"http://localhost:5173", "http://localhost", "http://example.com:7704",
                             "null", "ftp://localhost:7704", "http://localhost:7704.example.com"}) {
    EXPECT_EQ(StatusFrom(origin), 403) << origin;
  }
  const httplib::Response refused = Ask("OPTIONS", "/v1/login", "", {{"Origin", "https://a.test"}});
  ExpectError(refused, 403, "PERMISSION_DENIED", "--web-origin");
  EXPECT_FALSE(refused.has_header("Access-Control-Allow-Origin"));
}

TEST_F(WebPortTest, ANameThatPointsAtLoopbackIsNotItsOwnUnlessAProxyVouches) {
  Start();
  EXPECT_EQ(StatusFrom("http://rebound.test:7704", "rebound.test:7704"), 403);
  EXPECT_EQ(Ask("GET", "/pictures/", "", {{"Host", "rebound.test:7704"}}).status, 403);
  options.trusted_proxies = {"127.0.0.1"};
  Start();
  EXPECT_EQ(StatusFrom("https://game.test", "game.test"), 200);
  EXPECT_EQ(StatusFrom("https://game.test", "game.test:443"), 200);
  EXPECT_EQ(StatusFrom("https://other.test", "game.test"), 403);
}

TEST_F(WebPortTest, ListedOriginsGetCors) {
  options.web_origins = {"HTTPS://Game.test:443/", "capacitor://localhost"};
  Start();
  for (const char* origin : {"https://game.test", "capacitor://localhost", "http://localhost:7704"})
    EXPECT_EQ(StatusFrom(origin), 200) << origin;
  EXPECT_EQ(StatusFrom("http://game.test"), 403);
  const Metadata from = {{"Origin", "https://game.test"}};
  const httplib::Response preflight = Ask("OPTIONS", "/v1/login", "", from);
  EXPECT_EQ(preflight.status, 204);
  EXPECT_THAT(preflight.get_header_value("Access-Control-Allow-Headers"),
              HasSubstr("Content-Type"));
  for (const httplib::Response& each :
       {preflight, Ask("POST", "/v1/login", "[", from), Ask("GET", "/pictures/", "", from)}) {
    EXPECT_EQ(each.get_header_value("Access-Control-Allow-Origin"), "https://game.test");
    EXPECT_EQ(each.get_header_value("Vary"), "Origin");
  }
  options.web_origins = {"*"};
  Start();
  EXPECT_EQ(StatusFrom("null"), 200);
}

TEST_F(WebPortTest, BadOptionsAreNamed) {
  for (const char* origin :
       {"game.test", "https://game.test/play", "https://*.game.test", "http://"}) {
    options.web_origins = {origin};
    EXPECT_THAT(TryStart(), FailsWith(grpc::INVALID_ARGUMENT, "neither * nor a scheme")) << origin;
  }
  options.web_origins.clear();
  Start();
  const auto ann = Enter();
  options.web_listen = gateway->web_address();
  EXPECT_THAT(TryStart(), FailsWith(grpc::ALREADY_EXISTS, options.web_listen->ToString()));
  ann->Cancel();
  gateway.reset();
  EXPECT_EQ(TryStart(), absl::OkStatus());
}

TEST_F(WebPortTest, ServesThePageWithAStrictPolicy) {
  Start();
  for (const auto& [path, type] :
       {std::pair("/", "text/html"), {"/page.js", "text/javascript"}, {"/page.css", "text/css"}}) {
    const httplib::Response file = Ask("GET", path);
    EXPECT_THAT(file.body, Not(IsEmpty())) << path;
    EXPECT_THAT(file.get_header_value("Content-Type"), StartsWith(type));
    EXPECT_THAT(file.get_header_value("Content-Security-Policy"),
                AllOf(StartsWith("default-src 'none'"), Not(HasSubstr("unsafe"))));
    EXPECT_THAT(Exchange(fmt::format("GET {} HTTP/1.0\r\nIf-None-Match: {}\r\n\r\n", path,
                                     file.get_header_value("ETag"))),
                AllOf(StartsWith("HTTP/1.1 304"), testing::EndsWith("\r\n\r\n")));
    EXPECT_EQ(Ask("GET", path, "", {{"If-None-Match", "\"old\""}}).body, file.body);
  }
}

TEST_F(WebPortTest, ServesTheWorldsPicturesInASandbox) {
  Start();
  EXPECT_EQ(Ask("GET", "/pictures/").body, R"({"grey wolf":"grey wolf.svg"})");
  const httplib::Response wolf = Ask("GET", "/pictures/grey%20wolf.svg");
  EXPECT_EQ(wolf.body, "<svg/>");
  EXPECT_EQ(wolf.get_header_value("Content-Type"), "image/svg+xml");
  EXPECT_EQ(wolf.get_header_value("X-Content-Type-Options"), "nosniff");
  EXPECT_THAT(wolf.get_header_value("Content-Security-Policy"),
              StartsWith("sandbox; default-src 'none'"));
  ExpectError(Ask("GET", "/pictures/../world.yaml"), 404, "NOT_FOUND", "no such picture");
}

TEST_F(WebPortTest, WithACertificateItSpeaksOnlyTls) {
  const TempDir keys;
  MakeCertificate(keys / "node");
  Start();
  const std::string token = TokenFor("Ann");
  options.tls_cert = keys / "node.crt";
  options.tls_key = keys / "node.key";
  Start();
  EXPECT_THAT(Exchange("GET / HTTP/1.1\r\n\r\n"), Not(HasSubstr("HTTP")));

  WebSocketClient ann(DialTcp(game().address));
  ASSERT_TRUE(ann.StartTls());
  ann.SendHandshake("umwelt.v1.json", {{"Origin", "https://localhost"}});
  ASSERT_THAT(ann.ReadHttpHead().value_or(""), StartsWith("HTTP/1.1 101"));
  ann.Send(WebSocketClient::kText, fmt::format(R"({{"hello": {{"token": "{}"}}}})", token));
  EXPECT_THAT(ann.ReadFrame().value().payload, HasSubstr("welcome"));
  ann.Send(WebSocketClient::kText, "");
  EXPECT_THAT(ann.ReadFrame().value().payload, HasSubstr("CLOSE_REASON_FINISHED"));
  EXPECT_EQ(ann.ReadFrame().value().code(), 1000);

  WebSocketClient downgraded(DialTcp(game().address));
  ASSERT_TRUE(downgraded.StartTls());
  downgraded.SendHandshake("umwelt.v1.json", {{"Origin", "http://localhost"}});
  EXPECT_THAT(downgraded.ReadHttpHead().value_or(""), StartsWith("HTTP/1.1 403"));
}

TEST_F(WebPortTest, AStopRefusesCallsAndThenClosesIdleConnections) {
  options.stop_drain = options.stop_grace = std::chrono::hours(1);
  world_service.answers = false;
  Start();
  WebSocketClient idle(DialTcp(game().address));
  const auto ann = Enter();
  const auto bob = Enter("Bob");
  ann->Command(1);
  ASSERT_TRUE(world_service.Joined().AwaitSubmitted(1));
  const auto stopped = std::async(std::launch::async, [this] { gateway->Stop(); });
  bob->ReadToEnd();
  ExpectError(Ask("POST", "/v1/describe"), 503, "UNAVAILABLE", "stopping");
  world_service.Joined().Answer(1);
  ann->ReadToEnd();
  stopped.wait();
  EXPECT_TRUE(idle.Readable());
  EXPECT_EQ(idle.ReadToEnd(), "");
}

}  // namespace
}  // namespace umwelt
