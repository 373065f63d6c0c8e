#include "services/cluster/mesh/mesh.h"

#include <algorithm>
#include <atomic>
#include <condition_variable>
#include <map>
#include <mutex>
#include <set>
#include <utility>

#include "services/client/channel.h"
#include "services/cluster/mesh/links.h"
#include "services/cluster/mesh/port.h"
#include "services/cluster/mesh/protocol.h"
#include "services/logging/log.h"
#include "services/rpc/library_logs.h"
#include "services/rpc/secrets.h"
#include "services/rpc/service.h"
#include "services/system/ticker.h"

namespace umwelt::peer {
namespace {

constexpr size_t kMaxCausesLogged = 8;
constexpr Millis kRedialInterval(100);
constexpr Millis kConnectTimeout(500);
constexpr Millis kGreetingTimeout = std::chrono::seconds(2);
// Longer than the timeout for a Place, and shorter than that of `umwelt admin`.
constexpr Millis kCallTimeout = std::chrono::seconds(15);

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

// A streamed method reads its request itself, so it can check the secret first.
using PeerService = v1::Peer::StreamedUnaryService;

class GrpcMesh final : public Mesh, private PeerService {
 public:
  GrpcMesh(Options options, std::shared_ptr<grpc::ChannelCredentials> credentials, Meter& meter)
      : options_(std::move(options)),
        credentials_(std::move(credentials)),
        meter_(meter),
        links_(meter),
        connections_("peer", PrivatePortLimits(), {}, meter) {}
  ~GrpcMesh() override { Close(); }

  absl::Status Listen() {
    auto port = OpenPort(options_, *this, connections_, meter_);
    if (!port.ok()) return port.status();
    port_ = *std::move(port);
    const absl::StatusOr<Address> advertised = Advertised(options_, bound());
    if (!advertised.ok()) return advertised.status();
    const std::scoped_lock lock(mutex_);
    self_.address = advertised->ToString();
    self_.name =
        options_.name.empty() ? fmt::format("{}:{}", HostName(), bound().port) : options_.name;
    return absl::OkStatus();
  }

  Contact self() const override {
    const std::scoped_lock lock(mutex_);
    return self_;
  }

  Address bound() const override { return port_.acceptor->address(); }

  absl::Status Greet(const Contact& other) override {
    const auto channel = ChannelTo(other.address, options_, credentials_);
    if (!AwaitConnection(*channel)) return absl::UnavailableError("it cannot be connected to");
    v1::PeerGreeting answer;
    return FromGrpc(
        v1::Peer::NewStub(channel)->Greet(NewCall(kGreetingTimeout).get(), Greeting(), &answer));
  }

  void Serve(NodeId self, PeerListener& listener) override {
    const std::scoped_lock lock(mutex_);
    self_.id = self;
    listener_ = &listener;
  }

  void SetPeers(const std::vector<Contact>& others) override {
    std::vector<std::unique_ptr<Dialer>> retired;  // They end outside the lock.
    const std::scoped_lock lock(mutex_);
    others_ = others;
    peers_changed_.notify_all();
    for (auto& [id, dialer] : dialers_) {
      dialer->wanted = std::ranges::count(others, id, &Contact::id) > 0;
      if (!dialer->wanted && !dialer->busy) retired.push_back(std::move(dialer));
    }
    std::erase_if(dialers_, [](const auto& entry) { return entry.second == nullptr; });
    for (const Contact& other : others) {
      if (other.id > self_.id || dialers_.contains(other.id)) continue;
      Dialer& dialer = *(dialers_[other.id] = std::make_unique<Dialer>());
      dialer.contact = other;
      dialer.channel = ChannelTo(other.address, options_, credentials_);
      dialer.ticker.Start(kRedialInterval, [this, &dialer] { Redial(dialer); });
    }
  }

  void Close() override {
    links_.Close();
    std::unique_lock lock(mutex_);
    auto dialers = std::exchange(dialers_, {});
    for (const auto& [id, dialer] : dialers) dialer->wanted = false;
    const auto server = std::exchange(port_.server, nullptr);
    peers_changed_.notify_all();
    lock.unlock();
    if (server == nullptr) return;
    port_.acceptor->Stop();
    server->Shutdown(After(Millis(0)));
  }

  void Send(NodeId to, v1::PeerMessage&& message) override { links_.Send(to, std::move(message)); }

