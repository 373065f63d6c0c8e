#include "services/store/core/history.h"

#include <algorithm>
#include <random>
#include <utility>

#include <fmt/format.h>

#include "services/store/core/sql_error.h"

namespace umwelt {

int64_t History::NewWriterId() {
  std::random_device entropy;
  return std::uniform_int_distribution<int64_t>()(entropy);
}

absl::Status History::loss() const {
  const std::scoped_lock lock(mutex_);
  return loss_;
}

void History::Lose(std::string_view store, std::string_view how) {
  const std::scoped_lock lock(mutex_);
  loss_.Update(absl::UnavailableError(fmt::format("{} has gone back: {}", store, how)));
  throw sql::Error(loss_);
}

void History::Supersede(std::string_view store) {
  const std::scoped_lock lock(mutex_);
  superseded_ = superseded_ || loss_.ok();
  loss_.Update(absl::UnavailableError(
      fmt::format("{} has been replaced by a copy that has all of its commits", store)));
  throw sql::Error(loss_);
}

bool History::superseded() const {
  const std::scoped_lock lock(mutex_);
  return superseded_;
}

History::Known History::known() const {
  const std::scoped_lock lock(mutex_);
  return known_;
}

void History::NoteCommit(int64_t writer, int64_t number) {
  const std::scoped_lock lock(mutex_);
  known_.own[writer] = number;
}

void History::NoteOthers(Commits commits) {
  const std::scoped_lock lock(mutex_);
  known_.others = std::move(commits);
}

void History::NoteRecovery(int64_t recovery) {
  const std::scoped_lock lock(mutex_);
  if (!known_.recovery) known_.recovery = recovery;
}

History::Issued History::issued() const {
  const std::scoped_lock lock(mutex_);
  return issued_;
}

void History::NoteEpoch(FencingToken fence) {
  const std::scoped_lock lock(mutex_);
  uint32_t& highest = issued_.epochs[fence.shard];
  highest = std::max(highest, fence.epoch);
}

void History::NoteAccount(int64_t number) {
  const std::scoped_lock lock(mutex_);
  issued_.last_account = std::max(issued_.last_account, number);
}

}  // namespace umwelt
