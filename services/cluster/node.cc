#include "services/cluster/node.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>

#include "actors/rules/language/text.h"
#include "services/metrics/log.h"

namespace umwelt {
namespace {

constexpr Millis kStartPollInterval(50);

// The world's clock goes on from one revision to the next.
absl::StatusOr<Revision> PublishKeepingBirth(Store& store, v1::World content, Time now) {
  const auto newest = store.NewestRevision();
  if (!newest.ok()) return newest.status();
  content.set_born_ms(*newest ? (*newest)->world.born_ms() : MillisOf(now));
  return store.Publish(content);
}

// Has every shard take a step. The future is ready when they all have.
std::future<void> StepAll(const std::vector<std::shared_ptr<Shard>>& shards,
                          void (Shard::*step)(std::function<void()>)) {
  const auto all_done = std::make_shared<std::promise<void>>();
  const auto left = std::make_shared<std::atomic<size_t>>(shards.size() + 1);
  std::future<void> future = all_done->get_future();
  const auto one_done = [all_done, left] {
    if (--*left == 0) all_done->set_value();
  };
  for (const auto& shard : shards) ((*shard).*step)(one_done);
  one_done();
  return future;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Node>> Node::Start(const std::string& name, const v1::World& content,
                                                  Writer& writer, Meter& meter,
                                                  const StageOptions& options) {
  const Time now = StartingTime(options);
  auto revision =
      writer.Call([&](Store& store) { return PublishKeepingBirth(store, content, now); });
  if (!revision.ok()) return revision.status();
  std::unique_ptr<Node> node(new Node(name, *std::move(revision), writer, meter, options));
  if (absl::Status loaded = node->shards_.Tend(); !loaded.ok()) return loaded;
  std::future<void> started = StepAll(node->shards_.Running(), &Shard::Start);
  while (!node->stage_->Await(started, kStartPollInterval)) {
    if (absl::Status health = node->Readiness(); !health.ok()) return health;
  }
  if (!node->stage_->is_virtual()) node->shards_.KeepTending();
  return node;
}

Node::Node(std::string name, Revision revision, Writer& writer, Meter& meter,
           const StageOptions& options)
    : name_(std::move(name)),
      revision_(revision.number),
      world_(std::make_shared<World>(std::move(revision.world), std::move(revision.shards))),
      writer_(writer),
      stage_(std::make_unique<Stage>(options)),
      shards_(*world_, *stage_, writer, meter),
      overseer_(*world_, *stage_, shards_, writer) {
  const auto discard = [this](Lease lease, const absl::Status& cause) {
    shards_.Discard(lease, std::string(cause.message()));
  };
  const auto announce = [this](const absl::Status& health) {
    for (const auto& session : OpenSessions()) session->Notify(PauseNotice(!health.ok()));
  };
  writer_.Watch({.lease_lost = discard, .health_changed = announce});
}

Node::~Node() {
  CloseSessions();
  writer_.Watch({});
  shards_.Close();
  // Nothing that the actors posted may be under way on the writer's thread when the stage is gone.
  stage_->AwaitActors();
  writer_.Call([](Store&) {});
  stage_.reset();
}

absl::Status Node::Stop(Millis patience) {
  CloseSessions();
  absl::Status health = shards_.Health();
  const std::vector<std::shared_ptr<Shard>> running = shards_.Close();
  if (stage_->Await(StepAll(running, &Shard::Pause), patience) &&
      stage_->Await(StepAll(running, &Shard::Stop), patience)) {
    return health;
  }
  const absl::Status cause = writer_.Health();
  return absl::UnavailableError(fmt::format(
      "the last soft changes could not be saved, though all that was acknowledged is: {}",
      cause.ok() ? "the shards did not stop in time" : std::string(cause.message())));
}

absl::Status Node::Readiness() const {
  absl::Status status = writer_.Health();
  status.Update(shards_.Health());
  return status;
}

absl::StatusOr<v1::Row> Node::Newborn(const std::string& name, const std::string& kind,
                                      const std::string& place) const {
  const auto& playables = world_->content().playable();
  const v1::Playable* playable = kind.empty() ? &playables[0] : world_->FindPlayable(kind);
  if (playable == nullptr) {
    std::vector<std::string> kinds;
    for (const v1::Playable& each : playables) kinds.push_back(each.kind());
    return absl::InvalidArgumentError(fmt::format("\"{}\" is not a playable kind; choose from: {}",
                                                  Sanitize(kind), fmt::join(kinds, ", ")));
  }
  const EntityId start_id = PlaceId(place.empty() ? playable->start() : place);
  const v1::Place* start = world_->FindPlace(start_id);
  if (start == nullptr) {
    return absl::NotFoundError(fmt::format("the world has no Place \"{}\"", Sanitize(place)));
  }
  v1::Row row;
  row.set_shard(Raw(world_->ShardOf(*start)));
  row.set_parent(Raw(start_id));
  row.set_presence(v1::PRESENCE_PARKED);
  row.mutable_state()->set_kind(playable->kind());
  row.mutable_state()->set_name(Capitalize(name));
  row.mutable_state()->mutable_character()->set_newborn(true);
  return row;
}

std::shared_ptr<Session> Node::Join(EntityId character, bool text, std::shared_ptr<Stream> stream) {
  auto session =
      std::make_shared<PlayerSession>(character, text, std::move(stream), shards_, writer_);
  {
    const std::scoped_lock lock(mutex_);
    std::erase_if(sessions_, [](const auto& weak) { return weak.expired(); });
    sessions_.push_back(session);
  }
  session->Seek();
  return session;
}

v1::StatusResponse Node::Status() const {
  v1::StatusResponse response;
  response.set_world(world_->content().name());
  response.set_revision(revision_);
  const absl::Status readiness = Readiness();
  v1::NodeStatus& node = *response.add_nodes();
  node.set_name(name_);
  node.set_ready(readiness.ok());
  node.set_problem(std::string(readiness.message()));
  node.set_players(OpenSessions().size());

  for (const v1::Region& region : world_->content().regions()) {
    v1::ShardStatus& shard = *response.add_shards();
    shard.set_name(region.key());
    shard.set_epoch(shards_.EpochOf(world_->shards().at(region.key())));
    if (shard.epoch() != 0) shard.set_node(name_);
    shard.set_places(
        std::ranges::count(world_->content().places(), region.key(), &v1::Place::region));
  }
  return response;
}

absl::Status Node::Kick(const v1::KickRequest& request) {
  const auto account =
      writer_.Call([&](Store& store) { return store.FindAccount(request.name()); });
  if (!account.ok()) return account.status();
  const std::string reason = Sanitize(request.reason());
  const std::string message =
      "An operator has disconnected you" + (reason.empty() ? "." : ": " + reason);
  bool kicked = false;
  for (const auto& session : OpenSessions()) {
    if (session->character() != account->character) continue;
    kicked |= session->Close(v1::CLOSE_REASON_KICKED, message);
  }
  return kicked ? absl::OkStatus()
                : absl::FailedPreconditionError(account->name + " is not connected");
}

std::vector<std::shared_ptr<PlayerSession>> Node::OpenSessions() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<PlayerSession>> open;
  for (const auto& weak : sessions_) {
    if (auto session = weak.lock(); session != nullptr && session->open()) {
      open.push_back(std::move(session));
    }
  }
  return open;
}

void Node::CloseSessions() {
  for (const auto& session : OpenSessions()) {
    session->Close(v1::CLOSE_REASON_UNAVAILABLE, "The node is stopping.");
  }
}

}  // namespace umwelt
