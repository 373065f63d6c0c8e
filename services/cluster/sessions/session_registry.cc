#include "services/cluster/sessions/session_registry.h"

#include <utility>

namespace umwelt {

void SessionRegistry::Add(const std::shared_ptr<PlayerSession>& session) {
  const std::scoped_lock lock(mutex_);
  std::erase_if(sessions_, [](const auto& weak) { return weak.expired(); });
  sessions_.push_back(session);
}

std::vector<std::shared_ptr<PlayerSession>> SessionRegistry::Open() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<PlayerSession>> open;
  for (const auto& weak : sessions_) {
    if (auto session = weak.lock(); session != nullptr && session->open()) {
      open.push_back(std::move(session));
    }
  }
  return open;
}

void SessionRegistry::CloseAll(const std::string& message) const {
  for (const auto& session : Open()) session->Close(v1::CLOSE_REASON_UNAVAILABLE, message);
}

}  // namespace umwelt
