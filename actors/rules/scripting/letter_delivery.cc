#include "actors/rules/scripting/letter_delivery.h"

#include <algorithm>
#include <vector>

#include "actors/rules/bulk/fit.h"
#include "actors/rules/language/text.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/context/spots.h"
#include "actors/rules/scripting/data_api.h"
#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/ids_api.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/reactions.h"
#include "actors/rules/scripting/service_api.h"

namespace umwelt::scripting {
namespace {

class Delivery {
 public:
  Delivery(PlaceContext& place, Entity* recipient, const v1::Letter& letter)
      : place_(place), recipient_(recipient), letter_(letter) {}

  Handling Run(std::span<const v1::Row> parcel) {
    const std::vector<const LuaFunction*> handlers = HandlersOf(
        place_, recipient_, returned_ ? Trigger::kReturned : Trigger::kLetter, letter_.name());
    if (handlers.empty() && !returned_) return {v1::Letter::CAUSE_UNHANDLED};

    Handling handling;
    if (!Unpack(parcel) && !returned_) handling.failure = v1::Letter::CAUSE_NO_ROOM;
    ScriptTransaction transaction(place_, ScriptTransaction::Mode::kReadWrite);
    place_.script_queue().letter_chain = letter_.chain();
    if (handling.failure == v1::Letter::CAUSE_UNSPECIFIED) handling = Call(handlers, transaction);
    place_.script_queue().letter_chain = 0;
    transaction.Undo();

    const bool succeeded = handling.failure == v1::Letter::CAUSE_UNSPECIFIED;
    if (!succeeded && !returned_) {
      for (Entity* thing : things_) place_.Withdraw(*thing);
      return handling;
    }
    for (Entity* thing : things_) Keep(*thing);
    if (succeeded) transaction.Apply();
    RunRemovals(place_);
    return {};
  }

 private:
  // Returns whether all of it fits.
  bool Unpack(std::span<const v1::Row> parcel) {
    std::vector<v1::Row> rows;
    // What is damaged stays in the store, for `umwelt repair`.
    std::ranges::copy_if(parcel, std::back_inserter(rows), [&](const v1::Row& row) {
      return place_.world().FindKind(row.state().kind()) != nullptr;
    });
    bool fits = rows.empty() || !place_.is_host() || recipient_ == nullptr ||
                TreeOf(*recipient_).size() + rows.size() <= kMaxHeldByService;
    for (const std::vector<v1::Row>& tree : TreesIn(EntityId{letter_.parcel()}, rows)) {
      Entity& thing = *things_.emplace_back(&place_.AddRows(tree));
      const bool goes_in = Fits(thing);
      fits = fits && goes_in;
      if (goes_in && recipient_ != nullptr) {
        place_.Move(thing, recipient_);
      } else {
        place_.Halt(
            thing, recipient_ != nullptr ? place_.SpotOf(*recipient_) : RandomWalkableSpot(place_));
      }
    }
    return fits;
  }

  bool Fits(Entity& thing) {
    if (recipient_ != nullptr && !recipient_->kind->container() && !recipient_->kind->creature())
      return false;
    // It is on the floor only for the moment.
    const bulk::Size size = thing.body.size();
    place_.Unreserve(nullptr, size);
    const bool fits = !bulk::CheckFit(size, nullptr, place_.contents().BodyOf(recipient_));
    place_.Reserve(nullptr, size);
    return fits;
  }

  // As for a timer, the handlers succeed or fail together.
  Handling Call(const std::vector<const LuaFunction*>& handlers, ScriptTransaction& transaction) {
    const ScriptTransaction::EntityRef& self = transaction[transaction.AddRef(recipient_)];
    for (const LuaFunction* handler : handlers) {
      if (self.gone) break;
      const std::optional<Answer> stop =
          RunFor(recipient_, transaction, *handler, [&](lua_State* lua) {
            PushLetter(lua);
            lua_call(lua, 2, 0);
          });
      if (!stop) continue;
      if (stop->outcome == v1::OUTCOME_SCRIPT_FAILED) return {v1::Letter::CAUSE_FAILED};
      // An operator's has nobody to go back to.
      if (!letter_.has_from()) {
        place_.script_notes().push_back({ScriptNote::Cause::kRefused, handler->where,
                                         fmt::format("an operator's message \"{}\" was refused: {}",
                                                     letter_.name(), Sanitize(stop->message))});
      }
      return {v1::Letter::CAUSE_REFUSED, stop->message};
    }
    return {};
  }

  void PushLetter(lua_State* lua) const {
    lua_createtable(lua, 0, 4);
    SetText(lua, "name", letter_.name());
    if (returned_) SetText(lua, "reason", WordOf(v1::Letter::Cause_Name(letter_.returned())));
    SetText(lua, "refusal", letter_.refusal());
    if (letter_.has_from()) {
      PushId(lua, letter_.from());
      lua_setfield(lua, -2, returned_ ? "to" : "from");
    }
    PushData(lua, letter_.data());
    lua_setfield(lua, -2, "data");
    PushEntities(lua, things_);
    lua_setfield(lua, -2, "things");
  }

  void Keep(Entity& thing) {
    for (const Entity* each : TreeOf(thing)) place_.MarkDirty(each->id, Durability::kHard);
    if (thing.holder == nullptr) EmitVisible(place_, {.verb = "appear", .subject = &thing});
    place_.Activate(thing);
  }

  PlaceContext& place_;
  Entity* const recipient_;
  const v1::Letter& letter_;
  const bool returned_ = letter_.returned() != v1::Letter::CAUSE_UNSPECIFIED;
  std::vector<Entity*> things_;
};

}  // namespace

Handling HandleLetter(PlaceContext& place, Entity* recipient, const v1::Letter& letter,
                      std::span<const v1::Row> parcel) {
  return Delivery(place, recipient, letter).Run(parcel);
}

}  // namespace umwelt::scripting
