#include "services/net/throttle.h"

#include <algorithm>
#include <vector>

#include <absl/strings/cord.h>
#include <fmt/format.h>

namespace umwelt {
namespace {

constexpr const char* kRetryDelayPayload = "umwelt/retry-delay-ms";

SteadyClock::duration RefillTime(Rate rate, int tokens) {
  const std::chrono::duration<double> each(1 / rate.per_second);
  return tokens * std::chrono::duration_cast<SteadyClock::duration>(each);
}

}  // namespace

absl::Status TryAgainIn(SteadyClock::duration delay, std::string_view cause) {
  absl::Status status = absl::ResourceExhaustedError(fmt::format(
      "{}; try again in {} s", cause, std::chrono::ceil<std::chrono::seconds>(delay).count()));
  // Cord's constructor from a temporary string does not link with Clang against Debian's Abseil.
  const std::string ms = std::to_string(std::chrono::ceil<Millis>(delay).count());
  status.SetPayload(kRetryDelayPayload, absl::Cord(absl::string_view(ms)));
  return status;
}

std::optional<Millis> RetryDelayOf(const absl::Status& status) {
  const auto payload = status.GetPayload(kRetryDelayPayload);
  if (!payload) return std::nullopt;
  return Millis(std::stoll(std::string(*payload)));
}

SteadyClock::duration TokenBucket::Wait(Rate rate, Instant now) const {
  return std::max(full_at_ - RefillTime(rate, rate.burst - 1), now) - now;
}

void TokenBucket::Charge(Rate rate, Instant now) {
  full_at_ = std::max(full_at_, now) + RefillTime(rate, 1);
}

SteadyClock::duration Throttle::Wait(const std::string& key, Instant now) const {
  const std::lock_guard lock(mutex_);
  const auto found = buckets_.find(key);
  return found == buckets_.end() ? SteadyClock::duration::zero() : found->second.Wait(rate_, now);
}

void Throttle::Charge(const std::string& key, Instant now) {
  const std::lock_guard lock(mutex_);
  if (buckets_.size() >= max_keys_ && !buckets_.contains(key)) ForgetFullestHalf();
  buckets_[key].Charge(rate_, now);
}

size_t Throttle::size() const {
  const std::lock_guard lock(mutex_);
  return buckets_.size();
}

void Throttle::ForgetFullestHalf() {
  std::vector<Instant> times;
  times.reserve(buckets_.size());
  for (const auto& [key, bucket] : buckets_) times.push_back(bucket.full_at());
  const auto median = times.begin() + (std::ssize(times) - 1) / 2;
  std::ranges::nth_element(times, median);
  std::erase_if(buckets_, [&](const auto& entry) { return entry.second.full_at() <= *median; });
}

}  // namespace umwelt
