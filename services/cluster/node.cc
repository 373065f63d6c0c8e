#include "services/cluster/node.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "actors/rules/language/text.h"
#include "services/cluster/admin/admin_handlers.h"
#include "services/cluster/admin/observatory_queries.h"
#include "services/cluster/admin/why_query.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr Millis kStartPollInterval(50);
constexpr Millis kSessionCheckInterval(500);
constexpr const char* kNodeIsStopping = "The node is stopping.";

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
  static PeerTransport no_peers;
  static ClusterControl no_cluster;
  const Time now = StartingTime(options);
  auto revision = writer.Call(
      [&](Store& store) { return PublishKeepingBirth(store, std::move(content), now); });
  if (!revision.ok()) return revision.status();
  auto node = std::make_unique<Node>(name, *std::move(revision), writer, meter, options, no_peers,
                                     no_cluster);
  if (absl::Status loaded = node->loader_.Assign(node->shards_.All(), kNoDeadline); !loaded.ok())
    return loaded;
  std::vector<Future<>> starts;
  for (const auto& shard : node->shards_.Running()) starts.push_back(shard->Start());
  for (const Future<>& started : starts) {
    while (!node->runtime_->Await(started, SteadyClock::now() + kStartPollInterval)) {
      if (absl::Status health = node->Readiness(); !health.ok()) return health;
    }
  }
  if (node->runtime_->is_virtual()) return node;
  node->loader_ticker_.Start("loader", ShardTable::kRetryInterval,
                             [&loader = node->loader_, &writer] {
                               // Even an idle node must notice that its store has been deleted or
                               // replaced.
                               if (!writer.Verify().ok()) return;
                               // A shard that cannot be loaded shows in Readiness, and is tried
                               // again.
                               if (writer.Health().ok()) loader.LoadAssigned().IgnoreError();
                             });
  return node;
}

Node::Node(std::string name, Revision revision, Writer& writer, Meter& meter,
           const RuntimeOptions& options, PeerTransport& transport, ClusterControl& control)
    : name_(std::move(name)),
      writer_(writer),
      control_(control),
      runtime_(std::make_unique<ActorRuntime>(options)),
      peers_(transport),
      dialog_(meter),
      shards_(*runtime_, peers_, meter),
      router_(shards_, peers_, lease_, *runtime_, writer, meter),
      revision_(std::move(revision), shards_, router_, peers_, writer, meter),
      channels_([this] { return shards_.world(); }, transport, *runtime_, meter),
      loader_(shards_, router_, revision_, lease_, *runtime_, writer, dialog_, channels_, meter),
      admin_calls_(peers_, transport),
      peer_router_(router_, revision_, peers_, admin_calls_, channels_, shards_, transport),
      reloader_(shards_, revision_, loader_, writer, admin_calls_, control, meter, [this] {
        // A shard that cannot be loaded shows in Readiness, and is tried again.
        if (!control_.LoadOwnShards()) loader_.Assign(shards_.All(), kNoDeadline).IgnoreError();
      }) {
  RegisterHandlers();
  router_.postmaster().KeepSweeping();
  const auto discard = [this](FencingToken fence, const absl::Status& cause) {
    shards_.Discard(fence, std::string(cause.message()));
  };
  writer_.Watch(
      {.fenced_off = discard, .health_changed = [this](const auto&) { AnnouncePause(); }});
  if (!runtime_->is_virtual())
    session_ticker_.Start("sessions", kSessionCheckInterval, [this] { CheckWaitingSessions(); });
}

Node::~Node() {
  loader_ticker_.Stop();
  session_ticker_.Stop();
  sessions_.CloseAll(kNodeIsStopping);
  writer_.Watch({});
  shards_.Close(shards_.All());
  // Work that the actors posted to the writer must finish before the runtime is destroyed.
  runtime_->AwaitActors();
  writer_.Call([](Store&) {});
  runtime_.reset();
}

