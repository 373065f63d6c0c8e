#include "services/cluster/node.h"

#include <algorithm>
#include <atomic>
#include <future>
#include <utility>

#include "actors/rules/language/text.h"
#include "services/cluster/admin/admin_handlers.h"
#include "services/cluster/admin/observatory_queries.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr Millis kStartPollInterval(50);
constexpr Millis kReviewInterval(500);
constexpr const char* kNodeIsStopping = "The node is stopping.";

// The future is ready when they have all started.
std::future<void> StartAll(const std::vector<std::shared_ptr<Shard>>& shards) {
  const auto all_done = std::make_shared<std::promise<void>>();
  const auto left = std::make_shared<std::atomic<size_t>>(shards.size() + 1);
  std::future<void> future = all_done->get_future();
  const auto one_done = [all_done, left] {
    if (--*left == 0) all_done->set_value();
  };
  for (const auto& shard : shards) shard->Start(one_done);
  one_done();
  return future;
}

}  // namespace

absl::StatusOr<Revision> PublishKeepingBirth(Store& store, v1::World content, Time now) {
  auto newest = store.NewestRevision();
  if (!newest.ok()) return newest.status();
  content.set_born_ms(*newest ? (*newest)->world.born_ms() : MillisOf(now));
  const uint32_t before = *newest ? (*newest)->number : 0;
  newest->reset();
  absl::StatusOr<Revision> published = store.Publish(content);
  if (published.ok() && before != 0 && published->number != before) LogPublication(*published);
  return published;
}

absl::StatusOr<std::unique_ptr<Node>> Node::Start(const std::string& name, v1::World content,
                                                  Writer& writer, Meter& meter,
                                                  const RuntimeOptions& options) {
  // Neither has any state.
  static PeerTransport no_wire;
  static Membership alone;
  const Time now = StartingTime(options);
  auto revision = writer.Call(
      [&](Store& store) { return PublishKeepingBirth(store, std::move(content), now); });
  if (!revision.ok()) return revision.status();
  auto node =
      std::make_unique<Node>(name, *std::move(revision), writer, meter, options, no_wire, alone);
  ShardTable& shards = node->shards_;
  if (absl::Status loaded = node->TakeUpAllShards(); !loaded.ok()) return loaded;
  std::future<void> started = StartAll(shards.Running());
  while (!node->runtime_->Await(started, kStartPollInterval)) {
    if (absl::Status health = node->Readiness(); !health.ok()) return health;
  }
  if (node->runtime_->is_virtual()) return node;
  node->tender_.Start(ShardTable::kReloadInterval, [&shards, &writer] {
    // A node that has nothing to write must notice too what has become of its store.
    if (!writer.Verify().ok()) return;
    // A shard that cannot be loaded shows in Readiness, and is tried again.
    if (writer.Health().ok()) shards.Tend().IgnoreError();
  });
  return node;
}

Node::Node(std::string name, Revision revision, Writer& writer, Meter& meter,
           const RuntimeOptions& options, PeerTransport& transport, Membership& membership)
    : name_(std::move(name)),
      writer_(writer),
      membership_(membership),
      runtime_(std::make_unique<ActorRuntime>(options)),
      peers_(transport),
      shards_(std::move(revision), *runtime_, writer, peers_, meter),
      admin_calls_(peers_, transport),
      peer_router_(shards_, peers_, admin_calls_, transport),
      reloader_(shards_, writer, admin_calls_, membership, meter, [this] {
        // A shard that cannot be loaded shows in Readiness, and is tried again.
        if (!membership_.TakeUpShards()) TakeUpAllShards().IgnoreError();
      }) {
  RegisterHandlers();
  const auto discard = [this](FencingToken fence, const absl::Status& cause) {
    shards_.Discard(fence, std::string(cause.message()));
  };
  writer_.Watch(
      {.lease_lost = discard, .health_changed = [this](const auto&) { AnnouncePause(); }});
  if (!runtime_->is_virtual()) reviewer_.Start(kReviewInterval, [this] { ReviewSessions(); });
}

Node::~Node() {
  tender_.Stop();
  reviewer_.Stop();
  sessions_.CloseAll(kNodeIsStopping);
  writer_.Watch({});
  shards_.Close();
  // Nothing that the actors posted may be under way on the writer's thread when the stage is gone.
  runtime_->AwaitActors();
  writer_.Call([](Store&) {});
  runtime_.reset();
}

void Node::RegisterHandlers() {
  admin_calls_.Register<v1::StatusRequest>(
      [this](const auto&) { return absl::StatusOr<v1::StatusResponse>(Status()); });
  admin_calls_.Register<v1::DrainRequest>(
      [this](const auto& call) { return membership_.Drain(call); });
  admin_calls_.Register<v1::MoveRequest>(
      [this](const auto& call) { return membership_.Move(call); });
  admin_calls_.Register<v1::TracePoll>([this](const auto& call) {
    return absl::StatusOr<v1::TraceBatch>(shards_.dialog().Poll(call));
  });
  RegisterAdminHandlers(admin_calls_, *runtime_, shards_, writer_, sessions_);
  RegisterObservatoryQueries(admin_calls_, shards_, *runtime_);
}

