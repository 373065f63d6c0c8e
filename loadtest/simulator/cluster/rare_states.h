// The states that only faults lead to. A run of many seeds fails unless it reaches each.
#pragma once

#include <array>
#include <string_view>

namespace umwelt::sim::state {

// Those that the simulator sees for itself.
inline constexpr std::string_view kAnswerLost = "statement run, and its answer lost";
inline constexpr std::string_view kWriteFenced = "stale write fenced off";
inline constexpr std::string_view kEmptyClaim = "claim found nothing";
inline constexpr std::string_view kParked = "character parked";
inline constexpr std::string_view kSteppedOver = "character stepped over a border between shards";
inline constexpr std::string_view kOkTakenBack =
    "acknowledged command taken back with the database";
inline constexpr std::string_view kResultInWelcome = "result recovered by a resume";
inline constexpr std::string_view kResent = "command sent again on a resume";
inline constexpr std::string_view kRenumbered = "command ids went back";
inline constexpr std::string_view kSilentNode = "client left a silent node";
inline constexpr std::string_view kStrayHello = "stream replaced by an abandoned hello";
inline constexpr std::string_view kPaused = "player told of a pause";
inline constexpr std::string_view kFailedStart = "node exited with an error";

inline constexpr std::array kSeen = {
    kAnswerLost, kWriteFenced, kEmptyClaim, kParked, kOkTakenBack, kResultInWelcome, kResent,
    kRenumbered, kSilentNode,  kStrayHello, kPaused, kFailedStart, kSteppedOver};

// Those that only about one seed in a hundred reaches.
inline constexpr std::array<std::string_view, 2> kRarest = {
    kStrayHello, "shard moved without its last soft changes"};

// Those that a node logs, by the log's event.
inline constexpr auto kLogged = std::to_array<std::string_view>({
    "commits are failing",
    "lease lapsed",
    "lease renewed",
    "node evicted",
    "peer unreachable",
    "revision adopted",
    "shard discarded",
    "shard moved",
    "shard moved without its last soft changes",
    "store went back",
    "waiting for another node to join or to reload",
    "world files differ",
});

}  // namespace umwelt::sim::state
