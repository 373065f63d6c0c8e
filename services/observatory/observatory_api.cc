#include "services/observatory/observatory_api.h"

#include <algorithm>
#include <charconv>
#include <optional>

#include <absl/strings/escaping.h>
#include <google/protobuf/util/json_util.h>

#include "actors/rules/core/hosting.h"
#include "actors/rules/language/text.h"
#include "actors/rules/narration/noun_phrases.h"
#include "services/cluster/node.h"
#include "umwelt/v1/observatory.pb.h"

namespace umwelt {
namespace {

// Includes zeros and empty lists, so that the page need not test for missing fields.
absl::StatusOr<std::string> PageJson(const google::protobuf::Message& message) {
  google::protobuf::util::JsonPrintOptions options;
  options.always_print_primitive_fields = true;
  std::string json;
  const auto status = google::protobuf::util::MessageToJsonString(message, &json, options);
  if (!status.ok()) return absl::InternalError(status.ToString());
  return json;
}

template <typename Message>
absl::StatusOr<std::string> PageJson(const absl::StatusOr<Message>& answer) {
  if (!answer.ok()) return answer.status();
  return PageJson(*answer);
}

// A node that does not answer adds nothing. The page can tell from the status which is missing.
template <typename Response>
Response GatherFromAll(Node& node, const google::protobuf::MessageLite& request) {
  Response all;
  for (const Response& each : node.admin_calls().RunEverywhere<Response>(request))
    all.MergeFrom(each);
  return all;
}

v1::WorldChart ChartOf(const v1::World& world) {
  v1::WorldChart chart;
  chart.set_name(world.name());
  chart.set_start(world.playable(0).start());
  for (const v1::Region& region : world.regions()) {
    if (IsHostKey(region.key())) continue;
    v1::WorldChart::Region& entry = *chart.add_regions();
    entry.set_key(region.key());
    entry.set_name(region.name());
  }
  for (const v1::Place& place : world.places()) {
    v1::WorldChart::Place& entry = *chart.add_places();
    entry.set_key(place.key());
    entry.set_name(place.name());
    entry.set_region(place.region());
    for (const v1::Exit& exit : place.exits()) {
      v1::WorldChart::Exit& way = *entry.add_exits();
      way.set_direction(exit.direction());
      way.set_to(exit.to());
    }
  }
  for (const v1::Kind& kind : world.kinds()) {
    v1::WorldChart::Kind& entry = (*chart.mutable_kinds())[kind.key()];
    entry.set_phrase(Indefinite(Thing{.kind = &kind, .name = kind.name()}));
    entry.set_creature(kind.creature());
    entry.set_perceives(!kind.senses().empty());
  }
  return chart;
}

// Keeps `most` traces, evenly spread, so that no node and no moment is favoured.
void Downsample(v1::TraceResponse& heard, int most) {
  const int all = heard.traces_size();
  if (all <= most) return;
  for (int kept = 0; kept < most; ++kept)
    heard.mutable_traces()->SwapElements(kept, static_cast<int>(int64_t{kept} * all / most));
  heard.mutable_traces()->DeleteSubrange(most, all - most);
  heard.set_dropped(heard.dropped() + all - most);
}

// Zero if the text is empty.
std::optional<uint64_t> NumberArgument(const std::string& text) {
  uint64_t number = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (!text.empty() && (error != std::errc() || end != last)) return std::nullopt;
  return number;
}

}  // namespace

absl::StatusOr<std::string> ObservatoryApi::Chart() const {
  // Read first. If a reload comes between, the page finds its map outdated and asks again.
  const uint32_t revision = node_.revision();
  v1::WorldChart chart = ChartOf(*node_.Content());
  chart.set_revision(revision);
  return PageJson(chart);
}

absl::StatusOr<std::string> ObservatoryApi::Census() {
  const std::scoped_lock lock(census_mutex_);
  if (std::chrono::steady_clock::now() < census_expiry_) return census_;
  auto census = GatherFromAll<v1::Census>(node_, v1::CensusRequest());
  *census.mutable_status() = node_.Status();
  census.set_time_ms(MillisOf(node_.runtime().Now()));
  census.set_node(node_.name());
  census_ = PageJson(census);
  census_expiry_ =
      std::chrono::steady_clock::now() +
      std::max(kCensusCacheTime, kCensusCacheTimePerPlace * node_.Content()->places_size());
  return census_;
}

// The cursor is the whole poll, so no node keeps anything for a page, and any can answer it next.
absl::StatusOr<std::string> ObservatoryApi::Dialog(const std::string& cursor) const {
  v1::TracePoll poll;
  std::string bytes;
  if (!absl::WebSafeBase64Unescape(cursor, &bytes) || !poll.ParseFromString(bytes))
    return absl::InvalidArgumentError("\"cursor\" is not one that a node has given");
  v1::Hearsay update;
  v1::TraceResponse& heard = *update.mutable_heard() = node_.PollDialog(poll);
  Downsample(heard, kMaxTraces);
  std::stable_sort(heard.mutable_traces()->pointer_begin(), heard.mutable_traces()->pointer_end(),
                   [](const auto* a, const auto* b) { return a->time_ms() < b->time_ms(); });
  update.set_cursor(absl::WebSafeBase64Escape(poll.SerializeAsString()));
  return PageJson(update);
}

absl::StatusOr<std::string> ObservatoryApi::Search(const std::string& text) const {
  v1::SearchRequest request;
  request.set_text(Sanitize(text));
  if (request.text().empty()) return absl::InvalidArgumentError("\"text\" is missing");
  auto found = GatherFromAll<v1::SearchResponse>(node_, request);
  auto& matches = *found.mutable_matches();
  std::stable_partition(matches.pointer_begin(), matches.pointer_end(),
                        [](const auto* match) { return match->player(); });
  while (matches.size() > kMaxMatches) matches.RemoveLast();
  return PageJson(found);
}

absl::StatusOr<std::string> ObservatoryApi::Compare(const std::string& place,
                                                    const std::string& observer,
                                                    const std::string& ground) const {
  if (place.empty()) return absl::InvalidArgumentError("\"key\" is missing");
  const std::optional<uint64_t> id = NumberArgument(observer);
  if (!id) return absl::InvalidArgumentError("\"observer\" is not an entity's id");
  const std::optional<uint64_t> stamp = NumberArgument(ground);
  if (!stamp) return absl::InvalidArgumentError("\"ground\" is not a stamp that a node has given");
  v1::ComparisonRequest request;
  request.set_place(place);
  request.set_observer(*id);
  request.set_ground(*stamp);
  return PageJson(node_.Admin<v1::Comparison>(request));
}

absl::StatusOr<std::string> ObservatoryApi::Inspect(const std::string& subject) const {
  if (subject.empty()) return absl::InvalidArgumentError("\"subject\" is missing");
  v1::InspectRequest request;
  request.set_subject(subject);
  absl::StatusOr<v1::InspectResponse> inspection = node_.Admin<v1::InspectResponse>(request);
  // The explanations are most of the bytes, and the page gets them from Compare.
  if (inspection.ok()) inspection->clear_explanations();
  return PageJson(inspection);
}

absl::StatusOr<std::string> ObservatoryApi::Why(const std::string& subject) const {
  if (subject.empty()) return absl::InvalidArgumentError("\"subject\" is missing");
  v1::WhyRequest request;
  request.set_subject(subject);
  return PageJson(node_.Admin<v1::WhyResponse>(request));
}

}  // namespace umwelt
