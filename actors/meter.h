// What a node measures. services/metrics gives each measure its name.
#pragma once

#include <chrono>
#include <cstdint>
#include <string_view>

namespace umwelt {

struct ScriptNote;

namespace v1 {
class ChronicleEntry;
class DialogTrace;
}  // namespace v1

enum class Counter {
  kStimuli,
  kPercepts,
  kBrainCycles,
  kBeats,
  kBeatsSkipped,  // Shed under load.
  kCrossings,
  kBirths,
  kDeaths,
  kLetters,
  kLettersReturned,  // By a node, as no recipient could take them.
  kChatLines,
  kShardFailures,
  kRowsWritten,
  kCommitRetries,
  kFrames,
  kSteers,
  kDroppedFrames,         // With the stream of a slow reader.
  kDroppedPlaceMessages,  // For a Place that is not running.
  kDroppedResults,        // Never acknowledged.
  kDroppedBursts,         // Of stimuli, for a creature whose beats are shed.
  kDroppedTraces,         // Of dialog, for a reader who has fallen behind.
  kDroppedChatLines,      // Faster than a node could pass them on.
  kDroppedPeerMessages,   // With a link that broke.
  kPeerMessages,
  kPeerLinkBreaks,
  kPeersRefused,
  kShardMoves,
  kNodesEvicted,
  kLeaseLapses,
  kReloads,
  kReloadsRefused,
  kStoreRollbacks,
  kRuleFaults,
  kConnectionsShed,
  kCallsShed,
};

enum class Gauge {
  kPlayers,
  kCreatures,
  kPlaces,
  kInstances,
  kQueuedCommands,
  kQueuedThoughts,
  kQueuedWrites,
  kQueuedOutboxBytes,
  kQueuedPeerBytes,
  kShards,
  kUnreachableShards,
  kClusterNodes,
  kUnreachablePeers,
  kLeaseLapsed,
  kDraining,
  kWorldFilesDiffer,
  kWorldRevision,
  kAnonymousStreams,
};

enum class Timing { kBeatLateness, kCommit, kShardMove, kReloadPause };

// The default implementation measures nothing. Safe to call from any thread.
class Meter {
 public:
  using Seconds = std::chrono::duration<double>;

  virtual ~Meter() = default;

  virtual void Count(Counter /*counter*/, uint64_t /*amount*/) {}
  virtual void Adjust(Gauge /*gauge*/, int64_t /*change*/) {}
  virtual void Observe(Timing /*timing*/, Seconds /*time*/) {}

  // Labels come from the verb table and the protocol's enums, so they are bounded.
  virtual void CommandAnswered(std::string_view /*verb*/, std::string_view /*outcome*/,
                               Seconds /*latency*/) {}
  virtual void StreamClosed(std::string_view /*reason*/) {}

  // A creature has heard a piece of dialog.
  virtual void DialogHeard(const v1::DialogTrace& /*trace*/) {}
  // A Place has added to its chronicle.
  virtual void Chronicled(const v1::ChronicleEntry& /*entry*/) {}
  // A script has failed, or printed.
  virtual void ScriptNoted(const ScriptNote& /*note*/) {}
};

}  // namespace umwelt
