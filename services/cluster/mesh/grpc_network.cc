#include "services/cluster/mesh/grpc_network.h"

#include <algorithm>
#include <atomic>
#include <optional>
#include <utility>

#include <fmt/format.h>

#include "services/client/channel.h"
#include "services/cluster/mesh/port.h"
#include "services/rpc/library_logs.h"
#include "services/rpc/secrets.h"
#include "services/rpc/service.h"
#include "umwelt/v1/cluster.grpc.pb.h"

namespace umwelt::peer {
namespace {

constexpr Millis kConnectTimeout(500);

std::chrono::system_clock::time_point After(Millis span) {
  return std::chrono::system_clock::now() + span;
}

absl::Status CheckSecret(const std::string& secret) {
  const auto fits_header = [](char c) { return c > ' ' && c <= '~'; };
  if (secret.size() >= kMinSecretLength && std::ranges::all_of(secret, fits_header)) return {};
  return absl::InvalidArgumentError(fmt::format(
      "a cluster needs UMWELT_CLUSTER_SECRET, the same on every node: at least {} characters of "
      "ASCII, with no spaces. `openssl rand -hex 32` makes one",
      kMinSecretLength));
}

template <typename Stream, typename Context>
PeerStream StreamOf(Stream& stream, Context& call) {
  return {[&stream](v1::PeerBatch& batch) { return stream.Read(&batch); },
          [&stream](const v1::PeerBatch& batch) { return stream.Write(batch); },
          [&call] { call.TryCancel(); }};
}

class GrpcChannel final : public PeerChannel {
 public:
  GrpcChannel(std::string address, const Options& options,
              const std::shared_ptr<grpc::ChannelCredentials>& credentials)
      : address_(std::move(address)),
        secret_(options.secret),
        channel_(ChannelTo(address_, options, credentials)) {}

  bool AwaitConnected() override { return AwaitConnection(*channel_); }

  absl::Status Greet(const v1::PeerGreeting& greeting, Millis timeout) override {
    v1::PeerGreeting answer;
    return FromGrpc(v1::Peer::NewStub(channel_)->Greet(NewCall(timeout).get(), greeting, &answer));
  }

  absl::Status Converse(const std::function<void(const PeerStream&)>& use) override {
    // On a channel that has failed, the call fails at once and says why.
    if (!channel_->WaitForConnected(After(kConnectTimeout)) &&
        channel_->GetState(false) != GRPC_CHANNEL_TRANSIENT_FAILURE) {
      return absl::UnavailableError("there is no answer from " + address_);
    }
    const auto call = NewCall(std::nullopt);
    const auto stream = v1::Peer::NewStub(channel_)->Converse(call.get());
    use(StreamOf(*stream, *call));
    return FromGrpc(stream->Finish());
  }

  absl::StatusOr<v1::AdminCallResult> Run(const v1::AdminCall& admin_call,
                                          Millis timeout) override {
    v1::AdminCallResult result;
    const grpc::Status status =
        v1::Peer::NewStub(channel_)->Run(NewCall(timeout).get(), admin_call, &result);
    if (!status.ok()) return FromGrpc(status);
    return result;
  }

 private:
  std::unique_ptr<grpc::ClientContext> NewCall(std::optional<Millis> timeout) const {
    auto call = std::make_unique<grpc::ClientContext>();
    call->AddMetadata("authorization", "Bearer " + secret_);
    if (timeout) call->set_deadline(After(*timeout));
    return call;
  }

  const std::string address_;
  const std::string secret_;
  const std::shared_ptr<grpc::Channel> channel_;
};

// A streamed method reads its request itself, so it can check the secret first.
class GrpcPort final : public GrpcNetwork, private v1::Peer::StreamedUnaryService {
 public:
  GrpcPort(Options options, std::shared_ptr<grpc::ChannelCredentials> credentials, Meter& meter)
      : options_(std::move(options)),
        credentials_(std::move(credentials)),
        meter_(meter),
        connections_("peer", PrivatePortLimits(), {}, meter) {}

