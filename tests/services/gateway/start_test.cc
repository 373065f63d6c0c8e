
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/unknown_field_set.h>

#include "services/client/admin/admin_client.h"
#include "services/logging/log.h"
#include "tests/services/gateway/fixture.h"
#include "tests/support/certificate.h"
#include "umwelt/v1/game.grpc.pb.h"

namespace umwelt {
namespace {

class StartTest : public GatewayTest {
 protected:
  void ExpectQuietFailure(const std::string& words) {
    log::Configure(log::Level::kInfo, log::Format::kLogfmt);
    testing::internal::CaptureStderr();
    EXPECT_THAT(std::string(TryStart().message()), HasSubstr(words));
    EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
    log::Configure(log::Level::kError, log::Format::kLogfmt);
  }
};

// Debian ships no headers for the messages of reflection and health, so they are built by number.
std::string MessageWith(int number, const std::string& text) {
  google::protobuf::UnknownFieldSet fields;
  fields.AddLengthDelimited(number, text);
  std::string bytes;
  fields.SerializeToString(&bytes);
  return bytes;
}

std::string FirstField(const std::string& bytes, int number) {
  google::protobuf::UnknownFieldSet fields;
  EXPECT_TRUE(fields.ParseFromString(bytes));
  for (int i = 0; i < fields.field_count(); ++i) {
    if (fields.field(i).number() == number) return fields.field(i).length_delimited();
  }
  return "";
}

std::string Reflect(const Address& address, int question, const std::string& text, int answer) {
  RawCall call(address, "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo");
  call.SendBytes(MessageWith(question, text));
  std::string response;
  EXPECT_TRUE(call.ReadBytes(response));
  return FirstField(response, answer);
}

TEST_F(StartTest, ReflectionListsEachPortsServiceAndDescribesPlay) {
  constexpr int kListServices = 7;
  constexpr int kServiceList = 6;
  constexpr int kFileOfSymbol = 4;
  Start();
  EXPECT_THAT(Reflect(gateway->address(), kListServices, "", kServiceList),
              AllOf(HasSubstr("umwelt.v1.Game"), Not(HasSubstr("Admin"))));
  EXPECT_THAT(Reflect(gateway->admin_address(), kListServices, "", kServiceList),
              AllOf(HasSubstr("umwelt.v1.Admin"), Not(HasSubstr("Game"))));

  google::protobuf::FileDescriptorProto file;
  ASSERT_TRUE(file.ParseFromString(FirstField(
      Reflect(gateway->address(), kFileOfSymbol, "umwelt.v1.Game.Play", kFileOfSymbol), 1)));
  EXPECT_THAT(file.ShortDebugString(),
              HasSubstr(R"(name: "Play" input_type: ".umwelt.v1.PlayRequest")"));
}

TEST_F(StartTest, HealthFollowsSetServing) {
  Start();
  for (const bool serving : {true, false, true}) {
    gateway->SetServing(serving);
    const auto check = [](const Address& address, const std::string& service) {
      return CallRaw(address, "/grpc.health.v1.Health/Check", MessageWith(1, service)).value();
    };
    const std::string expected = serving ? "\x08\x01" : "\x08\x02";
    EXPECT_EQ(check(gateway->address(), ""), expected);
    EXPECT_EQ(check(gateway->address(), "umwelt.v1.Game"), expected);
    EXPECT_EQ(check(gateway->admin_address(), ""), expected);
  }
  EXPECT_THAT(
      CallRaw(gateway->address(), "/grpc.health.v1.Health/Check", MessageWith(1, "Other")).status(),
      FailsWith(grpc::NOT_FOUND, "umwelt.v1.Game"));
}

TEST_F(StartTest, APortInUseIsNamedAndIsFreeAfterStop) {
  Start();
  // Its connection leaves the port in TIME_WAIT.
  const auto ann = Enter();
  ann->Command(1);
  ann->Results(1);
  const Address taken = gateway->address();
  const std::string error = "cannot listen on " + taken.ToString() + ": the port is already in use";
  options.admin_listen = taken;
  ExpectQuietFailure(error);
  options.admin_listen.port = 0;
  options.listen = taken;
  ExpectQuietFailure(error);
  gateway.reset();
  EXPECT_EQ(TryStart(), absl::OkStatus());
}

TEST_F(StartTest, BadOptionsAreNamed) {
  const GatewayOptions good = options;
  options.trusted_proxies = {"10.0.0.0/33"};
  ExpectQuietFailure("10.0.0.0/33");
  options = good;
  options.commands_per_second = 0;
  ExpectQuietFailure("command rate");
  options = good;
  options.admin_token = "";
  ExpectQuietFailure("admin token is empty");
  options.admin_token = "secret\n";
  ExpectQuietFailure("line breaks");
}

TEST_F(StartTest, BadCertificatesAreNamed) {
  MakeCertificate(dir / "one");
  MakeCertificate(dir / "two");
  options.tls_cert = dir / "one.crt";
  ExpectQuietFailure("both");
  options.tls_key = dir / "none.key";
  ExpectQuietFailure("none.key: No such file");
  options.tls_key = dir.path();
  ExpectQuietFailure("Is a directory");
  options.tls_key = dir / "one.crt";
  ExpectQuietFailure("one.crt holds no private key");
  options.tls_key = dir / "two.key";
  ExpectQuietFailure("two.key does not belong");
  options.tls_cert = dir.Put("junk.crt", "junk");
  ExpectQuietFailure("junk.crt holds no certificate");
}

TEST_F(StartTest, BothPortsSpeakOnlyTls) {
  MakeCertificate(dir / "node");
  options.tls_cert = dir / "node.crt";
  options.tls_key = dir / "node.key";
  Start();
  const auto secure = [&](const Address& address) {
    return Endpoint{.address = "localhost:" + std::to_string(address.port),
                    .tls_ca = options.tls_cert};
  };
  const AdminClient admin =
      AdminClient::Open(secure(gateway->admin_address()), kAdminToken).value();
  EXPECT_TRUE(admin.Call<v1::StatusResponse>("Status", v1::StatusRequest()).ok());
  grpc::ClientContext call;
  v1::DescribeResponse world;
  const auto game = v1::Game::NewStub(Connect(secure(gateway->address())).value());
  EXPECT_TRUE(game->Describe(&call, {}, &world).ok());

  log::Configure(log::Level::kInfo, log::Format::kLogfmt);
  testing::internal::CaptureStderr();
  EXPECT_THAT(CallRaw(gateway->address(), "/umwelt.v1.Game/Describe", "").status(),
              FailsWith(grpc::UNAVAILABLE, ""));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace umwelt
