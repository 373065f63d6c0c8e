// What slow, greedy and broken clients can do to the HTTP port.
#include <arpa/inet.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <filesystem>
#include <future>
#include <list>
#include <memory>
#include <stdexcept>
#include <string>

#include <gmock/gmock.h>

#include "loadtest/harness/files.h"
#include "loadtest/harness/process.h"
#include "services/http/http_server.h"
#include "services/http/http_target.h"
#include "tests/support/certificate.h"

namespace umwelt {
namespace {

using testing::EndsWith;
using testing::StartsWith;

// Sends any bytes, and reads only when it is asked to.
class TcpClient {
 public:
  explicit TcpClient(const char* from = "127.0.0.1") {
    const timeval timeout{.tv_sec = kTimeout.count()};
    setsockopt(socket_, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    const sockaddr_in own{.sin_family = AF_INET, .sin_addr = {inet_addr(from)}};
    EXPECT_EQ(bind(socket_, reinterpret_cast<const sockaddr*>(&own), sizeof own), 0);
  }
  TcpClient(const TcpClient&) = delete;
  TcpClient& operator=(const TcpClient&) = delete;
  ~TcpClient() { close(socket_); }

  TcpClient& Connect(const HttpServer& server) {
    const sockaddr_in to{.sin_family = AF_INET,
                         .sin_port = htons(server.address().port),
                         .sin_addr = {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(socket_, reinterpret_cast<const sockaddr*>(&to), sizeof to), 0);
    return *this;
  }

  TcpClient& Send(const std::string& bytes) {
    send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
    return *this;
  }
  TcpClient& Get(const std::string& path) { return Send("GET " + path + " HTTP/1.1\r\n\r\n"); }

  // True once there is a response, or the server has closed the connection.
  bool Readable() const {
    pollfd readable{.fd = socket_, .events = POLLIN};
    return poll(&readable, 1, 0) > 0;
  }

  // A server that has closed it answers further bytes with a reset.
  bool Reset() const { return send(socket_, "x", 1, MSG_NOSIGNAL) < 0; }

  std::string ReadToEnd() const {
    std::string all;
    std::array<char, 65536> bytes{};
    for (ssize_t count = 0; (count = read(socket_, bytes.data(), bytes.size())) > 0;) {
      all.append(bytes.data(), count);
    }
    return all;
  }

 private:
  const int socket_ = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
};

class HttpClientsTest : public testing::Test {
 protected:
  // More than the buffers of two sockets hold.
  static constexpr size_t kLargeBytes = 32 << 20;

  ~HttpClientsTest() override { Unblock(); }

  void Start() {
    server = HttpServer::Start(
                 options, [] { return "up 1\n"; }, [] { return absl::OkStatus(); },
                 [this](const HttpRequest& request) { return Answer(request); })
                 .value();
  }

  HttpResponse Answer(const HttpRequest& request) {
    if (request.path == "/throw") throw std::runtime_error("on purpose");
    if (request.path == "/block") unblocked.wait();
    return {.body = std::string(request.path == "/large" ? kLargeBytes : 1, '.')};
  }

  void Unblock() { unblock = {}; }

  std::string Exchange(const std::string& bytes) {
    return TcpClient().Connect(*server).Send(bytes).ReadToEnd();
  }
  std::string Get(const std::string& path) {
    return TcpClient().Connect(*server).Get(path).ReadToEnd();
  }

  // No test meets a time limit that it has not shortened.
  HttpOptions options{.listen = {.host = "127.0.0.1"},
                      .request_timeout = std::chrono::hours(1),
                      .response_timeout = std::chrono::hours(1)};
  std::promise<void> unblock;
  const std::shared_future<void> unblocked = unblock.get_future();
  std::list<TcpClient> clients;
  std::unique_ptr<HttpServer> server;
};

TEST_F(HttpClientsTest, NoNumberOfSlowClientsShutsOutAHealthCheckOrHoldsUpTheStop) {
  Start();
  TcpClient prober("127.0.0.2");
  prober.Connect(*server).Send("GET /rea");
  for (size_t i = 0; i < 2 * options.max_connections; ++i) {
    clients.emplace_back().Connect(*server).Send("GET /readyz HTTP/1.1\r\nSlow: ");
  }
  EXPECT_THAT(Get("/readyz"), EndsWith("ready\n"));
  EXPECT_THAT(prober.Send("dyz HTTP/1.0\r\n\r\n").ReadToEnd(), EndsWith("ready\n"));
  EXPECT_TRUE(Eventually([&] { return clients.front().Readable(); }));
  EXPECT_FALSE(clients.back().Readable());

  const TcpClient& deaf = clients.emplace_back().Connect(*server).Get("/large");
  ASSERT_TRUE(Eventually([&] { return deaf.Readable(); }));
  server.reset();
  EXPECT_LT(deaf.ReadToEnd().size(), kLargeBytes);
}

TEST_F(HttpClientsTest, ATrickleDoesNotPutOffTheDeadlineOfARequest) {
  options.request_timeout = std::chrono::milliseconds(300);
  Start();
  TcpClient client;
  client.Connect(*server).Send("GET /readyz HTTP/1.1\r\nSlow: ");
  EXPECT_TRUE(Eventually([&] { return client.Send("x").Readable(); }));
  EXPECT_EQ(client.ReadToEnd(), "");
}

TEST_F(HttpClientsTest, TheDeadlineCoversATlsHandshake) {
  const TempDir folder;
  MakeCertificate(folder / "node");
  options.tls_cert = folder / "node.crt";
  options.tls_key = folder / "node.key";
  options.request_timeout = std::chrono::milliseconds(50);
  Start();
  TcpClient client;
  client.Connect(*server).Send("\x16\x03");
  EXPECT_TRUE(Eventually([&] { return client.Readable(); }));
}

TEST_F(HttpClientsTest, AResponseHasADeadline) {
  options.response_timeout = std::chrono::milliseconds(50);
  Start();
  TcpClient deaf;
  deaf.Connect(*server).Get("/large");
  EXPECT_TRUE(Eventually([&] { return deaf.Reset(); }));
}

TEST_F(HttpClientsTest, UnreadResponsesAreBounded) {
  options.max_unsent_bytes = 2 * kLargeBytes;
  Start();
  for (int i = 0; i < 3; ++i) {
    const TcpClient& client = clients.emplace_back().Connect(*server).Get("/large");
    ASSERT_TRUE(Eventually([&] { return client.Readable(); }));
  }
  EXPECT_TRUE(Eventually([&] { return clients.front().Reset(); }));
  clients.pop_front();
  for (const TcpClient& client : clients) EXPECT_GT(client.ReadToEnd().size(), kLargeBytes);
}

TEST_F(HttpClientsTest, ASiteThatBlocksDelaysNoOtherPath) {
  Start();
  for (size_t i = 0; i <= options.max_connections / 4; ++i) {
    clients.emplace_back().Connect(*server).Get("/block");
  }
  ASSERT_TRUE(Eventually([&] { return std::ranges::any_of(clients, &TcpClient::Readable); }));
  EXPECT_THAT(Get("/block"), StartsWith("HTTP/1.1 503"));
  for (const char* path : {"/readyz", "/healthz", "/metrics"}) {
    EXPECT_THAT(Get(path), StartsWith("HTTP/1.1 200")) << path;
  }
  Unblock();
  EXPECT_EQ(std::ranges::count_if(
                clients, [](const auto& each) { return each.ReadToEnd().ends_with("\r\n\r\n."); }),
            options.max_connections / 4);
}

TEST_F(HttpClientsTest, SaysWhatIsWrongWithARequest) {
  Start();
  std::string many_fields = "GET / HTTP/1.1\r\n";
  while (many_fields.size() <= kMaxHttpHeaderBytes) many_fields += "a: b\r\n";
  EXPECT_THAT(Exchange(many_fields + "\r\n"), StartsWith("HTTP/1.1 431"));
  EXPECT_THAT(Get('/' + std::string(100'000, 'a')), StartsWith("HTTP/1.1 431"));
  EXPECT_THAT(Get('/' + std::string(30'000, 'a')), StartsWith("HTTP/1.1 200"));
  EXPECT_THAT(Exchange("\x16\x03\x01"), StartsWith("HTTP/1.1 400"));
  EXPECT_THAT(Exchange("PUT / HTTP/1.1\r\nContent-Length: 9000000000\r\n\r\nsome of it"),
              StartsWith("HTTP/1.1 405"));
  EXPECT_THAT(Get("/throw"), StartsWith("HTTP/1.1 500"));
  EXPECT_THAT(Exchange("HEAD /readyz HTTP/1.1\r\n\r\n"), EndsWith("Content-Length: 6\r\n\r\n"));
}

TEST_F(HttpClientsTest, AcceptsAgainOnceThereAreDescriptors) {
  Start();
  TcpClient client;
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_NOFILE, &usual), 0);
  const TempDir folder;
  const std::filesystem::path log = folder / "log";
  const int standard_error = dup(STDERR_FILENO);
  ASSERT_NE(freopen(log.c_str(), "w", stderr), nullptr);
  const rlimit none{.rlim_cur = 0, .rlim_max = usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &none), 0);
  client.Connect(*server).Get("/readyz");
  EXPECT_TRUE(Eventually([&] { return std::filesystem::file_size(log) > 0; }));
  ASSERT_EQ(setrlimit(RLIMIT_NOFILE, &usual), 0);
  EXPECT_THAT(client.ReadToEnd(), EndsWith("ready\n"));
  dup2(standard_error, STDERR_FILENO);
  close(standard_error);
  EXPECT_THAT(ReadWholeFile(log), testing::HasSubstr("Too many open files"));
}

TEST(HttpTargetTest, DecodesThePathAndTheQuery) {
  using testing::Pair;
  const HttpTarget target =
      ParseHttpTarget("/a+b%2fc%?text=caf%C3%A9+au%2Blait&&odd=%-1%4&is=a=b&no");
  EXPECT_EQ(target.path, "/a+b/c%");
  EXPECT_THAT(target.query,
              testing::ElementsAre(Pair("is", "a=b"), Pair("no", ""), Pair("odd", "%-1%4"),
                                   Pair("text", "café au+lait")));
}

}  // namespace
}  // namespace umwelt
