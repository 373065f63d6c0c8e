#include "services/http/http_server.h"

#include <atomic>
#include <cstdlib>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <httplib.h>

#include "loadtest/harness/files.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

class HttpServerTest : public testing::Test {
 protected:
  absl::StatusOr<std::unique_ptr<HttpServer>> Start(const HttpOptions& options) {
    return HttpServer::Start(
        options, [] { return "up 1\n"; },
        [this] { return ready ? absl::OkStatus() : absl::UnavailableError("the disk is full"); });
  }

  static std::string Summary(const httplib::Result& result) {
    return result ? fmt::format("{} {}", result->status, result->body) : "no answer";
  }

  Address any_port{.host = "127.0.0.1"};
  std::atomic<bool> ready = true;
};

TEST_F(HttpServerTest, AnswersEachPath) {
  const auto server = Start({any_port}).value();
  httplib::Client client(server->address().host, server->address().port);
  EXPECT_EQ(Summary(client.Get("/metrics")), "200 up 1\n");
  EXPECT_EQ(Summary(client.Get("/readyz")), "200 ready\n");
  EXPECT_EQ(Summary(client.Get("/nothing")), "404 ");
  EXPECT_EQ(Summary(client.Post("/metrics")), "405 ");
  ready = false;
  EXPECT_EQ(Summary(client.Get("/readyz")), "503 the disk is full\n");
  EXPECT_EQ(Summary(client.Get("/healthz")), "200 ok\n");
}

TEST_F(HttpServerTest, APortIsRefusedWhileInUseAndFreeOnceStopped) {
  auto first = Start({any_port}).value();
  const Address address = first->address();
  EXPECT_EQ(Summary(httplib::Client(address.host, address.port).Get("/healthz")), "200 ok\n");
  EXPECT_THAT(Start({address}).status().ToString(),
              HasSubstr(address.ToString() + ": the port is in use"));
  first.reset();
  EXPECT_EQ(Start({address}).status(), absl::OkStatus());
}

TEST_F(HttpServerTest, SaysWhatIsWrongWithTlsFiles) {
  const TempDir folder;
  const std::string junk = folder.Put("junk.pem", "junk");
  EXPECT_THAT(Start({any_port, junk, ""}).status().ToString(), HasSubstr("needs both"));
  EXPECT_THAT(Start({any_port, junk, folder / "none"}).status().ToString(),
              HasSubstr("No such file"));
  EXPECT_THAT(Start({any_port, junk, junk}).status().ToString(),
              HasSubstr("not a PEM certificate"));
}

TEST_F(HttpServerTest, ServesTls) {
  const TempDir folder;
  const HttpOptions options{any_port, folder / "cert.pem", folder / "key.pem"};
  const std::string make = fmt::format(
      "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test "
      "-addext subjectAltName=IP:127.0.0.1 -out '{}' -keyout '{}' 2>/dev/null",
      options.tls_cert, options.tls_key);
  if (std::system(make.c_str()) != 0) GTEST_SKIP() << "needs the openssl program";

  const auto server = Start(options).value();
  httplib::Client client("https://" + server->address().ToString());
  client.set_ca_cert_path(options.tls_cert);
  EXPECT_EQ(Summary(client.Get("/healthz")), "200 ok\n");
}

}  // namespace
}  // namespace umwelt
