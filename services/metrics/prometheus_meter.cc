#include "services/metrics/prometheus_meter.h"

#include <unistd.h>

#include <array>
#include <ctime>
#include <fstream>
#include <optional>
#include <span>
#include <vector>

#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>
#include <prometheus/text_serializer.h>

#include "actors/rules/language/text.h"
#include "services/logging/log.h"
#include "services/logging/script_log.h"
#include "services/metrics/labelled_counters.h"
#include "umwelt/v1/dialog.pb.h"

namespace umwelt {
namespace {

struct Spec {
  const char* name;
  const char* help;
  prometheus::Labels labels;
};

Spec Drops(const char* what) {
  return {"umwelt_drops_total", "What was given up to keep a queue bounded.", {{"what", what}}};
}

Spec QueueDepth(const char* queue) {
  return {"umwelt_queue_depth", "What waits in each queue.", {{"queue", queue}}};
}

// These three tables are switches, so that the compiler reports a metric with no name.
std::optional<Spec> SpecOf(Counter counter) {
  switch (counter) {
    case Counter::kStimuli:
      return Spec{"umwelt_stimuli_total", "Stimuli that Places dispatched."};
    case Counter::kPercepts:
      return Spec{"umwelt_percepts_total", "Percepts that entities formed."};
    case Counter::kBrainCycles:
      return Spec{"umwelt_brain_cycles_total", "Times that a creature thought."};
    case Counter::kBeats:
      return Spec{"umwelt_beats_total", "Beats that Places ran."};
    case Counter::kBeatsSkipped:
      return Spec{"umwelt_beats_skipped_total", "Beats shed under load."};
    case Counter::kCrossings:
      return Spec{"umwelt_crossings_total", "Crossings between shards."};
    case Counter::kBirths:
      return Spec{"umwelt_births_total", "Creatures born, plants included."};
    case Counter::kDeaths:
      return Spec{"umwelt_deaths_total", "Deaths of creatures, plants and players included."};
    case Counter::kLetters:
      return Spec{"umwelt_messages_total", "Durable messages given to their recipients' scripts."};
    case Counter::kLettersReturned:
      return Spec{"umwelt_messages_undeliverable_total",
                  "Durable messages whose recipient was gone, or had too many."};
    case Counter::kChatLines:
      return Spec{"umwelt_chat_lines_total",
                  "Lines on channels, from this node's players and scripts."};
    case Counter::kShardFailures:
      return Spec{"umwelt_shard_failures_total", "Shards discarded, to be loaded again."};
    case Counter::kRowsWritten:
      return Spec{"umwelt_rows_written_total", "Rows put, deleted or claimed."};
    case Counter::kCommitRetries:
      return Spec{"umwelt_commit_retries_total", "Commits that failed and will be retried."};
    case Counter::kFrames:
      return Spec{"umwelt_frames_total", "Frames sent to players."};
    case Counter::kSteers:
      return Spec{"umwelt_steers_total", "Steering inputs passed on to characters."};
    case Counter::kDroppedFrames:
      return Drops("frames");
    case Counter::kDroppedPlaceMessages:
      return Drops("place_messages");
    case Counter::kDroppedResults:
      return Drops("results");
    case Counter::kDroppedBursts:
      return Drops("stimuli");
    case Counter::kDroppedTraces:
      return Drops("dialog_traces");
    case Counter::kDroppedChatLines:
      return Drops("chat_lines");
    case Counter::kDroppedPeerMessages:
      return Drops("peer_messages");
    case Counter::kPeerMessages:
      return Spec{"umwelt_peer_messages_total", "Messages sent to other nodes."};
    case Counter::kPeerLinkBreaks:
      return Spec{"umwelt_peer_link_breaks_total", "Links to other nodes that ended."};
    case Counter::kPeersRefused:
      return Spec{"umwelt_peers_refused_total", "Calls with a wrong secret or protocol."};
    case Counter::kShardMoves:
      return Spec{"umwelt_shard_moves_total", "Shards handed to another node."};
    case Counter::kNodesEvicted:
      return Spec{"umwelt_nodes_evicted_total", "Nodes removed because their lease ran out."};
    case Counter::kLeaseLapses:
      return Spec{"umwelt_lease_lapses_total", "Times that this node's lease ran out."};
    case Counter::kReloads:
      return Spec{"umwelt_reloads_total", "Revisions that this node published by a reload."};
    case Counter::kReloadsRefused:
      return Spec{"umwelt_reloads_refused_total", "Reloads that this node refused."};
    case Counter::kStoreRollbacks:
      return Spec{"umwelt_store_rollbacks_total",
                  "Times that the database was found to have gone back."};
    case Counter::kRuleFaults:
      return Spec{"umwelt_rule_faults_total", "Times that a rule threw, or a row was set aside."};
    case Counter::kConnectionsShed:
      return Spec{"umwelt_connections_shed_total", "Connections closed to leave room for others."};
    case Counter::kCallsShed:
      return Spec{"umwelt_calls_shed_total", "Calls ended to leave room for others."};
  }
  return std::nullopt;
}

std::optional<Spec> SpecOf(Gauge gauge) {
  switch (gauge) {
    case Gauge::kPlayers:
      return Spec{"umwelt_players", "Players on this node."};
    case Gauge::kCreatures:
      return Spec{"umwelt_creatures", "Creatures on this node."};
    case Gauge::kPlaces:
      return Spec{"umwelt_places", "Places running on this node."};
    case Gauge::kInstances:
      return Spec{"umwelt_instances", "Copies of regions that are open on this node."};
    case Gauge::kQueuedCommands:
      return QueueDepth("commands");
    case Gauge::kQueuedThoughts:
      return QueueDepth("thoughts");
    case Gauge::kQueuedWrites:
      return QueueDepth("writes");
    case Gauge::kQueuedOutboxBytes:
      return QueueDepth("outbox_bytes");
    case Gauge::kQueuedPeerBytes:
      return QueueDepth("peer_bytes");
    case Gauge::kShards:
      return Spec{"umwelt_shards", "Shards running on this node."};
    case Gauge::kUnreachableShards:
      return Spec{"umwelt_shards_unreachable", "Shards on no node that this one can reach."};
    case Gauge::kClusterNodes:
      return Spec{"umwelt_cluster_nodes", "Nodes in the cluster, as this one last read."};
    case Gauge::kUnreachablePeers:
      return Spec{"umwelt_peers_unreachable", "Nodes that this one has no link to."};
    case Gauge::kLeaseLapsed:
      return Spec{"umwelt_lease_lapsed", "1 while this node is paused for want of its lease."};
    case Gauge::kDraining:
      return Spec{"umwelt_draining", "1 while this node is draining or stopping."};
    case Gauge::kWorldFilesDiffer:
      return Spec{"umwelt_world_files_differ", "1 if this node's files are not what it runs."};
    case Gauge::kWorldRevision:
      return Spec{"umwelt_world_revision", "The revision of the world that this node runs."};
    case Gauge::kAnonymousStreams:
      return Spec{"umwelt_anonymous_streams", "Play streams that have no character."};
  }
  return std::nullopt;
}

std::optional<Spec> SpecOf(Timing timing) {
  switch (timing) {
    case Timing::kBeatLateness:
      return Spec{"umwelt_beat_lateness_seconds", "How long after its time a beat began."};
    case Timing::kCommit:
      return Spec{"umwelt_commit_seconds", "How long a group of writes took to commit."};
    case Timing::kShardMove:
      return Spec{"umwelt_shard_move_seconds", "How long a shard was paused by a move."};
    case Timing::kReloadPause:
      return Spec{"umwelt_reload_pause_seconds", "How long the world was paused by a reload."};
  }
  return std::nullopt;
}

constexpr std::array kBucketSeconds = {0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05,
                                       0.1,    0.25,  0.5,    1.0,   2.5,  5.0,   10.0};

constexpr std::array kBucketTrusts = {0.1, 0.2, 0.3, 0.4, 0.49, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0};

template <typename Metric>
Metric& Register(prometheus::Registry& registry, const Spec& spec,
                 std::span<const double> buckets = kBucketSeconds) {
  auto& family =
      prometheus::detail::Builder<Metric>().Name(spec.name).Help(spec.help).Register(registry);
  if constexpr (std::is_same_v<Metric, prometheus::Histogram>) {
    return family.Add(spec.labels, std::vector(buckets.begin(), buckets.end()));
  } else {
    return family.Add(spec.labels);
  }
}

// One metric for each enumerator, at its index, so that measuring looks nothing up.
template <typename Metric, typename Measure>
std::vector<Metric*> RegisterAll(prometheus::Registry& registry) {
  std::vector<Metric*> metrics;
  while (const std::optional<Spec> spec = SpecOf(static_cast<Measure>(metrics.size()))) {
    metrics.push_back(&Register<Metric>(registry, *spec));
  }
  return metrics;
}

std::vector<prometheus::MetricFamily> CollectProcess() {
  size_t total_pages = 0;
  size_t resident_pages = 0;
  std::ifstream("/proc/self/statm") >> total_pages >> resident_pages;

  prometheus::Registry now;
  Register<prometheus::Counter>(now, {"process_cpu_seconds_total", "User and system CPU time."})
      .Increment(static_cast<double>(std::clock()) / CLOCKS_PER_SEC);
  Register<prometheus::Gauge>(now, {"process_resident_memory_bytes", "Resident memory."})
      .Set(static_cast<double>(resident_pages * sysconf(_SC_PAGESIZE)));
  Register<prometheus::Counter>(
      now, {"umwelt_log_lines_dropped_total", "Log lines that standard error did not take."})
      .Increment(static_cast<double>(log::DroppedLines()));
  return now.Collect();
}

}  // namespace

struct PrometheusMeter::Instruments {
  prometheus::Registry registry;
  std::vector<prometheus::Counter*> counters = RegisterAll<prometheus::Counter, Counter>(registry);
  std::vector<prometheus::Gauge*> gauges = RegisterAll<prometheus::Gauge, Gauge>(registry);
  std::vector<prometheus::Histogram*> timings =
      RegisterAll<prometheus::Histogram, Timing>(registry);
  prometheus::Histogram& command_seconds = Register<prometheus::Histogram>(
      registry, {"umwelt_command_seconds", "From a player's command to its result."});
  LabelledCounters<2> commands{
      registry, "umwelt_commands_total", "Players' commands answered.", {"verb", "outcome"}};
  LabelledCounters<1> closes{
      registry, "umwelt_streams_closed_total", "Players' streams closed.", {"reason"}};
  LabelledCounters<1> dialogs{
      registry, "umwelt_dialogs_total", "Pieces of dialog that creatures heard.", {"purpose"}};
  LabelledCounters<1> misunderstandings{
      registry,
      "umwelt_misunderstandings_total",
      "Those that were not understood as they were meant, by the last cause.",
      {"cause"}};
  prometheus::Histogram& trust = Register<prometheus::Histogram>(
      registry, {"umwelt_dialog_trust", "How far listeners trusted what they heard."},
      kBucketTrusts);
  LabelledCounters<1> script_faults{
      registry, "umwelt_script_faults_total", "Calls of scripts that were undone.", {"cause"}};
  ScriptLog script_log;
};

PrometheusMeter::PrometheusMeter() : instruments_(std::make_unique<Instruments>()) {}
PrometheusMeter::~PrometheusMeter() = default;

void PrometheusMeter::Count(Counter counter, uint64_t amount) {
  instruments_->counters[static_cast<size_t>(counter)]->Increment(static_cast<double>(amount));
}

void PrometheusMeter::Adjust(Gauge gauge, int64_t change) {
  prometheus::Gauge& metric = *instruments_->gauges[static_cast<size_t>(gauge)];
  if (change >= 0) {
    metric.Increment(static_cast<double>(change));
  } else {
    metric.Decrement(-static_cast<double>(change));
  }
}

void PrometheusMeter::Observe(Timing timing, Seconds time) {
  instruments_->timings[static_cast<size_t>(timing)]->Observe(time.count());
}

void PrometheusMeter::CommandAnswered(std::string_view verb, std::string_view outcome,
                                      Seconds latency) {
  instruments_->commands.Increment({verb, outcome});
  instruments_->command_seconds.Observe(latency.count());
}

void PrometheusMeter::StreamClosed(std::string_view reason) {
  instruments_->closes.Increment({reason});
}

void PrometheusMeter::DialogHeard(const v1::DialogTrace& trace) {
  instruments_->dialogs.Increment({WordOf(v1::Purpose_Name(trace.purpose()))});
  instruments_->trust.Observe(trace.trust());
  if (trace.causes().empty()) return;
  instruments_->misunderstandings.Increment(
      {WordOf(v1::Distortion_Name(*trace.causes().rbegin()))});
}

void PrometheusMeter::ScriptNoted(const ScriptNote& note) {
  if (!FaultLabel(note).empty()) instruments_->script_faults.Increment({FaultLabel(note)});
  instruments_->script_log.Write(note);
}

std::string PrometheusMeter::Exposition() const {
  const prometheus::TextSerializer serializer;
  return serializer.Serialize(instruments_->registry.Collect()) +
         serializer.Serialize(CollectProcess());
}

}  // namespace umwelt
