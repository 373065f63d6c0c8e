#include "actors/rules/place/service_host.h"

#include <algorithm>
#include <utility>

#include "actors/rules/scripting/script_timers.h"

namespace umwelt {

void ServiceHost::Wake(const v1::Address& service, std::function<void()> awake) {
  const EntityId id{service.id()};
  const std::string kind = KindOfService(service.service());
  if (place_.world().FindKind(kind) == nullptr || !waking_.insert(id).second) return;
  const auto claimed = [=, this, awake = std::move(awake)](std::vector<v1::Row> rows) {
    waking_.erase(id);
    if (place_.contents().Find(id) == nullptr) {
      if (rows.empty()) {
        v1::Row& fresh = rows.emplace_back();
        fresh.set_id(Raw(id));
        fresh.mutable_state()->set_kind(kind);
        fresh.mutable_state()->set_service(service.service());
        place_.MarkDirty(id, Durability::kHard);
      }
      scripting::RunStartNow(place_, place_.AddRows(rows));
    }
    awake();
  };
  // One that has just been destroyed must be gone from the store first.
  place_.CommitHard();
  place_.Commit({.claim = Claim{id, place_.id(), /*parked_too=*/true}}, claimed);
}

void ServiceHost::KeepAwake(const Entity& service) {
  if (service.state.service().empty()) return;
  place_.timers().Set(
      {service.handle, Timers::Purpose::kParking}, place_.now() + kIdleTime,
      [this, handle = service.handle] { PutAway(*place_.contents().Find(handle)); });
}

void ServiceHost::PutAway(Entity& service) {
  const v1::ScriptState& state = service.state.script();
  if (state.properties().empty() && state.timers().empty() && service.contents.empty())
    return place_.Destroy(service);

  Write write;
  if (!state.timers().empty()) {
    const int64_t due = std::ranges::min(state.timers(), {}, &v1::ScriptTimer::due_ms).due_ms();
    if (TimeOf(due) < place_.now() + kIdleTime) return KeepAwake(service);
    v1::Letter& alarm = write.letters.emplace_back();
    *alarm.mutable_to() = AddressOfService(service.state.service());
    alarm.set_due_ms(due);
  }
  write.puts = place_.Extract(service).rows;
  for (v1::Row& row : write.puts) row.set_presence(v1::PRESENCE_PARKED);
  place_.Commit(std::move(write));
}

}  // namespace umwelt
