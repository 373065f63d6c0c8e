// What the observatory sees of the whole cluster, as the JSON of observatory.proto.
#pragma once

#include <chrono>
#include <mutex>
#include <string>

#include <absl/status/statusor.h>

namespace umwelt {

class Node;

// Arguments are as the page has sent them. Safe to call from any thread. Its calls block.
class ObservatoryApi {
 public:
  // A census wakes every Place, so all pages share one for this long, or longer in a large world.
  static constexpr std::chrono::microseconds kCensusCacheTime = std::chrono::milliseconds(1500);
  static constexpr std::chrono::microseconds kCensusCacheTimePerPlace{250};
  // In one answer. More dialog than that is sampled evenly, and the remainder counted as dropped.
  static constexpr int kMaxTraces = 200;
  static constexpr int kMaxMatches = 20;

  explicit ObservatoryApi(Node& node) : node_(node) {}

  absl::StatusOr<std::string> Chart() const;
  absl::StatusOr<std::string> Census();
  absl::StatusOr<std::string> Dialog(const std::string& cursor) const;
  absl::StatusOr<std::string> Search(const std::string& text) const;
  absl::StatusOr<std::string> Compare(const std::string& place, const std::string& observer,
                                      const std::string& ground) const;
  absl::StatusOr<std::string> Inspect(const std::string& subject) const;
  absl::StatusOr<std::string> Why(const std::string& subject) const;

 private:
  Node& node_;

  std::mutex census_mutex_;
  absl::StatusOr<std::string> census_;
  std::chrono::steady_clock::time_point census_expiry_;
};

}  // namespace umwelt
