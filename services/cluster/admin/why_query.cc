#include "services/cluster/admin/why_query.h"

#include <algorithm>
#include <chrono>
#include <memory>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "umwelt/v1/observatory.pb.h"

namespace umwelt {
namespace {

constexpr uint32_t kUsualLatest = 10;
constexpr uint32_t kMaxLatest = 100;
constexpr int kMaxWhyEntries = 1000;
// A rumour has at most 16 retellings, and an act adds a few links at each end.
constexpr int kMaxWhyDepth = 32;
constexpr Millis kChronicleTimeout = std::chrono::seconds(5);

using ChronicleEntries = std::vector<v1::ChronicleEntry>;

void KeepLatest(ChronicleEntries& entries, size_t most) {
  std::ranges::stable_sort(entries, {}, [](const v1::ChronicleEntry& entry) {
    return std::pair(entry.time_ms(), entry.place());
  });
  if (entries.size() > most)
    entries.erase(entries.begin(), entries.end() - static_cast<ptrdiff_t>(most));
}

// Gathers the entries that a query asks for. Safe to call from any thread.
class ChronicleSearch {
 public:
  explicit ChronicleSearch(const v1::ChronicleQuery& query)
      : ids_(query.ids().begin(), query.ids().end()),
        subject_(query.subject()),
        latest_(std::min(query.latest(), kMaxLatest)) {}

  void Search(const PlaceContext& place) {
    const bool whole = Raw(place.address()) == subject_;
    const auto consider = [&](const v1::ChronicleEntry& entry) {
      const bool victim = entry.type() == v1::ChronicleEntry::TYPE_ACT && entry.other() == subject_;
      const bool about = subject_ != 0 && (whole || victim || entry.subject() == subject_);
      if (!about && !ids_.contains(entry.id())) return;
      const std::scoped_lock lock(mutex_);
      (about ? about_ : named_).push_back(entry);
      if (about_.size() > 2 * size_t{kMaxLatest}) KeepLatest(about_, latest_);
    };
    std::ranges::for_each(place.own_state().chronicle(), consider);
    std::ranges::for_each(place.chronicle_draft().unsaved, consider);
  }

  v1::WhyResponse Found() {
    const std::scoped_lock lock(mutex_);
    KeepLatest(about_, latest_);
    v1::WhyResponse found;
    for (const ChronicleEntries* some : {&about_, &named_})
      found.mutable_entries()->Add(some->begin(), some->end());
    return found;
  }

 private:
  const std::set<uint64_t> ids_;
  const uint64_t subject_;
  const uint32_t latest_;
  std::mutex mutex_;
  ChronicleEntries about_, named_;
};

absl::StatusOr<v1::WhyResponse> SearchOwnShards(const AdminContext& context,
                                                const v1::ChronicleQuery& query) {
  const auto search = std::make_shared<ChronicleSearch>(query);
  std::vector<Future<>> searches;
  for (const auto& [name, id] : context.world->shards()) {
    const auto shard = context.RequireShard(id);
    if (!shard.ok()) continue;
    searches.push_back(Future<>::Of([&](const auto& done) {
      (*shard)->ForEachPlace([search](const PlaceContext& place) { search->Search(place); },
                             [done] { done(); });
    }));
  }
  const Instant deadline = SteadyClock::now() + kChronicleTimeout;
  for (const Future<>& searched : searches) context.runtime.Await(searched, deadline);
  return search->Found();
}

ChronicleEntries SearchAllNodes(AdminCalls& calls, const v1::ChronicleQuery& query) {
  ChronicleEntries all;
  for (const v1::WhyResponse& each : calls.RunEverywhere<v1::WhyResponse>(query))
    all.insert(all.end(), each.entries().begin(), each.entries().end());
  return all;
}

// Adds the entries, and then their causes, one link farther back in each round.
void AddWithCauses(AdminCalls& calls, ChronicleEntries entries, v1::WhyResponse& response) {
  std::set<uint64_t> asked(response.latest().begin(), response.latest().end());
  for (int depth = 0; !entries.empty(); ++depth) {
    v1::ChronicleQuery query;
    for (v1::ChronicleEntry& entry : entries) {
      if (response.entries_size() >= kMaxWhyEntries) return;
      for (const uint64_t cause : entry.causes()) {
        if (asked.insert(cause).second) query.add_ids(cause);
      }
      *response.add_entries() = std::move(entry);
    }
    if (query.ids().empty() || depth >= kMaxWhyDepth) return;
    entries = SearchAllNodes(calls, query);
  }
}

absl::StatusOr<v1::WhyResponse> AnswerWhy(AdminCalls& calls, AdminContext& context,
                                          const v1::WhyRequest& request) {
  if (request.latest() > kMaxLatest)
    return absl::InvalidArgumentError(fmt::format("ask for at most {} entries", kMaxLatest));
  v1::ChronicleQuery query;
  query.set_latest(request.latest() > 0 ? request.latest() : kUsualLatest);
  const auto subject = context.Find(request.subject(), AdminContext::Lookup::kPlacesFirst);
  if (uint64_t id = 0; subject.ok()) {
    query.set_subject(Raw(IsPlace(subject->id) ? subject->address : subject->id));
  } else if (absl::IsNotFound(subject.status()) && absl::SimpleAtoi(request.subject(), &id)) {
    // It is a creature that has died, or an entry.
    query.set_subject(id);
    query.add_ids(id);
  } else {
    return subject.status();
  }

  ChronicleEntries latest = SearchAllNodes(calls, query);
  if (latest.empty() && !subject.ok()) {
    return absl::NotFoundError(
        fmt::format("there is no entity {}, and the chronicle has nothing of it", query.subject()));
  }
  KeepLatest(latest, query.latest());
  v1::WhyResponse response;
  for (const v1::ChronicleEntry& entry : latest) response.add_latest(entry.id());
  AddWithCauses(calls, std::move(latest), response);
  return response;
}

}  // namespace

void RegisterWhyQuery(AdminCalls& calls, const NodeParts& parts) {
  calls.Register<v1::ChronicleQuery>(
      [parts](const auto& query) { return SearchOwnShards(AdminContext(parts), query); });
  calls.Register<v1::WhyRequest>([&calls, parts](const auto& request) {
    AdminContext context(parts);
    return AnswerWhy(calls, context, request);
  });
}

}  // namespace umwelt