  ~GrpcPort() override { Close(); }

  absl::Status Listen() {
    auto port = OpenPort(options_, *this, connections_, meter_);
    if (!port.ok()) return port.status();
    port_ = *std::move(port);
    const absl::StatusOr<Address> advertised = Advertised(options_, bound());
    if (!advertised.ok()) return advertised.status();
    self_.address = advertised->ToString();
    self_.name =
        options_.name.empty() ? fmt::format("{}:{}", HostName(), bound().port) : options_.name;
    return absl::OkStatus();
  }

  Address bound() const override { return port_.acceptor->address(); }
  Contact self() const override { return self_; }
  void Serve(PeerServer& server) override { server_ = &server; }

  std::shared_ptr<PeerChannel> Connect(const std::string& address) override {
    return std::make_shared<GrpcChannel>(address, options_, credentials_);
  }

  void Close() override {
    const auto server = std::exchange(port_.server, nullptr);
    if (server == nullptr) return;
    port_.acceptor->Stop();
    server->Shutdown(After(Millis(0)));
  }

 private:
  absl::Status Admit(const grpc::ServerContext& call) {
    const auto header = call.client_metadata().find("authorization");
    if (header == call.client_metadata().end() ||
        !SameSecret({header->second.data(), header->second.size()}, "Bearer " + options_.secret)) {
      meter_.Count(Counter::kPeersRefused, 1);
      return absl::UnauthenticatedError("the cluster secret is wrong");
    }
    connections_.PinPermanently(call.peer());
    return server_ != nullptr ? absl::OkStatus() : absl::UnavailableError("it is still starting");
  }

  template <typename Request, typename Response>
  grpc::Status Answer(const grpc::ServerContext& call,
                      grpc::ServerUnaryStreamer<Request, Response>& stream,
                      absl::StatusOr<Response> (PeerServer::*handle)(const Request&)) {
    if (const absl::Status admitted = Admit(call); !admitted.ok()) return ToGrpc(admitted);
    Request request;
    if (!stream.Read(&request)) return {grpc::StatusCode::INVALID_ARGUMENT, "no request came"};
    const absl::StatusOr<Response> response = (server_.load()->*handle)(request);
    if (response.ok()) stream.Write(*response);
    return ToGrpc(response.status());
  }

  grpc::Status StreamedGreet(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::PeerGreeting, v1::PeerGreeting>* stream) override {
    return Answer(*call, *stream, &PeerServer::OnGreet);
  }

  grpc::Status StreamedRun(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::AdminCall, v1::AdminCallResult>* stream) override {
    return Answer(*call, *stream, &PeerServer::OnRun);
  }

  grpc::Status Converse(grpc::ServerContext* call,
                        grpc::ServerReaderWriter<v1::PeerBatch, v1::PeerBatch>* stream) override {
    if (const absl::Status admitted = Admit(*call); !admitted.ok()) return ToGrpc(admitted);
    return ToGrpc(server_.load()->OnConverse(StreamOf(*stream, *call)));
  }

  const Options options_;
  const std::shared_ptr<grpc::ChannelCredentials> credentials_;
  Meter& meter_;
  ConnectionTracker connections_;
  std::atomic<PeerServer*> server_ = nullptr;
  Port port_;
  Contact self_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<GrpcNetwork>> GrpcNetwork::Open(Options options, Meter& meter) {
  RouteLibraryLogs();
  if (absl::Status status = CheckSecret(options.secret); !status.ok()) return status;
  auto credentials = CredentialsFor({.tls = !options.tls_cert.empty(), .tls_ca = options.tls_ca});
  if (!credentials.ok()) return credentials.status();
  auto port = std::make_unique<GrpcPort>(std::move(options), *std::move(credentials), meter);
  if (absl::Status status = port->Listen(); !status.ok()) return status;
  return std::unique_ptr<GrpcNetwork>(std::move(port));
}

}  // namespace umwelt::peer
