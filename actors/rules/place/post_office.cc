#include "actors/rules/place/post_office.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/letter.h"
#include "actors/rules/scripting/letter_delivery.h"
#include "actors/rules/scripting/owners.h"

namespace umwelt {
namespace {

constexpr size_t kRecipientsAtOnce = 128;
// How often a notice follows a recipient that keeps moving. After that, the node's sweep finds it.
constexpr uint32_t kMaxLetterMisses = 3;

}  // namespace

void PostOffice::OnNotice(const v1::PlaceMessage& notice) {
  const EntityId recipient{notice.letter_for().id()};
  if (recipient == place_.address() || place_.contents().Find(recipient) != nullptr) {
    Expect(recipient);
  } else if (!notice.letter_for().service().empty()) {
    services_.Wake(notice.letter_for(), [this, recipient] { Expect(recipient); });
  } else if (notice.misses() < kMaxLetterMisses) {
    Forward(recipient, notice.misses() + 1);
  }
}

void PostOffice::Forward(EntityId recipient, uint32_t misses) {
  v1::PlaceMessage notice;
  *notice.mutable_letter_for() = AddressOf(recipient);
  notice.set_misses(misses);
  place_.SendWhenDurable(EntityId::kNone, std::move(notice));
}

void PostOffice::Collect() {
  if (collecting_ || closed_ || expected_.empty()) return;
  Write write;
  Asked asked;
  while (!expected_.empty() && asked.size() < kRecipientsAtOnce) {
    const EntityId recipient = expected_.extract(expected_.begin()).value();
    const Entity* entity = place_.contents().Find(recipient);
    if (entity == nullptr && recipient != place_.address()) {
      Forward(recipient, 1);
      continue;
    }
    asked[recipient] = scripting::HandleOf(entity);
    write.collect.push_back(recipient);
  }
  if (asked.empty()) return;
  // The letters that have been handled must be gone before the queues are read.
  place_.CommitHard();
  collecting_ = true;
  // A Place that restarts inherits the callback, but has other handles, and requests of its own.
  const Handle life = place_.contents().HandleOf(0);
  place_.Commit(std::move(write), [this, life, asked](const std::vector<v1::Row>& rows) {
    if (life == place_.contents().HandleOf(0)) OnCollected(asked, rows);
  });
}

void PostOffice::OnCollected(const Asked& asked, const std::vector<v1::Row>& rows) {
  collecting_ = false;
  if (closed_) return;
  std::map<EntityId, int64_t> counts;
  for (auto letter = rows.begin(); letter != rows.end();) {
    const auto next = std::find_if(letter + 1, rows.end(), IsLetter);
    const EntityId id{letter->parent()};
    // One that has left may have had these letters elsewhere, even if it is back.
    const std::optional<Entity*> recipient = scripting::FindOwner(place_, asked.at(id));
    if (recipient) Deliver(*recipient, *letter, {letter + 1, next});
    if (!recipient || ++counts[id] == kLettersAtOnce) Expect(id);
    letter = next;
  }
}

void PostOffice::Deliver(Entity* recipient, const v1::Row& row, std::span<const v1::Row> parcel) {
  const v1::Letter& letter = row.state().letter();
  place_.NoteHandled(row.id());
  // Two services' keys may have one hash.
  const bool right = recipient == nullptr || recipient->state.service() == letter.to().service();
  if (recipient != nullptr) services_.KeepAwake(*recipient);
  if (letter.name().empty()) return;
  scripting::Handling handling{v1::Letter::CAUSE_GONE};
  if (right) handling = scripting::HandleLetter(place_, recipient, letter, parcel);
  place_.Count(&Effects::letters);
  if (handling.failure != v1::Letter::CAUSE_UNSPECIFIED && CanGoBack(letter))
    place_.Post(Returned(letter, handling.failure, std::move(handling.refusal)));
}

}  // namespace umwelt
