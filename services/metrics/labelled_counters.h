// Counters whose label values come at run time, and so need a bound.
#pragma once

#include <algorithm>
#include <array>
#include <cctype>
#include <map>
#include <mutex>
#include <set>
#include <string>
#include <string_view>

#include <prometheus/counter.h>
#include <prometheus/registry.h>

namespace umwelt {

// A label has at most this many values. Further ones, and any but a short word, become "other".
inline constexpr size_t kMaxLabelValues = 64;
inline constexpr size_t kMaxLabelBytes = 48;

template <size_t kLabels>
class LabelledCounters {
 public:
  using Values = std::array<std::string_view, kLabels>;

  LabelledCounters(prometheus::Registry& registry, const char* name, const char* help, Values names)
      : family_(prometheus::BuildCounter().Name(name).Help(help).Register(registry)),
        names_(names) {}

  void Increment(Values values) {
    const std::lock_guard guard(mutex_);
    auto found = counters_.find(values);
    if (found == counters_.end()) {
      prometheus::Labels labels;
      for (size_t i = 0; i < kLabels; ++i) {
        values[i] = Intern(values[i], interned_[i]);
        labels.emplace(names_[i], values[i]);
      }
      found = counters_.emplace(values, &family_.Add(labels)).first;
    }
    found->second->Increment();
  }

 private:
  // Returns a view that is valid for as long as `interned`.
  static std::string_view Intern(std::string_view value,
                                 std::set<std::string, std::less<>>& interned) {
    if (value.empty()) return "none";
    if (const auto known = interned.find(value); known != interned.end()) return *known;
    const bool word =
        value.size() <= kMaxLabelBytes && std::ranges::all_of(value, [](unsigned char c) {
          return c < 0x80 && (std::isalnum(c) || c == '_' || c == '-');
        });
    if (!word || interned.size() == kMaxLabelValues) return "other";
    return *interned.emplace(value).first;
  }

  prometheus::Family<prometheus::Counter>& family_;
  const Values names_;
  std::mutex mutex_;
  std::array<std::set<std::string, std::less<>>, kLabels> interned_;
  std::map<Values, prometheus::Counter*> counters_;
};

}  // namespace umwelt