  absl::StatusOr<v1::AdminCallResult> Call(NodeId to, const v1::AdminCall& admin_call) override {
    const std::vector<LinkedNode> linked = links_.Linked();
    const auto other = std::ranges::find(linked, to, &Contact::id);
    if (other == linked.end() || !AwaitConnection(*other->channel)) return Unreachable(to);
    v1::AdminCallResult result;
    const grpc::Status status =
        v1::Peer::NewStub(other->channel)->Run(NewCall(kCallTimeout).get(), admin_call, &result);
    if (status.ok()) return result;
    return absl::UnavailableError(
        fmt::format("node \"{}\" has not answered ({}); the request may yet be carried out",
                    other->name, status.error_message()));
  }

  std::vector<NodeId> Others() const override {
    std::set<NodeId> all;
    for (const Contact& other : links_.Linked()) all.insert(other.id);
    const std::scoped_lock lock(mutex_);
    for (const Contact& other : others_) all.insert(other.id);
    return {all.begin(), all.end()};
  }

 private:
  using PeerService::Greet;

  // Keeps calling one node that joined earlier.
  struct Dialer {
    Contact contact;
    std::shared_ptr<grpc::Channel> channel;
    // Under the mesh's lock.
    bool wanted = true;
    bool busy = false;
    // The errors since the last link, so that each is logged once.
    std::set<std::string> failures;
    Ticker ticker;
  };

  v1::PeerGreeting Greeting() const {
    const Contact contact = self();
    v1::PeerGreeting greeting;
    greeting.set_oldest_protocol(kOldestProtocol);
    greeting.set_newest_protocol(kNewestProtocol);
    greeting.set_node(Raw(contact.id));
    greeting.set_name(contact.name);
    greeting.set_address(contact.address);
    return greeting;
  }

  std::unique_ptr<grpc::ClientContext> NewCall(std::optional<Millis> timeout) const {
    auto call = std::make_unique<grpc::ClientContext>();
    call->AddMetadata("authorization", "Bearer " + options_.secret);
    if (timeout) call->set_deadline(After(*timeout));
    return call;
  }

  absl::Status Unreachable(NodeId node) const {
    const std::scoped_lock lock(mutex_);
    const auto other = std::ranges::find(others_, node, &Contact::id);
    return absl::UnavailableError(fmt::format("node \"{}\" cannot be reached from \"{}\"",
                                              other != others_.end() ? other->name : "?",
                                              self_.name));
  }

