#include "loadtest/simulator/cluster/database_host.h"

#include <string>
#include <utility>

#include "loadtest/simulator/cluster/rare_states.h"

namespace umwelt::sim {
namespace {

// As in pg::Connection, both for connecting and for an answer.
constexpr Span kDatabaseTimeout = std::chrono::seconds(4);

absl::Status CannotReach(const absl::Status& cause) {
  return absl::UnavailableError("cannot reach the database: " + std::string(cause.message()));
}

}  // namespace

class DatabaseHost::Link final : public DatabaseLink {
 public:
  explicit Link(DatabaseHost& host) : host_(host), scheduler_(host.network_.scheduler()) {}

  ~Link() override {
    if (near_ != nullptr) near_->Close();
  }

  absl::Status Run(Statement statement, bool owns) override {
    if (absl::Status connected = Connect(); !connected.ok()) return CannotReach(connected);
    const Span until = scheduler_.now() + kDatabaseTimeout;
    const auto run = [&host = host_, far = far_, session = session_,
                      statement = std::move(statement)] {
      statement(session);
      Answer(host, *far);
    };
    if (owns) {
      near_->Send(run);
    } else {
      // A transaction takes round trips, and ends only if both ends are still there.
      near_->Send([far = far_] { far->Send(std::string()); });
      if (near_->Receive(until) && !far_->ended()) run();
    }
    if (near_->Receive(until)) return absl::OkStatus();
    near_->Close(absl::UnavailableError("it did not answer in time"));
    return CannotReach(near_->status());
  }

 private:
  static void Answer(DatabaseHost& host, Socket& far) {
    Random& random = host.network_.scheduler().random();
    if (!random.Chance(host.losing_)) {
      far.Send(std::string());
      return;
    }
    host.timeline_.Reach(state::kAnswerLost);
    // Otherwise the node waits for its timeout.
    if (random.Chance(0.9)) far.Close();
  }

  absl::Status Connect() {
    if (near_ != nullptr && !near_->ended()) return absl::OkStatus();
    auto socket = host_.network_.Connect(host_.host_, Port::kDatabase, kDatabaseTimeout);
    if (!socket.ok()) return socket.status();
    near_ = *std::move(socket);
    far_ = host_.accepted_;
    session_ = std::make_shared<DatabaseSession>();
    far_->WhenEnded([session = session_] { session->open = false; });
    return absl::OkStatus();
  }

  DatabaseHost& host_;
  Scheduler& scheduler_;
  SocketPtr near_;
  SocketPtr far_;
  std::shared_ptr<DatabaseSession> session_;
};

DatabaseHost::DatabaseHost(Network& network, int host, Timeline& timeline,
                           DatabaseObserver& observer)
    : network_(network),
      host_(host),
      timeline_(timeline),
      database_([this] { return network_.scheduler().outside().WallTime() + clock_offset_; },
                observer) {
  Start();
}

std::unique_ptr<DatabaseLink> DatabaseHost::NewLink() { return std::make_unique<Link>(*this); }

void DatabaseHost::Stop() {
  if (stops_++ == 0) network_.Kill(*process_);
}

void DatabaseHost::Start() {
  if (--stops_ > 0) return;
  process_ = &network_.scheduler().NewProcess("database", host_);
  network_.Listen(*process_, Port::kDatabase,
                  [this](SocketPtr socket) { accepted_ = std::move(socket); });
}

}  // namespace umwelt::sim
