#include "services/cluster/member/membership_store.h"

#include "actors/platform/threads.h"
#include "services/logging/log.h"

namespace umwelt::cluster {
namespace {

constexpr Millis kJoinTimeout = std::chrono::minutes(2);
constexpr Millis kQuietJoinWait = std::chrono::seconds(2);
constexpr Millis kJoinRetry(25);

}  // namespace

absl::Status MembershipStore::WhileJoining(const std::function<absl::Status()>& work,
                                           const std::atomic<bool>& stopping) {
  for (Millis waited(0);; waited += kJoinRetry) {
    const absl::StatusOr<bool> taken = TryLock();
    if (!taken.ok()) return taken.status();
    if (*taken) break;
    if (stopping) return absl::UnavailableError("the node is stopping");
    if (waited == kQuietJoinWait) log::Info("waiting for another node to join or to reload");
    if (waited >= kJoinTimeout) {
      return absl::UnavailableError(
          "another node has been joining or reloading for minutes; is it frozen?");
    }
    SleepFor(kJoinRetry);
  }
  absl::Status status = MakeTables();
  if (status.ok()) status = work();
  Unlock();
  return status;
}

}  // namespace umwelt::cluster