  void Redial(Dialer& dialer) {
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

  // Returns OK once a link has been made and has ended.
  absl::Status Dial(const Dialer& dialer) {
    // On a channel that has failed, the call fails at once and says why.
    if (!dialer.channel->WaitForConnected(After(kConnectTimeout)) &&
        dialer.channel->GetState(false) != GRPC_CHANNEL_TRANSIENT_FAILURE) {
      return absl::UnavailableError("there is no answer from " + dialer.contact.address);
    }
    const auto call = NewCall(std::nullopt);
    const auto stream = v1::Peer::NewStub(dialer.channel)->Converse(call.get());
    v1::PeerBatch batch;
    *batch.mutable_greeting() = Greeting();
    batch.mutable_greeting()->set_callee(Raw(dialer.contact.id));
    if (!stream->Write(batch) || !stream->Read(&batch)) return FromGrpc(stream->Finish());
    RunLink(dialer.contact, *stream, *call);
    stream->Finish();
    return absl::OkStatus();
  }

  template <typename Stream, typename Context>
  void RunLink(const Contact& other, Stream& stream, Context& call) {
    links_.RunLink({other, ChannelTo(other.address, options_, credentials_)},
                   {[&stream](v1::PeerBatch& batch) { return stream.Read(&batch); },
                    [&stream](const v1::PeerBatch& batch) { return stream.Write(batch); },
                    [&call] { call.TryCancel(); }},
                   *listener_);
  }

  absl::Status Authorize(const grpc::ServerContext& call) {
    const auto header = call.client_metadata().find("authorization");
    if (header != call.client_metadata().end() &&
        SameSecret({header->second.data(), header->second.size()}, "Bearer " + options_.secret)) {
      connections_.PinPermanently(call.peer());
      return absl::OkStatus();
    }
    return Refuse(absl::UnauthenticatedError("the cluster secret is wrong"));
  }

  absl::Status CheckGreeting(const v1::PeerGreeting& greeting) {
    const absl::Status status = CheckProtocol(Greeting(), greeting);
    return status.ok() ? status : Refuse(status);
  }

  // A node on a copy of the database knows the secret and the addresses too, and its announcements
  // must not be believed. A node that has just joined is listed by the next SetPeers, so this
  // waits.
  bool AwaitListed(const Contact& caller) {
    std::unique_lock lock(mutex_);
    return peers_changed_.wait_for(lock, kGreetingTimeout, [&] {
      return port_.server == nullptr || std::ranges::any_of(others_, [&](const Contact& other) {
               return other.id == caller.id && other.address == caller.address;
             });
    });
  }

  // The caller is told why, and logs that.
  absl::Status Refuse(absl::Status status) {
    meter_.Count(Counter::kPeersRefused, 1);
    return status;
  }

  static grpc::Status NotYet() { return {grpc::StatusCode::UNAVAILABLE, "it is still starting"}; }

  static grpc::Status NoRequest() {
    return {grpc::StatusCode::INVALID_ARGUMENT, "no request came"};
  }

  grpc::Status StreamedGreet(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::PeerGreeting, v1::PeerGreeting>* stream) override {
    if (absl::Status status = Authorize(*call); !status.ok()) return ToGrpc(status);
    v1::PeerGreeting greeting;
    if (!stream->Read(&greeting)) return NoRequest();
    const absl::Status status = CheckGreeting(greeting);
    if (status.ok()) stream->Write(Greeting());
    return ToGrpc(status);
  }

  grpc::Status Converse(grpc::ServerContext* call,
                        grpc::ServerReaderWriter<v1::PeerBatch, v1::PeerBatch>* stream) override {
    if (absl::Status status = Authorize(*call); !status.ok()) return ToGrpc(status);
    v1::PeerBatch batch;
    if (listener_ == nullptr || !stream->Read(&batch)) return NotYet();
    const v1::PeerGreeting theirs = std::exchange(*batch.mutable_greeting(), Greeting());
    if (absl::Status status = CheckGreeting(theirs); !status.ok()) return ToGrpc(status);
    if (theirs.callee() != batch.greeting().node()) {
      return {grpc::StatusCode::NOT_FOUND, "another node has its address now"};
    }
    const Contact caller{NodeId{theirs.node()}, theirs.name(), theirs.address()};
    if (!AwaitListed(caller)) {
      return ToGrpc(Refuse(absl::FailedPreconditionError(
          "the caller is not in this node's database. Is its own a copy of that?")));
    }
    if (stream->Write(batch)) RunLink(caller, *stream, *call);
    return grpc::Status::OK;
  }

  grpc::Status StreamedRun(
      grpc::ServerContext* call,
      grpc::ServerUnaryStreamer<v1::AdminCall, v1::AdminCallResult>* stream) override {
    if (absl::Status status = Authorize(*call); !status.ok()) return ToGrpc(status);
    if (listener_ == nullptr) return NotYet();
    v1::AdminCall admin_call;
    if (!stream->Read(&admin_call)) return NoRequest();
    stream->Write(listener_.load()->Serve(admin_call));
    return grpc::Status::OK;
  }

  const Options options_;
  const std::shared_ptr<grpc::ChannelCredentials> credentials_;
  Meter& meter_;
  Links links_;
  ConnectionTracker connections_;
  Port port_;
  std::atomic<PeerListener*> listener_ = nullptr;

  mutable std::mutex mutex_;
  Contact self_;
  std::vector<Contact> others_;
  std::condition_variable peers_changed_;
  std::map<NodeId, std::unique_ptr<Dialer>> dialers_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Mesh>> Mesh::Open(Options options, Meter& meter) {
  RouteLibraryLogs();
  if (absl::Status status = CheckSecret(options.secret); !status.ok()) return status;
  auto credentials = CredentialsFor({.tls = !options.tls_cert.empty(), .tls_ca = options.tls_ca});
  if (!credentials.ok()) return credentials.status();
  auto mesh = std::make_unique<GrpcMesh>(std::move(options), *std::move(credentials), meter);
  if (absl::Status status = mesh->Listen(); !status.ok()) return status;
  return std::unique_ptr<Mesh>(std::move(mesh));
}

}  // namespace umwelt::peer
