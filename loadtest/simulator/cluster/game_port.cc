#include "loadtest/simulator/cluster/game_port.h"

#include <memory>
#include <utility>
#include <vector>

#include "umwelt/v1/game.pb.h"

namespace umwelt::sim {
namespace {

class SocketStream final : public PlayerStream {
 public:
  explicit SocketStream(SocketPtr socket) : socket_(std::move(socket)) {}

  void Welcome(uint64_t next_command_id, std::vector<v1::Result> unacknowledged) override {
    v1::PlayResponse frame;
    frame.mutable_welcome()->set_next_command_id(next_command_id);
    frame.mutable_results()->Assign(unacknowledged.begin(), unacknowledged.end());
    socket_->Send(frame.SerializeAsString());
  }

  // Protobuf merges concatenated messages.
  void Deliver(Frame frame) override {
    std::string bytes;
    for (const EncodedPercept& percept : frame.percepts) bytes += *percept;
    v1::PlayResponse results;
    results.mutable_results()->Assign(frame.results.begin(), frame.results.end());
    socket_->Send(bytes + results.SerializeAsString());
  }

  void Notify(const v1::Notice& notice) override {
    v1::PlayResponse frame;
    *frame.mutable_notice() = notice;
    socket_->Send(frame.SerializeAsString());
  }

  void Close(v1::CloseReason reason, const std::string& message) override {
    socket_->Close(reason == v1::CLOSE_REASON_UNAVAILABLE ? absl::UnavailableError(message)
                                                          : absl::AbortedError(message));
  }

 private:
  const SocketPtr socket_;
};

}  // namespace

// There are no pings, so the stream of a client that has vanished stays open, as it would for long.
absl::Status GamePort::Play(const SocketPtr& socket) {
  v1::PlayRequest request;
  const std::optional<std::string> hello = socket->Receive();
  if (!hello || !request.ParseFromString(*hello)) return socket->status();
  const absl::StatusOr<Account> account = LogIn(request.hello().token());
  if (!account.ok()) return absl::UnavailableError(account.status().message());
  if (socket->ended()) return socket->status();
  const std::shared_ptr<Session> session =
      node_.Join(account->character, {.acknowledged = request.acknowledge()},
                 std::make_shared<SocketStream>(socket));
  for (Span heartbeat = scheduler_.now() + kHeartbeat; !socket->ended();) {
    if (const std::optional<std::string> bytes = socket->Receive(heartbeat)) {
      request.ParseFromString(*bytes);
      session->Acknowledge(request.acknowledge());
      session->Submit(request.command());
    } else {
      socket->Send(std::string());
      heartbeat = scheduler_.now() + kHeartbeat;
    }
  }
  session->End();
  return socket->status();
}

absl::StatusOr<Account> GamePort::LogIn(const std::string& name) {
  return writer_.Call([&](Store& store) -> absl::StatusOr<Account> {
    absl::StatusOr<Account> known = store.FindAccount(name);
    if (!absl::IsNotFound(known.status())) return known;
    absl::StatusOr<v1::Row> character = node_.NewCharacterRow(name, name, "");
    if (!character.ok()) return character.status();
    return store.CreateAccount(name, "", *std::move(character));
  });
}

}  // namespace umwelt::sim
