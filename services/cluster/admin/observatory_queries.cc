#include "services/cluster/admin/observatory_queries.h"

#include <mutex>
#include <optional>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/percepts/percept_encoding.h"
#include "services/cluster/admin/pending_reply.h"
#include "umwelt/v1/observatory.pb.h"

namespace umwelt {
namespace {

// The page will soon ask again, so it does not wait as long as an operator would.
constexpr Millis kLookoutTimeout = std::chrono::seconds(2);
constexpr int kMaxMatchesInShard = 8;

std::map<ShardId, ShardTable::Load> LoadsByShard(const ShardTable& shards) {
  std::map<ShardId, ShardTable::Load> loads;
  for (const ShardTable::Load& load : shards.Loads()) loads[load.fence.shard] = load;
  return loads;
}

// Has `note(findings, place, creature)` see each creature on this node, one at a time in a shard.
// Gives the findings of each shard that has answered in full, by its name.
template <typename Findings, typename Note>
std::map<std::string, Findings> SurveyCreatures(ShardTable& shards, ActorRuntime& runtime,
                                                const World& world, const Note& note) {
  struct Sheet {
    std::mutex mutex;
    Findings findings;
  };
  std::map<std::string, PendingReply<Findings>> awaited;
  for (const auto& [name, id] : world.shards()) {
    const auto shard = shards.Require(id, world);
    if (!shard.ok()) continue;
    const auto sheet = std::make_shared<Sheet>();
    const auto look = [sheet, note](const PlaceContext& place) {
      const std::scoped_lock lock(sheet->mutex);
      for (const auto& [visit, entity] : place.contents().all()) {
        if (entity.kind->creature()) note(sheet->findings, place.definition(), entity);
      }
    };
    awaited.try_emplace(name, runtime, kLookoutTimeout, [&](const auto& answer) {
      (*shard)->ForEachPlace(look, [sheet, answer] { answer(std::move(sheet->findings)); });
    });
  }
  std::map<std::string, Findings> all;
  for (auto& [name, each] : awaited) {
    if (std::optional<Findings> findings = each.Take()) all[name] = *std::move(findings);
  }
  return all;
}

void CountIn(v1::Census::Shard& count, const v1::Place& place, const Entity& creature) {
  if (creature.player()) {
    ++(*count.mutable_players())[place.key()];
  } else {
    ++(*count.mutable_creatures())[place.key()];
    ++(*count.mutable_kinds())[creature.kind->key()];
  }
}

absl::StatusOr<v1::Census> TakeCensus(ShardTable& shards, ActorRuntime& runtime) {
  const std::shared_ptr<const World> world = shards.world();
  auto counts = SurveyCreatures<v1::Census::Shard>(shards, runtime, *world, &CountIn);
  const auto loads = LoadsByShard(shards);
  v1::Census census;
  for (auto& [name, count] : counts) {
    const auto load = loads.find(world->shards().at(name));
    if (load == loads.end()) continue;
    count.set_name(name);
    count.set_epoch(load->second.fence.epoch);
    count.set_messages(static_cast<double>(load->second.permit->uses()));
    count.set_time_ms(MillisOf(runtime.Now()));
    *census.add_shards() = std::move(count);
  }
  return census;
}

absl::StatusOr<v1::SearchResponse> SearchCreatures(ShardTable& shards, ActorRuntime& runtime,
                                                   const std::string& text) {
  const auto note = [text = Lowercase(text)](v1::SearchResponse& found, const v1::Place& place,
                                             const Entity& creature) {
    if (found.matches_size() >= kMaxMatchesInShard) return;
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
  for (const auto& [name, found] :
       SurveyCreatures<v1::SearchResponse>(shards, runtime, *shards.world(), note))
    all.MergeFrom(found);
  return all;
}

v1::Surroundings TrueSurroundings(const v1::Place& place) {
  Scene all_seeing{.place = &place, .sees = true};
  for (const v1::Exit& exit : place.exits()) all_seeing.ways.push_back({.exit = &exit});
  v1::Surroundings surroundings;
  Encode(all_seeing, surroundings);
  return surroundings;
}

v1::Comparison::Perception PerceptionOf(const Scene& scene, const v1::InspectResponse& why,
                                        Time now) {
  v1::Comparison::Perception perception;
  Encode(scene, *perception.mutable_surroundings());
  for (const ThingPtr& thing : scene.things) {
    v1::Comparison::Perceived& perceived = *perception.add_things();
    Encode(*thing, *perceived.mutable_thing());
    perceived.set_phrase(Indefinite(*thing));
    if (thing->kind != nullptr) perceived.set_kind(thing->kind->key());
    if (thing->holder == Handle::kNone)
      *perceived.mutable_position() = ToProto(thing->motion.At(now));
  }
  *perception.mutable_explanations() = why.explanations();
  return perception;
}

absl::StatusOr<v1::Comparison> ComparePlace(ShardTable& shards, ActorRuntime& runtime,
                                            const v1::ComparisonRequest& request) {
  const std::shared_ptr<const World> world = shards.world();
  const EntityId id = PlaceId(request.place());
  const v1::Place* place = world->FindPlace(id);
  if (place == nullptr)
    return absl::NotFoundError(fmt::format("the world has no Place \"{}\"", request.place()));
  const auto shard = shards.Require(world->ShardOf(*place), *world);
  if (!shard.ok()) return shard.status();

  // All three are asked before any is awaited, so that they are as near to one moment as can be.
  const EntityId observer{request.observer()};
  using Inspection = PendingReply<AdminResult<v1::InspectResponse>>;
  const auto inspect = [&](EntityId subject) {
    return Inspection(runtime, kLookoutTimeout, [&](const auto& answer) {
      (*shard)->RunInPlace(id, [=](Place& rules) { rules.Inspect(subject, "", answer); });
    });
  };
  Inspection of_place = inspect(id);
  Inspection of_observer = inspect(observer);
  PendingReply<std::shared_ptr<const Scene>> beheld(
      runtime, kLookoutTimeout,
      [&](const auto& answer) { (*shard)->GetScene(id, observer, answer); });

  auto truth = of_place.Take();
  if (!truth)
    return absl::UnavailableError(fmt::format("Place \"{}\" has not answered", place->key()));
  v1::Comparison comparison;
  *comparison.mutable_surroundings() = TrueSurroundings(*place);
  *comparison.mutable_truth() = std::get<v1::InspectResponse>(*std::move(truth));
  const auto result = of_observer.Take();
  const auto* why = result ? std::get_if<v1::InspectResponse>(&*result) : nullptr;
  const std::shared_ptr<const Scene> scene = beheld.Take().value_or(nullptr);
  if (why != nullptr && scene != nullptr && scene->place == place)
    *comparison.mutable_perception() = PerceptionOf(*scene, *why, runtime.Now());
  return comparison;
}

}  // namespace

void RegisterObservatoryQueries(AdminCalls& admin_calls, ShardTable& shards,
                                ActorRuntime& runtime) {
  admin_calls.Register<v1::CensusRequest>([&](const auto&) { return TakeCensus(shards, runtime); });
  admin_calls.Register<v1::SearchRequest>(
      [&](const auto& request) { return SearchCreatures(shards, runtime, request.text()); });
  admin_calls.Register<v1::ComparisonRequest>(
      [&](const auto& request) { return ComparePlace(shards, runtime, request); });
}

}  // namespace umwelt