absl::Status Node::TakeUpAllShards() {
  shards_.Hold(AllShards(), kNoExpiry);
  return shards_.Tend();
}

absl::Status Node::Stop(Millis timeout) {
  tender_.Stop();
  sessions_.CloseAll(kNodeIsStopping);
  absl::Status health = shards_.Health();
  if (shards_.Unload(AllShards(), timeout)) return health;
  health.Update(writer_.Health());
  return absl::UnavailableError(fmt::format(
      "the last soft changes could not be saved, though all that was acknowledged is: {}",
      health.ok() ? "the shards did not stop in time" : std::string(health.message())));
}

absl::Status Node::Readiness() const {
  absl::Status status = writer_.history()->loss();
  status.Update(writer_.Health());
  status.Update(shards_.Health());
  status.Update(membership_.Readiness());
  return status;
}

std::shared_ptr<const v1::World> Node::Content() const {
  const std::shared_ptr<const World> world = shards_.world();
  return {world, &world->content()};
}

absl::StatusOr<v1::Row> Node::NewCharacterRow(const std::string& name, const std::string& kind,
                                              const std::string& place) const {
  const std::shared_ptr<const World> world = shards_.world();
  const auto& playables = world->content().playable();
  const v1::Playable* playable = kind.empty() ? &playables[0] : world->FindPlayable(kind);
  if (playable == nullptr) {
    std::vector<std::string> kinds;
    for (const v1::Playable& each : playables) kinds.push_back(each.kind());
    return absl::InvalidArgumentError(fmt::format("\"{}\" is not a playable kind; choose from: {}",
                                                  Sanitize(kind), fmt::join(kinds, ", ")));
  }
  const EntityId start_id = PlaceId(place.empty() ? playable->start() : place);
  const v1::Place* start = world->FindPlace(start_id);
  if (start == nullptr) {
    return absl::NotFoundError(fmt::format("the world has no Place \"{}\"", Sanitize(place)));
  }
  v1::Row row;
  row.set_shard(Raw(world->ShardOf(*start)));
  row.set_parent(Raw(start_id));
  row.set_presence(v1::PRESENCE_PARKED);
  row.mutable_state()->set_kind(playable->kind());
  row.mutable_state()->set_name(name);
  row.mutable_state()->mutable_character()->set_newborn(true);
  return row;
}

std::shared_ptr<Session> Node::Join(EntityId character, bool text,
                                    std::shared_ptr<PlayerStream> stream) {
  auto session =
      std::make_shared<PlayerSession>(character, text, std::move(stream), shards_, writer_);
  sessions_.Add(session);
  session->Vet(runtime_->Now());
  session->Seek();
  return session;
}

v1::StatusResponse Node::Status() const {
  const std::shared_ptr<const World> world = shards_.world();
  v1::StatusResponse response;
  response.set_world(world->content().name());
  response.set_revision(revision());
  const absl::Status readiness = Readiness();
  v1::NodeStatus& node = *response.add_nodes();
  node.set_name(name_);
  node.set_ready(readiness.ok());
  node.set_problem(std::string(readiness.message()));
  node.set_players(players());
  node.set_revision(response.revision());

  for (const v1::Region& region : world->content().regions()) {
    v1::ShardStatus& shard = *response.add_shards();
    shard.set_name(region.key());
    shard.set_epoch(shards_.EpochOf(world->shards().at(region.key())));
    if (shard.epoch() != 0) shard.set_node(name_);
    shard.set_places(
        std::ranges::count(world->content().places(), region.key(), &v1::Place::region));
  }
  membership_.Describe(response);
  return response;
}

v1::TraceResponse Node::PollDialog(v1::TracePoll& poll) {
  v1::TraceResponse response;
  for (absl::StatusOr<v1::TraceBatch>& batch : admin_calls_.RunEverywhere<v1::TraceBatch>(poll)) {
    if (batch.ok()) TakeBatch(*std::move(batch), poll, response);
  }
  return response;
}

void Node::VetSessions() {
  for (const auto& session : sessions_.Open()) session->Vet(runtime_->Now());
}

bool Node::AnnouncePause() {
  const std::scoped_lock lock(pause_mutex_);
  const bool paused = !CanSave();
  if (std::exchange(paused_, paused) != paused) {
    for (const auto& session : sessions_.Open()) session->Notify(PauseNotice(paused));
  }
  return paused;
}

void Node::ReviewSessions() {
  using enum PlayerSession::Outage;
  const PlayerSession::Outage outage = AnnouncePause() || shards_.reloading() ? kWholeWorld
                                       : shards_.Unreachable().empty()        ? kNone
                                                                              : kSomeShards;
  for (const auto& session : sessions_.Open()) session->Review(runtime_->Now(), outage);
}

std::set<ShardId> Node::AllShards() const {
  std::set<ShardId> all;
  const std::shared_ptr<const World> world = shards_.world();
  for (const auto& [region, id] : world->shards()) all.insert(id);
  return all;
}

}  // namespace umwelt
