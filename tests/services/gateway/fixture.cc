#include "tests/services/gateway/fixture.h"

#include <stdexcept>

#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>

#include "actors/rules/language/text.h"
#include "services/client/channel.h"
#include "services/logging/log.h"
#include "services/rpc/service.h"
#include "services/store/open.h"

namespace umwelt {
namespace {

// Waits for the queue's one operation, and returns whether it succeeded.
bool Completed(grpc::CompletionQueue& queue) {
  void* tag = nullptr;
  bool ok = false;
  return queue.Next(&tag, &ok) && ok;
}

std::string FromBuffer(const grpc::ByteBuffer& buffer) {
  grpc::Slice slice;
  EXPECT_TRUE(buffer.DumpToSingleSlice(&slice).ok());
  return {slice.begin(), slice.end()};
}

}  // namespace

std::shared_ptr<grpc::Channel> Dial(const Address& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  arguments.SetInt(GRPC_ARG_HTTP2_BDP_PROBE, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  auto channel =
      grpc::CreateCustomChannel(address.ToString(), grpc::InsecureChannelCredentials(), arguments);
  // If it cannot connect, the first call says so.
  AwaitConnection(*channel);
  return channel;
}

absl::StatusOr<std::string> CallRaw(const Address& address, const std::string& path,
                                    const std::string& request, const Metadata& metadata) {
  grpc::GenericStub stub(Dial(address));
  grpc::CompletionQueue queue;
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kTestTimeout);
  for (const auto& [key, value] : metadata) context.AddMetadata(key, value);
  grpc::ByteBuffer response;
  grpc::Status status;
  const auto call = stub.PrepareUnaryCall(&context, path, BufferOf(request), &queue);
  call->StartCall();
  call->Finish(&response, &status, &queue);
  Completed(queue);
  if (!status.ok()) return FromGrpc(status);
  return FromBuffer(response);
}

RawCall::RawCall(const std::shared_ptr<grpc::Channel>& channel, const char* path,
                 const Metadata& metadata)
    : path_(path) {
  for (const auto& [key, value] : metadata) context_.AddMetadata(key, value);
  context_.set_deadline(std::chrono::system_clock::now() + kTestTimeout);
  stream_ = grpc::GenericStub(channel).PrepareCall(&context_, path_, &queue_);
  stream_->StartCall(this);
  Completed(queue_);
}

void RawCall::SendBytes(const std::string& bytes) {
  stream_->Write(BufferOf(bytes), this);
  Completed(queue_);
}

void RawCall::HalfClose() {
  stream_->WritesDone(this);
  Completed(queue_);
}

bool RawCall::ReadBytes(std::string& bytes) {
  grpc::ByteBuffer buffer;
  stream_->Read(&buffer, this);
  if (!Completed(queue_)) return false;
  bytes = FromBuffer(buffer);
  return true;
}

absl::Status RawCall::Finish() {
  grpc::Status status;
  stream_->Finish(&status, this);
  Completed(queue_);
  return FromGrpc(status);
}

void TestPlayer::Hello(const std::string& token, bool text) {
  v1::PlayRequest request;
  request.mutable_hello()->set_token(token);
  request.mutable_hello()->set_text(text);
  SendBytes(request.SerializeAsString());
}

void TestPlayer::Command(uint64_t id, const std::string& text, uint64_t acknowledge) {
  v1::PlayRequest request;
  request.mutable_command()->set_id(id);
  request.mutable_command()->set_text(text);
  request.set_acknowledge(acknowledge);
  SendBytes(request.SerializeAsString());
}

void TestPlayer::Steer(uint32_t number, float heading, uint64_t acknowledge) {
  v1::PlayRequest request;
  request.mutable_steer()->set_number(number);
  request.mutable_steer()->set_heading(heading);
  request.set_acknowledge(acknowledge);
  SendBytes(request.SerializeAsString());
}

void TestPlayer::Heartbeat() {
  v1::PlayRequest request;
  request.mutable_heartbeat();
  SendBytes(request.SerializeAsString());
}

void TestPlayer::Acknowledge(uint64_t id) {
  v1::PlayRequest request;
  request.set_acknowledge(id);
  SendBytes(request.SerializeAsString());
}

bool TestPlayer::Read(v1::PlayResponse& frame) {
  std::string bytes;
  if (!ReadBytes(bytes)) return false;
  EXPECT_TRUE(frame.ParseFromString(bytes));
  EXPECT_EQ(frame.number(), ++frames_);
  EXPECT_GT(frame.time_ms(), 0);
  return true;
}

v1::PlayResponse TestPlayer::Next() {
  v1::PlayResponse frame;
  if (!Read(frame)) throw std::runtime_error("the stream ended: " + Finish().ToString());
  return frame;
}

std::vector<uint64_t> TestPlayer::Results(size_t count) {
  std::vector<uint64_t> ids;
  while (ids.size() < count) {
    const v1::PlayResponse frame = Next();
    for (const v1::Result& result : frame.results()) ids.push_back(result.command_id());
  }
  return ids;
}

TestPlayer::Ending TestPlayer::ReadToEnd() {
  Ending ending;
  for (v1::PlayResponse frame; Read(frame);) {
    for (const v1::Result& result : frame.results()) ending.results.push_back(result.command_id());
    ending.closed = frame.closed();
  }
  ending.status = Finish();
  return ending;
}

void TestPlayer::AwaitHeartbeats(int count) {
  for (int i = 0; i < count; ++i) {
    v1::PlayResponse frame = Next();
    frame.clear_number();
    frame.clear_time_ms();
    EXPECT_EQ(frame.ShortDebugString(), "");
  }
}

GatewayTest::GatewayTest()
    : writer(std::make_unique<Writer>(OpenStore(dir / "world.db", Access::kServe).value(),
                                      Writer::Mode::kThreaded, meter)) {
  log::Configure(log::Level::kError, log::Format::kLogfmt);
  options.listen.port = 0;
  options.admin_listen.port = 0;
  options.admin_token = kAdminToken;
  options.sweep_interval = Millis(5);
  // No test meets a time limit that it has not shortened, however slow the machine.
  options.hello_timeout = options.welcome_timeout = options.heartbeat_interval =
      options.max_outbox_age = options.close_grace = options.close_linger = std::chrono::hours(1);
}

GatewayTest::~GatewayTest() {
  gateway.reset();
  for (const auto& session : world_service.sessions.Get()) EXPECT_EQ(session->seen.Get().ends, 1);
  auto gauges = meter.readings.Get().gauges;
  for (const Gauge gauge : {Gauge::kPlayers, Gauge::kQueuedCommands, Gauge::kQueuedOutboxBytes,
                            Gauge::kAnonymousStreams}) {
    EXPECT_EQ(gauges[gauge], 0) << "gauge " << static_cast<int>(gauge);
  }
}

absl::Status GatewayTest::TryStart() {
  auto started = Gateway::Start(options, world_service, *writer, meter);
  if (!started.ok()) return started.status();
  gateway = *std::move(started);
  return absl::OkStatus();
}

void GatewayTest::Start() {
  if (const absl::Status status = TryStart(); !status.ok()) {
    throw std::runtime_error(status.ToString());
  }
}

absl::StatusOr<v1::IssueTokenResponse> GatewayTest::IssueToken(
    const v1::IssueTokenRequest& request) {
  return Call<v1::IssueTokenResponse>(gateway->admin_address(), "/umwelt.v1.Admin/IssueToken",
                                      request, AsAdmin());
}

std::string GatewayTest::TokenFor(const std::string& name) {
  v1::IssueTokenRequest request;
  request.set_name(name);
  return IssueToken(request).value().token();
}

std::unique_ptr<TestPlayer> GatewayTest::Enter(const std::string& name) {
  auto player = std::make_unique<TestPlayer>(gateway->address());
  player->Hello(TokenFor(name));
  EXPECT_EQ(player->Next().welcome().name(), name);
  return player;
}

TestPlayer::Ending GatewayTest::ExpectClosed(TestPlayer& player, v1::CloseReason reason,
                                             grpc::StatusCode code, const std::string& words) {
  TestPlayer::Ending ending = player.ReadToEnd();
  const std::string& name = v1::CloseReason_Name(reason);
  EXPECT_EQ(v1::CloseReason_Name(ending.closed.reason()), name);
  EXPECT_THAT(ending.closed.message(), HasSubstr(words));
  EXPECT_THAT(ending.status, FailsWith(code, code == grpc::OK ? "" : ending.closed.message()));
  EXPECT_TRUE(meter.AwaitClose(Lowercase(name.substr(std::string("CLOSE_REASON_").size()))));
  return ending;
}

}  // namespace umwelt
