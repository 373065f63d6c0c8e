#include "services/cluster/mesh/mesh.h"

#include <algorithm>
#include <utility>

#include "services/cluster/mesh/protocol.h"
#include "services/logging/log.h"

namespace umwelt::peer {
namespace {

constexpr size_t kMaxCausesLogged = 8;
constexpr Millis kRedialInterval(100);
constexpr Millis kGreetingTimeout = std::chrono::seconds(2);
// Longer than the timeout for a Place, and shorter than that of `umwelt admin`.
constexpr Millis kCallTimeout = std::chrono::seconds(15);

absl::Status StillStarting() { return absl::UnavailableError("it is still starting"); }

}  // namespace

Mesh::Mesh(std::unique_ptr<PeerNetwork> network, Meter& meter)
    : network_(std::move(network)), meter_(meter), links_(meter), self_(network_->self()) {
  network_->Serve(*this);
}

Contact Mesh::self() const {
  const std::scoped_lock lock(mutex_);
  return self_;
}

absl::Status Mesh::Greet(const Contact& other) {
  const auto channel = network_->Connect(other.address);
  if (!channel->AwaitConnected()) return absl::UnavailableError("it cannot be connected to");
  return channel->Greet(Greeting(), kGreetingTimeout);
}

void Mesh::Serve(NodeId self, PeerListener& listener) {
  const std::scoped_lock lock(mutex_);
  self_.id = self;
  listener_ = &listener;
}

void Mesh::SetPeers(const std::vector<Contact>& others) {
  std::vector<std::unique_ptr<Dialer>> retired;  // They end outside the lock.
  const std::scoped_lock lock(mutex_);
  others_ = others;
  peers_changed_.NotifyAll();
  for (auto& [id, dialer] : dialers_) {
    dialer->wanted = std::ranges::count(others, id, &Contact::id) > 0;
    if (!dialer->wanted && !dialer->busy) retired.push_back(std::move(dialer));
  }
  std::erase_if(dialers_, [](const auto& entry) { return entry.second == nullptr; });
  for (const Contact& other : others) {
    if (other.id > self_.id || dialers_.contains(other.id)) continue;
    Dialer& dialer = *(dialers_[other.id] = std::make_unique<Dialer>());
    dialer.contact = other;
    dialer.channel = network_->Connect(other.address);
    dialer.ticker.Start("dialer", kRedialInterval, [this, &dialer] { Redial(dialer); });
  }
}

void Mesh::Close() {
  links_.Close();
  std::unique_lock lock(mutex_);
  const auto dialers = std::exchange(dialers_, {});
  for (const auto& [id, dialer] : dialers) dialer->wanted = false;
  closed_ = true;
  peers_changed_.NotifyAll();
  lock.unlock();
  network_->Close();
}

absl::StatusOr<v1::AdminCallResult> Mesh::Call(NodeId to, const v1::AdminCall& admin_call) {
  const std::vector<LinkedNode> linked = links_.Linked();
  const auto other = std::ranges::find(linked, to, &Contact::id);
  if (other == linked.end()) return Unreachable(NameOf(to));
  // It may be evicted meanwhile, and its name forgotten.
  if (!other->channel->AwaitConnected()) return Unreachable(other->name);
  absl::StatusOr<v1::AdminCallResult> result = other->channel->Run(admin_call, kCallTimeout);
  if (result.ok()) return result;
  return absl::UnavailableError(
      fmt::format("node \"{}\" has not answered ({}); the request may yet be carried out",
                  other->name, std::string(result.status().message())));
}

std::vector<NodeId> Mesh::Others() const {
  std::set<NodeId> all;
  for (const Contact& other : links_.Linked()) all.insert(other.id);
  const std::scoped_lock lock(mutex_);
  for (const Contact& other : others_) all.insert(other.id);
  return {all.begin(), all.end()};
}

absl::StatusOr<v1::PeerGreeting> Mesh::OnGreet(const v1::PeerGreeting& greeting) {
  v1::PeerGreeting ours = Greeting();
  if (absl::Status status = CheckProtocol(ours, greeting); !status.ok()) return Refuse(status);
  return ours;
}

absl::Status Mesh::OnConverse(const PeerStream& stream) {
  v1::PeerBatch batch;
  if (listener_ == nullptr || !stream.read(batch)) return StillStarting();
  const v1::PeerGreeting theirs = batch.greeting();
  const absl::StatusOr<v1::PeerGreeting> ours = OnGreet(theirs);
  if (!ours.ok()) return ours.status();
  if (theirs.callee() != ours->node())
    return absl::NotFoundError("another node has its address now");
  const Contact caller{NodeId{theirs.node()}, theirs.name(), theirs.address()};
  if (!AwaitListed(caller)) {
    return Refuse(absl::FailedPreconditionError(
        "the caller is not in this node's database. Is its own a copy of that?"));
  }
  *batch.mutable_greeting() = *ours;
  if (stream.write(batch)) RunLink(caller, stream);
  return absl::OkStatus();
}

absl::StatusOr<v1::AdminCallResult> Mesh::OnRun(const v1::AdminCall& admin_call) {
  if (listener_ == nullptr) return StillStarting();
  return listener_.load()->Serve(admin_call);
}

v1::PeerGreeting Mesh::Greeting() const {
  const Contact contact = self();
  v1::PeerGreeting greeting;
  greeting.set_oldest_protocol(kOldestProtocol);
  greeting.set_newest_protocol(kNewestProtocol);
  greeting.set_node(Raw(contact.id));
  greeting.set_name(contact.name);
  greeting.set_address(contact.address);
  return greeting;
}

void Mesh::Redial(Dialer& dialer) {
  std::unique_lock lock(mutex_);
  if (!dialer.wanted) return;
  dialer.busy = true;
  lock.unlock();
  const absl::Status status = Dial(dialer);
  const std::string cause(status.message());
  if (status.ok()) {
    dialer.failures.clear();
  } else if (dialer.failures.size() < kMaxCausesLogged && dialer.failures.insert(cause).second) {
    log::Warning("peer unreachable", {{"node", dialer.contact.name}, {"cause", cause}});
  }
  lock.lock();
  dialer.busy = false;
}

absl::Status Mesh::Dial(const Dialer& dialer) {
  bool linked = false;
  const absl::Status status = dialer.channel->Converse([&](const PeerStream& stream) {
    v1::PeerBatch batch;
    *batch.mutable_greeting() = Greeting();
    batch.mutable_greeting()->set_callee(Raw(dialer.contact.id));
    linked = stream.write(batch) && stream.read(batch);
    if (linked) RunLink(dialer.contact, stream);
  });
  return linked ? absl::OkStatus() : status;
}

void Mesh::RunLink(const Contact& other, const PeerStream& stream) {
  links_.RunLink({other, network_->Connect(other.address)}, stream, *listener_);
}

// A node on a copy of the database knows the secret and the addresses too, and its announcements
// must not be believed. A node that has just joined is listed by the next SetPeers, so this waits.
bool Mesh::AwaitListed(const Contact& caller) {
  const auto is_caller = [&](const Contact& other) {
    return other.id == caller.id && other.address == caller.address;
  };
  std::unique_lock lock(mutex_);
  return peers_changed_.Await(
      lock, [&] { return closed_ || std::ranges::any_of(others_, is_caller); },
      SteadyClock::now() + kGreetingTimeout);
}

std::string Mesh::NameOf(NodeId node) const {
  const std::scoped_lock lock(mutex_);
  const auto other = std::ranges::find(others_, node, &Contact::id);
  return other != others_.end() ? other->name : "?";
}

absl::Status Mesh::Unreachable(const std::string& name) const {
  return absl::UnavailableError(
      fmt::format("node \"{}\" cannot be reached from \"{}\"", name, self().name));
}

// The caller is told why, and logs that.
absl::Status Mesh::Refuse(absl::Status status) {
  meter_.Count(Counter::kPeersRefused, 1);
  return status;
}

}  // namespace umwelt::peer
