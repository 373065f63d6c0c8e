#include "actors/rules/scripting/data_export.h"

#include <algorithm>
#include <iterator>

#include "actors/rules/core/letter.h"
#include "actors/rules/scripting/controller_news.h"
#include "actors/rules/scripting/data_api.h"
#include "actors/rules/scripting/ids_api.h"
#include "actors/rules/scripting/service_api.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt::scripting {
namespace {

constexpr lua_Integer kMaxExportPages = 10'000;

// A Place that has only one stored tree, and in which nothing happens.
class ScratchPlace : private PlaceHooks {
 public:
  ScratchPlace(const World& world, std::span<const v1::Row> rows, Time now, ScriptNotes& notes)
      : lease_(world, {}, {}),
        place_(lease_, *world.FindPlace(EntityId{rows.front().parent()}), 0, *this),
        notes_(notes) {
    place_.BeginTurn(now);
    root_ = &place_.AddRows(rows);
  }
  ~ScratchPlace() override { std::ranges::move(place_.script_notes(), std::back_inserter(notes_)); }

  PlaceContext& context() { return place_; }
  Entity& root() { return *root_; }

  std::vector<const LuaFunction*> Handlers() const {
    return HandlersOf(place_, root_, Trigger::kExport);
  }

  // `call` finds the handler and the root on the stack.
  void Run(const LuaFunction& handler, const auto& call) {
    ScriptTransaction transaction(place_, ScriptTransaction::Mode::kReadOnly);
    const std::optional<Answer> stop = RunFor(root_, transaction, handler, call);
    if (stop && stop->outcome != v1::OUTCOME_SCRIPT_FAILED)
      notes_.push_back({ScriptNote::Cause::kError, handler.where, "`export` cannot refuse"});
  }

 private:
  void OnExpiryChanged(const Entity& /*entity*/) override {}
  void OnWalkResumed(const Entity& /*entity*/) override {}
  void OnEntered(Entity& /*entity*/) override {}
  void OnParking(Entity& /*character*/) override {}
  bool ListensFor(std::string_view /*verb*/) const override { return false; }
  void OnAction(const v1::Stimulus& /*stimulus*/, Entity* /*origin*/) override {}

  ShardLease lease_;
  PlaceContext place_;
  ScriptNotes& notes_;
  Entity* root_;
};

// By touch, which needs no light.
std::vector<Belonging> BelongingsIn(PlaceContext& place, const Entity& holder) {
  std::vector<Belonging> belongings;
  for (const Entity* thing : holder.contents) {
    const Appearance appearance = place.lasting().AppearanceOf(*thing);
    const v1::Party felt = appearance.In(kTouch);
    const auto shown = std::ranges::find_if(felt.attributes(), [](const v1::Attribute& each) {
      return each.property().name() == kKindAttribute;
    });
    if (appearance.IntensityIn(kTouch) == 0 || shown == felt.attributes().end()) continue;
    const std::string& kind = shown->property().text();
    Belonging& belonging =
        belongings.emplace_back(Belonging{kind, std::max<uint64_t>(1, appearance.count()),
                                          thing->state.holding() == v1::HOLDING_WORN});
    if (!thing->shut() && kind == thing->kind->key())
      belonging.contents = BelongingsIn(place, *thing);
  }
  return belongings;
}

}  // namespace

CharacterExport ExportCharacter(const World& world, std::span<const v1::Row> rows, Time now,
                                ScriptNotes& notes) {
  ScratchPlace place(world, rows, now, notes);
  CharacterExport result{BelongingsIn(place.context(), place.root())};
  if (world.scripts() != nullptr) result.known = KnowledgeOf(place.context(), place.root());
  for (const LuaFunction* handler : place.Handlers()) {
    place.Run(*handler, [&](lua_State* lua) {
      lua_call(lua, 1, 1);
      if (lua_isnil(lua, -1)) return;
      ForEachField(lua, -1, "what `export` returns", [&](std::string_view name) {
        auto& fields = *result.data.mutable_record()->mutable_fields();
        // As for `knows`, the first of a name wins.
        if (std::ranges::count(fields, name, &v1::Data::Record::Field::name) > 0) return;
        v1::Data::Record::Field& field = *fields.Add();
        field.set_name(std::string(name));
        *field.mutable_value() = DataAt(lua, -1, name);
      });
    });
  }
  return result;
}

v1::Data ExportFromService(const World& world, std::span<const v1::Row> rows, EntityId player,
                           size_t max_bytes, Time now, ScriptNotes& notes) {
  ScratchPlace place(world, rows, now, notes);
  v1::Data all;
  size_t bytes = 0;
  for (const LuaFunction* handler : place.Handlers()) {
    bool more = true;
    for (lua_Integer page = 1; std::exchange(more, false) && bytes <= max_bytes; ++page) {
      place.Run(*handler, [&](lua_State* lua) {
        PushId(lua, AddressOf(player));
        lua_pushinteger(lua, page);
        lua_call(lua, 3, 2);
        const v1::Data data = DataAt(lua, -2, "what `export` returns");
        if (page == kMaxExportPages && lua_toboolean(lua, -1) != 0)
          Raise(lua, "`export` has more than {} pages", kMaxExportPages);
        more = lua_toboolean(lua, -1) != 0;
        bytes += data.ByteSizeLong();
        // An empty table reads as a list, and must not take the place of a record.
        if (!all.has_record() || !data.has_list() || !data.list().items().empty())
          all.MergeFrom(data);
      });
    }
  }
  return all;
}

}  // namespace umwelt::scripting
