#include "tests/services/gateway/wires.h"

#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>

#include <optional>
#include <stdexcept>

#include <absl/strings/ascii.h>
#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>
#include <google/protobuf/util/json_util.h>
#include <grpcpp/create_channel.h>
#include <grpcpp/security/credentials.h>
#include <httplib.h>

#include "services/client/channel.h"
#include "services/rpc/service.h"
#include "tests/services/gateway/fakes.h"
#include "tests/support/websocket_client.h"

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

std::string ToJson(const google::protobuf::Message& message) {
  std::string json;
  EXPECT_TRUE(google::protobuf::util::MessageToJsonString(message, &json).ok());
  return json;
}

void ReadJson(const std::string& json, google::protobuf::Message& message) {
  EXPECT_TRUE(google::protobuf::util::JsonStringToMessage(json, &message).ok()) << json;
}

absl::Status StatusOfErrorBody(const std::string& json) {
  google::protobuf::Struct error;
  ReadJson(json, error);
  for (int number = 1; number <= grpc::UNAUTHENTICATED; ++number) {
    const auto code = static_cast<absl::StatusCode>(number);
    if (absl::StatusCodeToString(code) == error.fields().at("code").string_value())
      return {code, error.fields().at("message").string_value()};
  }
  throw std::runtime_error("an error has no known code: " + json);
}

absl::Status CallByPost(const Address& address, const std::string& grpc_path,
                        const google::protobuf::Message& request, const Metadata& metadata,
                        google::protobuf::Message& response) {
  std::string name;
  for (const char c : grpc_path.substr(grpc_path.rfind('/') + 1)) {
    if (absl::ascii_isupper(c) && !name.empty()) name += '-';
    name += absl::ascii_tolower(c);
  }
  httplib::Client client(address.host, address.port);
  client.set_read_timeout(kTestTimeout);
  const httplib::Result result = client.Post("/v1/" + name, {metadata.begin(), metadata.end()},
                                             ToJson(request), "application/json");
  if (!result) return absl::UnavailableError(httplib::to_string(result.error()));
  if (result->status != 200) return StatusOfErrorBody(result->body);
  ReadJson(result->body, response);
  return absl::OkStatus();
}

class WebStream final : public TestStream {
 public:
  WebStream(const TestPort& port, const Metadata& metadata)
      : json_(port.wire == Wire::kWebJson), client_(DialTcp(port.address)) {
    client_.SendHandshake(json_ ? "umwelt.v1.json" : "umwelt.v1.proto", metadata);
    EXPECT_THAT(client_.ReadHttpHead().value_or(""), testing::StartsWith("HTTP/1.1 101"));
  }

  void SendBytes(const std::string& bytes) override {
    v1::PlayRequest request;
    if (json_ && request.ParseFromString(bytes)) {
      client_.Send(WebSocketClient::kText, ToJson(request));
    } else {
      client_.Send(WebSocketClient::kBinary, bytes);
    }
  }
  void HalfClose() override { client_.Send(WebSocketClient::kText, ""); }
  void Cancel() override { shutdown(client_.socket(), SHUT_RDWR); }

  bool ReadBytes(std::string& bytes) override {
    std::optional<WebSocketClient::Frame> frame = client_.ReadFrame();
    for (; frame && frame->opcode == WebSocketClient::kPing; frame = client_.ReadFrame())
      client_.Send(WebSocketClient::kPong, frame->payload);
    if (!frame) return false;
    if (frame->opcode == WebSocketClient::kClose) {
      status_ = StatusOf(*frame);
      client_.Send(WebSocketClient::kClose, frame->payload);
      EXPECT_EQ(client_.ReadToEnd(), "");
      Cancel();
      return false;
    }
    EXPECT_EQ(frame->opcode, json_ ? WebSocketClient::kText : WebSocketClient::kBinary);
    bytes = std::move(frame->payload);
    if (!json_) return true;
    v1::PlayResponse response;
    ReadJson(bytes, response);
    bytes = response.SerializeAsString();
    return true;
  }

  absl::Status Finish() override { return status_; }

 private:
  static absl::Status StatusOf(const WebSocketClient::Frame& close) {
    if (close.code() == 1000) return absl::OkStatus();
    if (close.code() < 4000) return absl::UnknownError(std::to_string(close.code()));
    return {static_cast<absl::StatusCode>(close.code() - 4000), close.reason()};
  }

  const bool json_;
  WebSocketClient client_;
  absl::Status status_ = absl::UnavailableError("there was no Close frame");
};

}  // namespace

UniqueFd DialTcp(const Address& address) {
  const addrinfo hints = {.ai_socktype = SOCK_STREAM};
  addrinfo* found = nullptr;
  if (getaddrinfo(address.host.c_str(), std::to_string(address.port).c_str(), &hints, &found) != 0)
    throw std::runtime_error("no such host: " + address.host);
  const std::shared_ptr<addrinfo> to(found, freeaddrinfo);
  UniqueFd fd(socket(to->ai_family, SOCK_STREAM | SOCK_CLOEXEC, 0));
  const timeval timeout{.tv_sec = kTestTimeout.count()};
  const int window = 64 << 10;
  const int on = 1;
  setsockopt(fd.get(), SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
  setsockopt(fd.get(), SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
  setsockopt(fd.get(), SOL_SOCKET, SO_RCVBUF, &window, sizeof window);
  setsockopt(fd.get(), IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
  EXPECT_EQ(connect(fd.get(), to->ai_addr, to->ai_addrlen), 0);
  return fd;
}

absl::Status CallUnary(const TestPort& port, const std::string& path,
                       const google::protobuf::Message& request, const Metadata& metadata,
                       google::protobuf::Message& response) {
  if (port.wire != Wire::kGrpc) return CallByPost(port.address, path, request, metadata, response);
  const auto bytes = CallRaw(port.address, path, request.SerializeAsString(), metadata);
  EXPECT_TRUE(!bytes.ok() || response.ParseFromString(*bytes));
  return bytes.status();
}

std::unique_ptr<TestStream> OpenPlay(const TestPort& port, const Metadata& metadata) {
  if (port.wire != Wire::kGrpc) return std::make_unique<WebStream>(port, metadata);
  return std::make_unique<RawCall>(Dial(port.address), kPlayPath, metadata);
}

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

}  // namespace umwelt
