#include "services/cluster/admin/observatory_queries.h"

#include <mutex>
#include <optional>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/perception/perceiver.h"
#include "actors/rules/percepts/percept_encoding.h"

namespace umwelt {
namespace {

// The page will soon ask again, so it does not wait as long as an operator would.
constexpr Millis kQueryTimeout = std::chrono::seconds(2);
constexpr int kMaxMatchesInShard = 8;

void CountIn(v1::Census::Shard& count, const v1::Place& place, const Entity& creature) {
  if (creature.player()) {
    ++(*count.mutable_players())[place.key()];
  } else {
    ++(*count.mutable_creatures())[place.key()];
    ++(*count.mutable_kinds())[creature.kind->key()];
  }
}

v1::Surroundings TrueSurroundings(const v1::Place& place) {
  Scene all_seeing{.place = &place, .sees = true};
  for (const v1::Exit& exit : place.exits())
    all_seeing.ways.push_back({.exit = &exit, .located = true});
  v1::Surroundings surroundings;
  PerceptEncoder(Time()).Encode(all_seeing, surroundings);
  return surroundings;
}

v1::Comparison::Perception PerceptionOf(Perceiver& senses, Time now) {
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
  std::map<std::string, PendingReply<Result>> replies;
  for (const auto& [name, id] : context_.world->shards()) {
    const auto shard = context_.RequireShard(id);
    if (!shard.ok()) continue;
    const auto shared = std::make_shared<Shared>();
    const auto scan = [shared, add](const PlaceContext& place) {
      const std::scoped_lock lock(shared->mutex);
      for (const auto& [visit, entity] : place.contents().all()) {
        if (entity.kind->creature()) add(shared->result, place.definition(), entity);
      }
    };
    replies.try_emplace(name, context_.runtime, kQueryTimeout, [&](const auto& done) {
      (*shard)->ForEachPlace(scan, [shared, done] { done(std::move(shared->result)); });
    });
  }
  std::map<std::string, Result> all;
  for (auto& [name, reply] : replies) {
    if (std::optional<Result> result = reply.Take()) all[name] = *std::move(result);
  }
  return all;
}

absl::StatusOr<v1::Census> ObservatoryQueries::Census() const {
  auto counts = ScanCreatures<v1::Census::Shard>(&CountIn);
  const auto instances = context_.shards.Instances();
  v1::Census census;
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
  for (const auto& [name, found] : ScanCreatures<v1::SearchResponse>(add)) all.MergeFrom(found);
  return all;
}

absl::StatusOr<v1::Comparison> ObservatoryQueries::Compare(
    const v1::ComparisonRequest& request) const {
  const EntityId id = PlaceId(request.place());
  const v1::Place* place = context_.world->FindPlace(id);
  if (place == nullptr)
    return absl::NotFoundError(fmt::format("the world has no Place \"{}\"", request.place()));
  const auto shard = context_.RequireShard(context_.world->ShardOf(*place));
  if (!shard.ok()) return shard.status();

  // Both are asked before either is awaited, so that they show nearly the same moment.
  PendingReply<AdminResult<v1::InspectResponse>> inspection(
      context_.runtime, kQueryTimeout, [&](const auto& done) {
        (*shard)->RunInPlace(id, [=](Place& rules) { rules.Inspect(id, "", done); });
      });
  PendingReply<v1::Comparison::Perception> perception(
      context_.runtime, kQueryTimeout, [&](const auto& done) {
        (*shard)->ReadSenses(id, EntityId{request.observer()}, [=](Perceiver& senses, Time now) {
          if (senses.scene() != nullptr && senses.scene()->place == place)
            done(PerceptionOf(senses, now));
        });
      });

  auto truth = inspection.Take();
  if (!truth)
    return absl::UnavailableError(fmt::format("Place \"{}\" has not answered", place->key()));
  v1::Comparison comparison;
  *comparison.mutable_surroundings() = TrueSurroundings(*place);
  *comparison.mutable_truth() = std::get<v1::InspectResponse>(*std::move(truth));
  if (auto perceived = perception.Take()) *comparison.mutable_perception() = *std::move(perceived);
  return comparison;
}

}  // namespace umwelt