void Node::RegisterHandlers() {
  admin_calls_.Register<v1::StatusRequest>(
      [this](const auto&) { return absl::StatusOr<v1::StatusResponse>(Status()); });
  admin_calls_.Register<v1::DrainRequest>(
      [this](const auto& call) { return control_.Drain(call); });
  admin_calls_.Register<v1::MoveRequest>([this](const auto& call) { return control_.Move(call); });
  admin_calls_.Register<v1::TracePoll>(
      [this](const auto& call) { return absl::StatusOr<v1::TraceBatch>(dialog_.Poll(call)); });
  const NodeParts parts{*runtime_, writer_, lease_, shards_, router_, revision_, sessions_};
  RegisterAdminHandlers(admin_calls_, parts);
  ObservatoryQueries::Register(admin_calls_, parts);
  RegisterWhyQuery(admin_calls_, parts);
}

absl::Status Node::Stop(Millis timeout) {
  loader_ticker_.Stop();
  sessions_.CloseAll(kNodeIsStopping);
  absl::Status health = lease_.Health();
  health.Update(shards_.Health());
  if (loader_.Unload(shards_.All(), timeout)) return health;
  health.Update(writer_.Health());
  return absl::UnavailableError(fmt::format(
      "the last soft changes could not be saved, though all that was acknowledged is: {}",
      health.ok() ? "the shards did not stop in time" : std::string(health.message())));
}

absl::Status Node::Readiness() const {
  absl::Status status = writer_.history()->status();
  status.Update(writer_.Health());
  status.Update(lease_.Health());
  status.Update(shards_.Health());
  status.Update(control_.Readiness());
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
  if (start == nullptr || !world->IsFixed(*start)) {
    return absl::NotFoundError(fmt::format("the world has no Place \"{}\"", Sanitize(place)));
  }
  v1::Row row;
  row.set_shard(Raw(world->ShardOf(*start)));
  row.set_parent(Raw(start_id));
  row.set_presence(v1::PRESENCE_PARKED);
  row.mutable_state()->set_kind(playable->kind());
  row.mutable_state()->set_name(name);
  row.mutable_state()->mutable_character()->set_newborn(true);
  if (playable->has_position() && start->key() == playable->start()) {
    *row.mutable_state()->mutable_motion()->mutable_to() =
        ToProto(FromProto(playable->position()) - OriginOf(*start));
  }
  return row;
}

std::shared_ptr<Session> Node::Join(EntityId character, const JoinOptions& options,
                                    std::shared_ptr<PlayerStream> stream) {
  auto session = std::make_shared<PlayerSession>(character, options, std::move(stream), router_,
                                                 channels_, writer_);
  sessions_.Add(session);
  session->CheckAccount(runtime_->Now());
  session->LookUp();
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
  node.set_players(sessions_.Open().size());
  node.set_revision(response.revision());

  for (const v1::Region& region : world->content().regions()) {
    v1::ShardStatus& shard = *response.add_shards();
    shard.set_name(region.key());
    shard.set_epoch(shards_.EpochOf(world->shards().at(region.key())));
    if (shard.epoch() != 0) shard.set_node(name_);
    shard.set_places(
        std::ranges::count(world->content().places(), region.key(), &v1::Place::region));
  }
  control_.Describe(response);
  return response;
}

v1::TraceResponse Node::PollDialog(v1::TracePoll& poll) {
  v1::TraceResponse response;
  for (v1::TraceBatch& batch : admin_calls_.RunEverywhere<v1::TraceBatch>(poll))
    TakeBatch(std::move(batch), poll, response);
  return response;
}

void Node::CheckAccounts() {
  for (const auto& session : sessions_.Open()) session->CheckAccount(runtime_->Now());
}

bool Node::AnnouncePause() {
  const std::scoped_lock lock(pause_mutex_);
  const bool paused = !CanSave();
  if (std::exchange(paused_, paused) != paused) {
    for (const auto& session : sessions_.Open()) session->Notify(PauseNotice(paused));
  }
  return paused;
}

void Node::CheckWaitingSessions() {
  using enum PlayerSession::Outage;
  const PlayerSession::Outage outage = AnnouncePause() || reloading()  ? kWholeWorld
                                       : router_.Unreachable().empty() ? kNone
                                                                       : kSomeShards;
  for (const auto& session : sessions_.Open()) session->CheckWait(runtime_->Now(), outage);
}

}  // namespace umwelt
