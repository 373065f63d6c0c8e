#include "loadtest/simulator/cluster/peer_sockets.h"

#include <list>
#include <string>

#include "loadtest/simulator/machines/server.h"

namespace umwelt::sim {
namespace {

// As for gRPC's channels.
constexpr Span kDialTimeout = Millis(500);
constexpr Span kPeerConnectTimeout = std::chrono::seconds(3);

bool ReadMessage(Socket& socket, google::protobuf::MessageLite& message, Span until = kNever) {
  const std::optional<std::string> bytes = socket.ReceiveWithPings(until);
  return bytes && message.ParseFromString(*bytes);
}

peer::PeerStream StreamOf(const SocketPtr& socket) {
  return {[socket](v1::PeerBatch& batch) { return ReadMessage(*socket, batch); },
          [socket](const v1::PeerBatch& batch) { return socket->Send(batch.SerializeAsString()); },
          [socket] { socket->Close(); }};
}

class SimulatedChannel final : public peer::PeerChannel {
 public:
  SimulatedChannel(Network& network, int host) : network_(network), host_(host) {}

  bool AwaitConnected() override {
    const absl::StatusOr<SocketPtr> probe =
        network_.Connect(host_, Port::kRun, kPeerConnectTimeout);
    if (probe.ok()) (*probe)->Close();
    return probe.ok();
  }

  absl::Status Greet(const v1::PeerGreeting& greeting, Millis timeout) override {
    return Call<v1::PeerGreeting>(Port::kGreet, greeting, timeout).status();
  }

  absl::Status Converse(const std::function<void(const peer::PeerStream&)>& use) override {
    const absl::StatusOr<SocketPtr> socket = network_.Connect(host_, Port::kConverse, kDialTimeout);
    if (!socket.ok()) return socket.status();
    use(StreamOf(*socket));
    (*socket)->Close();
    return (*socket)->status();
  }

  absl::StatusOr<v1::AdminCallResult> Run(const v1::AdminCall& admin_call,
                                          Millis timeout) override {
    return Call<v1::AdminCallResult>(Port::kRun, admin_call, timeout);
  }

 private:
  template <typename Response>
  absl::StatusOr<Response> Call(Port port, const google::protobuf::MessageLite& request,
                                Span timeout) {
    const Span until = network_.scheduler().now() + timeout;
    const absl::StatusOr<SocketPtr> connected = network_.Connect(host_, port, kDialTimeout);
    if (!connected.ok()) return connected.status();
    Socket& socket = **connected;
    socket.Send(request.SerializeAsString());
    Response response;
    const bool answered = ReadMessage(socket, response, until);
    socket.Close(absl::DeadlineExceededError("it took too long"));
    if (!answered) return socket.status();
    return response;
  }

  Network& network_;
  const int host_;
};

class PeerSockets final : public peer::PeerNetwork {
 public:
  explicit PeerSockets(Network& network)
      : network_(network), process_(network.scheduler().current()) {}

  peer::Contact self() const override {
    return {.name = process_.name(), .address = std::to_string(process_.host())};
  }

  void Serve(peer::PeerServer& server) override {
    AnswerCalls(Port::kGreet, server, &peer::PeerServer::OnGreet);
    AnswerCalls(Port::kRun, server, &peer::PeerServer::OnRun);
    servers_.emplace_back(network_, Port::kConverse, [&server](const SocketPtr& socket) {
      return server.OnConverse(StreamOf(socket));
    });
  }

  std::shared_ptr<peer::PeerChannel> Connect(const std::string& address) override {
    return std::make_shared<SimulatedChannel>(network_, std::stoi(address));
  }

  void Close() override { servers_.clear(); }

 private:
  template <typename Request, typename Response>
  void AnswerCalls(Port port, peer::PeerServer& server,
                   absl::StatusOr<Response> (peer::PeerServer::*handle)(const Request&)) {
    servers_.emplace_back(network_, port, [&server, handle](const SocketPtr& socket) {
      Request request;
      if (!ReadMessage(*socket, request)) return socket->status();
      const absl::StatusOr<Response> response = (server.*handle)(request);
      if (response.ok()) socket->Send(response->SerializeAsString());
      return response.status();
    });
  }

  Network& network_;
  const Process& process_;
  std::list<Server> servers_;
};

}  // namespace

std::unique_ptr<peer::PeerNetwork> OpenPeerSockets(Network& network) {
  return std::make_unique<PeerSockets>(network);
}

}  // namespace umwelt::sim
