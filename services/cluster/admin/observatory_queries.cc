#include "services/cluster/admin/observatory_queries.h"

#include <algorithm>
#include <cmath>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/perception/ground_sight.h"
#include "actors/rules/perception/perceiver.h"
#include "actors/rules/percepts/ground_encoding.h"
#include "actors/rules/percepts/percept_encoding.h"

namespace umwelt {
namespace {

// The page will soon ask again, so it does not wait as long as an operator would.
constexpr Millis kQueryTimeout = std::chrono::seconds(2);
constexpr int kMaxMatchesInShard = 8;
// On ground, this many are reported in full, besides all that the observer perceives.
constexpr size_t kMaxNearEntities = 150;

void CountIn(v1::Census::Shard& count, const v1::Place& place, const Entity& creature) {
  if (const std::string& service = creature.state.service(); !service.empty()) {
    ++(*count.mutable_services())[service.substr(0, service.find('/'))];
  } else if (creature.player()) {
    ++(*count.mutable_players())[place.key()];
  } else {
    ++(*count.mutable_creatures())[place.key()];
    ++(*count.mutable_kinds())[creature.kind->key()];
  }
}

// Only in the first of its Places.
void CountInstance(v1::Census::Shard& count, const PlaceContext& place) {
  const v1::Region* region = place.shard_lease().instance.region;
  if (region != nullptr &&
      place.world().templates().PlacesOf(*region).front() == &place.definition())
    ++(*count.mutable_instances())[region->key()];
}

v1::Surroundings TrueSurroundings(const v1::Place& place) {
  Scene all_seeing{.place = &place, .sees = true};
  for (const v1::Exit& exit : place.exits())
    all_seeing.ways.push_back({.exit = &exit, .located = true});
  v1::Surroundings surroundings;
  PerceptEncoder(Time()).Encode(all_seeing, surroundings);
  return surroundings;
}

void AddCellsInSight(const World& world, const Perceiver& senses,
                     v1::Comparison::Perception& perception) {
  const int columns = senses.snapshot()->ground->columns();
  const auto index = [&](Cell cell) { return (cell.row * columns) + cell.column; };
  std::set<int> seen;
  GroundSight sight(world, senses);
  sight.Look([&](Cell cell) { return !seen.contains(index(cell)); },
             [&](Cell cell) { seen.insert(index(cell)); });
  perception.mutable_cells()->Add(seen.begin(), seen.end());
  perception.set_arc(static_cast<float>(sight.eye().arc));
}

// The stamp is a hash, because a version starts again whenever the shard is loaded.
v1::Comparison::Ground TrueGround(const World& world, const Ground& ground, uint64_t known_stamp) {
  v1::Comparison::Ground out;
  out.set_cell(static_cast<float>(ground.cell_size()));
  out.set_columns(ground.columns());
  out.set_rows(ground.rows());
  uint32_t number = 0;
  for (const v1::Terrain& terrain : world.content().terrains())
    EncodeTerrain(terrain, number++, *out.add_terrains());
  std::string& cells = *out.mutable_cells();
  for (Cell cell; cell.row < ground.rows(); ++cell.row) {
    for (cell.column = 0; cell.column < ground.columns(); ++cell.column)
      cells += static_cast<char>(ground.IdAt(cell));
  }
  const uint64_t stamp = StableHash(out.SerializeAsString());
  if (stamp == known_stamp) out.Clear();
  out.set_stamp(stamp);
  return out;
}

bool HasSenses(const World& world, const v1::EntityReport& entity) {
  const v1::Kind* kind = world.FindKind(entity.kind());
  return kind != nullptr && !kind->senses().empty();
}

// The handles of the entities to report in full. With no observer, those that could be one come
// first, so that the page can choose.
std::set<uint64_t> HandlesOfInterest(const World& world, const v1::Comparison& comparison,
                                     uint64_t observer) {
  const auto& entities = comparison.truth().entities();
  const auto found = std::ranges::find(entities, observer, &v1::EntityReport::id);
  const bool present = observer != 0 && found != entities.end();
  const Vec centre = present ? FromProto(found->position()) : Vec();
  std::vector<std::tuple<int, double, uint64_t>> ranked;
  for (const v1::EntityReport& entity : entities) {
    if (!entity.has_position()) continue;
    const int group = present || entity.player() ? 0 : HasSenses(world, entity) ? 1 : 2;
    ranked.emplace_back(group, Distance(FromProto(entity.position()), centre), entity.handle());
  }
  std::ranges::sort(ranked);
  ranked.resize(std::min(ranked.size(), kMaxNearEntities));
  std::set<uint64_t> handles;
  for (const auto& [group, metres, handle] : ranked) handles.insert(handle);
  for (const v1::Comparison::Perceived& perceived : comparison.perception().things())
    handles.insert(perceived.thing().handle());
  return handles;
}

// Moves all but a few entities from `truth` to `crowd`, where each takes a tenth of the bytes.
void SetCrowdApart(const World& world, uint64_t observer, v1::Comparison& comparison) {
  const std::set<uint64_t> handles = HandlesOfInterest(world, comparison, observer);
  google::protobuf::RepeatedPtrField<v1::EntityReport> all;
  all.Swap(comparison.mutable_truth()->mutable_entities());
  v1::Comparison::Crowd& crowd = *comparison.mutable_crowd();
  // What an entity holds follows it in the list, and goes with it.
  bool kept = false;
  for (v1::EntityReport& entity : all) {
    if (entity.has_position()) kept = handles.contains(entity.handle());
    if (kept || handles.contains(entity.handle())) {
      *comparison.mutable_truth()->add_entities() = std::move(entity);
    } else if (entity.has_position()) {
      crowd.add_x(static_cast<int32_t>(std::lround(entity.position().x() * 100)));
      crowd.add_y(static_cast<int32_t>(std::lround(entity.position().y() * 100)));
      crowd.add_observers(HasSenses(world, entity) ? entity.id() : 0);
    }
  }
}

v1::Comparison::Perception PerceptionOf(const World& world, Perceiver& senses, Time now) {
  const Scene& scene = *senses.scene();
  v1::Comparison::Perception perception;
  const PerceptEncoder encoder(now);
  encoder.Encode(scene, *perception.mutable_surroundings());
  for (const ThingPtr& thing : scene.things) {
    v1::Comparison::Perceived& perceived = *perception.add_things();
    encoder.Encode(*thing, *perceived.mutable_thing());
    perceived.set_phrase(Indefinite(*thing));
    if (thing->kind != nullptr) perceived.set_kind(thing->kind->key());
    if (thing->holder == Handle::kNone)
      *perceived.mutable_position() = ToProto(thing->motion.At(now));
  }
  v1::InspectResponse why;
  senses.Explain("", why);
  perception.mutable_explanations()->Swap(why.mutable_explanations());
  if (scene.ground != nullptr) AddCellsInSight(world, senses, perception);
  return perception;
}

}  // namespace

void ObservatoryQueries::Register(AdminCalls& calls, const NodeParts& parts) {
  calls.Register<v1::CensusRequest>(
      [parts](const auto&) { return ObservatoryQueries(parts).Census(); });
  calls.Register<v1::SearchRequest>(
      [parts](const auto& request) { return ObservatoryQueries(parts).Search(request.text()); });
  calls.Register<v1::ComparisonRequest>(
      [parts](const auto& request) { return ObservatoryQueries(parts).Compare(request); });
}

template <typename Result, typename Add>
std::map<std::string, Result> ObservatoryQueries::ScanCreatures(const Add& add) const {
  struct Shared {
    std::mutex mutex;
    Result result;
  };
  const Instant deadline = SteadyClock::now() + kQueryTimeout;
  std::map<std::string, Future<Result>> replies;
  for (const auto& [name, id] : context_.world->shards()) {
    const auto shard = context_.RequireShard(id);
    if (!shard.ok()) continue;
    const auto shared = std::make_shared<Shared>();
    const auto scan = [shared, add](const PlaceContext& place) {
      const std::scoped_lock lock(shared->mutex);
      for (const auto& [visit, entity] : place.contents().all()) {
        if (entity.kind->creature() || !entity.state.service().empty())
          add(shared->result, place.definition(), entity);
      }
      if constexpr (std::is_same_v<Result, v1::Census::Shard>) CountInstance(shared->result, place);
    };
    replies.try_emplace(name, Future<Result>::Of([&](const auto& done) {
                          (*shard)->ForEachPlace(
                              scan, [shared, done] { done(std::move(shared->result)); });
                        }));
  }
  std::map<std::string, Result> all;
  for (auto& [name, reply] : replies) {
    if (std::optional<Result> result = context_.runtime.Take(reply, deadline))
      all[name] = *std::move(result);
  }
  return all;
}

absl::StatusOr<v1::Census> ObservatoryQueries::Census() const {
  auto counts = ScanCreatures<v1::Census::Shard>(&CountIn);
  const auto instances = context_.shards.Instances();
  v1::Census census;
  // One node counts them for all: that which has the first shard.
  if (context_.world->has_letters() && counts.contains(context_.world->shards().begin()->first))
    census.set_messages(
        context_.writer.Call([](Store& store) { return store.CountLetters(); }).value_or(0));
  for (auto& [name, count] : counts) {
    const auto instance = instances.find(context_.world->shards().at(name));
    if (instance == instances.end()) continue;
    count.set_name(name);
    count.set_epoch(instance->second.fence.epoch);
    count.set_messages(static_cast<double>(instance->second.gate->messages()));
    count.set_time_ms(MillisOf(context_.runtime.Now()));
    *census.add_shards() = std::move(count);
  }
  return census;
}

absl::StatusOr<v1::SearchResponse> ObservatoryQueries::Search(const std::string& text) const {
  const auto add = [text = Lowercase(text)](v1::SearchResponse& found, const v1::Place& place,
                                            const Entity& creature) {
    if (found.matches_size() >= kMaxMatchesInShard || IsHostKey(place.key())) return;
    const v1::Kind& kind = *creature.kind;
    const std::string& name = creature.state.name().empty() ? kind.name() : creature.state.name();
    const std::string words = fmt::format("{}\n{}\n{}", name, kind.noun(), kind.key());
    if (Lowercase(words).find(text) == std::string::npos) return;
    v1::SearchResponse::Match& match = *found.add_matches();
    match.set_id(Raw(creature.id));
    match.set_kind(kind.key());
    match.set_name(name);
    match.set_place(place.key());
    match.set_player(creature.player());
  };
  v1::SearchResponse all;
  for (const auto& [name, found] : ScanCreatures<v1::SearchResponse>(add)) all.MergeFrom(found);
  return all;
}

absl::StatusOr<v1::Comparison> ObservatoryQueries::Compare(
    const v1::ComparisonRequest& request) const {
  const EntityId id = PlaceId(request.place());
  const v1::Place* place = context_.world->FindPlace(id);
  if (place == nullptr)
    return absl::NotFoundError(fmt::format("the world has no Place \"{}\"", request.place()));
  if (!context_.world->IsFixed(*place)) {
    return absl::NotFoundError(
        fmt::format(R"("{0}" is only in instances. To see one, run `umwelt admin inspect {0}#KEY`)",
                    place->key()));
  }
  const auto shard = context_.RequireShard(context_.world->ShardOf(*place));
  if (!shard.ok()) return shard.status();

  // All are asked before any is awaited, so that they show nearly the same moment.
  const auto inspection = Future<AdminResult<v1::InspectResponse>>::Of([&](const auto& done) {
    (*shard)->RunInPlace(id, [=](Place& rules) { rules.Inspect(id, "", done); });
  });
  const auto cells = Future<std::shared_ptr<const Ground>>::Of([&](const auto& done) {
    (*shard)->RunInPlace(id, [=](Place& rules) { done(rules.context().lasting().ground()); });
  });
  const std::shared_ptr<const World>& world = context_.world;
  const auto perception = Future<v1::Comparison::Perception>::Of([&](const auto& done) {
    (*shard)->ReadSenses(id, EntityId{request.observer()}, [=](Perceiver& senses, Time now) {
      if (senses.scene() != nullptr && senses.scene()->place == place)
        done(PerceptionOf(*world, senses, now));
    });
  });

  const Instant deadline = SteadyClock::now() + kQueryTimeout;
  auto truth = context_.runtime.Take(inspection, deadline);
  const auto ground = context_.runtime.Take(cells, deadline);
  if (!truth || !ground)
    return absl::UnavailableError(fmt::format("Place \"{}\" has not answered", place->key()));
  v1::Comparison comparison;
  *comparison.mutable_surroundings() = TrueSurroundings(*place);
  *comparison.mutable_truth() = std::get<v1::InspectResponse>(*std::move(truth));
  // In a crowd they are most of the bytes, and the page does not show them.
  comparison.mutable_truth()->clear_opportunities();
  if (auto perceived = context_.runtime.Take(perception, deadline))
    *comparison.mutable_perception() = *std::move(perceived);
  if (*ground != nullptr) {
    *comparison.mutable_ground() = TrueGround(*world, **ground, request.ground());
    SetCrowdApart(*world, request.observer(), comparison);
  }
  return comparison;
}

}  // namespace umwelt
