#include "actors/rules/scripting/mind_api.h"

#include <algorithm>
#include <array>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

#include "actors/rules/entity/command_parser.h"
#include "actors/rules/mind/proposals.h"
#include "actors/rules/scripting/data_api.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/points.h"
#include "actors/rules/scripting/scripts.h"
#include "actors/rules/verbs/verb_table.h"

namespace umwelt::scripting {

// One call of a script by a brain. Its changes are held back until it has succeeded.
struct MindCall {
  struct MemoryWrite {
    // Without a value, the memory is forgotten.
    std::optional<Value> value;
    bool shared = false;
  };

  const Cycle& cycle;
  // Both are null for a condition, which can only look.
  const LoopScript* loop = nullptr;
  const v1::LoopPlan* plan = nullptr;

  // By the numbers of their references.
  std::vector<const Thing*> percepts;
  std::map<std::string, MemoryWrite, std::less<>> memory_writes;
  std::vector<Decision> proposals;
};

namespace {

constexpr char kMindType[] = "mind";
constexpr char kMemoryType[] = "memory";
constexpr char kPerceptType[] = "percept";

MindCall& MindCallOf(lua_State* lua) { return *ContextOf(lua).mind_call; }

// Checks a method's `self`, which is missing if the script wrote "." for ":".
MindCall& MindAt(lua_State* lua, int index) {
  ReferenceAt(lua, index, kMindType);
  return MindCallOf(lua);
}

MindCall& RequireWritable(lua_State* lua, MindCall& mind_call) {
  if (mind_call.loop == nullptr) Raise(lua, "a condition can only look");
  if (mind_call.proposals.size() + mind_call.memory_writes.size() >= kMaxChanges)
    Raise(lua, "it makes more than {} changes", kMaxChanges);
  return mind_call;
}

// Nil for null.
void PushPercept(lua_State* lua, const Thing* thing) {
  if (thing == nullptr) return lua_pushnil(lua);
  std::vector<const Thing*>& percepts = MindCallOf(lua).percepts;
  // An event has a separate percept of the creature itself, which must compare equal to
  // `mind.self`.
  if (thing->self) thing = MindCallOf(lua).cycle.scene().self.get();
  const auto number = std::ranges::find(percepts, thing) - percepts.begin();
  if (number == std::ssize(percepts)) percepts.push_back(thing);
  Charge(lua, number / 64);
  PushReference(lua, kPerceptType, static_cast<int>(number));
}

const Thing& PerceptAt(lua_State* lua, int index) {
  const int number = ReferenceAt(lua, index, kPerceptType);
  return *MindCallOf(lua).percepts.at(number);
}

std::string_view KindKeyAt(lua_State* lua, int index) {
  const std::string_view key = TextAt(lua, index, "a kind");
  if (MindCallOf(lua).cycle.world().FindKind(key) == nullptr)
    Raise(lua, "the world has no kind \"{}\"", key);
  return key;
}

bool SeemsA(const Thing& thing, std::string_view kind) {
  return thing.kind != nullptr && IsA(*thing.kind, kind);
}

int PerceptIs(lua_State* lua) {
  const Thing& thing = PerceptAt(lua, 1);
  return PushFlag(lua, SeemsA(thing, KindKeyAt(lua, 2)));
}

int PerceptIndex(lua_State* lua) {
  if (PushMethod(lua)) return 1;
  const Thing& thing = PerceptAt(lua, 1);
  const Cycle& cycle = MindCallOf(lua).cycle;
  const std::string_view name = NameAt(lua, 2, "an attribute's name");
  if (name == "creature") return PushFlag(lua, thing.creature());
  if (name == "carried") return PushFlag(lua, thing.carried);
  if (name == "kind") {
    PushTextOrNil(lua, thing.kind != nullptr ? std::string_view(thing.kind->key()) : "");
  } else if (name == "name") {
    PushTextOrNil(lua, thing.name);
  } else if (name == "id") {
    // Scrambled, since a script may well say it aloud.
    const bool known = thing.identity != EntityId::kNone;
    PushTextOrNil(lua, known ? fmt::format("{:016x}", Mix(Raw(thing.identity), 1)) : "");
  } else if (name == "distance") {
    // A party to an event that is not in the scene has no handle, and no position either.
    thing.handle != Handle::kNone ? lua_pushnumber(lua, cycle.MetresTo(thing)) : lua_pushnil(lua);
  } else if (name == "attitude") {
    lua_pushnumber(lua, cycle.mind.relations.Toward(thing, cycle.mind.age).attitude);
  } else if (thing.Number(name)) {
    PushValue(lua, thing.attributes.find(name)->second);
  } else if (const std::string_view text = thing.Text(name);
             !text.empty() || cycle.world().scripts()->IsListedProperty(name)) {
    PushTextOrNil(lua, text);
  } else if (name == "blame") {
    lua_pushnumber(lua, cycle.mind.beliefs.Blame(thing));
  } else {
    PushPerceivedMotion(lua, thing, name, cycle.now);
  }
  return 1;
}

// What the creature perceives besides itself, nearest first. An empty `kind` matches any.
std::vector<const Thing*> Perceived(lua_State* lua, const Cycle& cycle, std::string_view kind) {
  std::vector<std::tuple<double, size_t, const Thing*>> found;
  for (const ThingPtr& thing : cycle.scene().things) {
    if (!thing->self && (kind.empty() || SeemsA(*thing, kind)))
      found.emplace_back(cycle.MetresTo(*thing), found.size(), thing.get());
  }
  Charge(lua, static_cast<int64_t>(cycle.scene().things.size() + found.size()));
  std::ranges::sort(found);
  std::vector<const Thing*> things;
  things.reserve(found.size());
  for (const auto& [metres, order, thing] : found) things.push_back(thing);
  return things;
}

int MindFind(lua_State* lua) {
  const Cycle& cycle = MindAt(lua, 1).cycle;
  const std::vector<const Thing*> things = Perceived(lua, cycle, KindKeyAt(lua, 2));
  PushPercept(lua, things.empty() ? nullptr : things.front());
  return 1;
}

int MindAll(lua_State* lua) {
  const Cycle& cycle = MindAt(lua, 1).cycle;
  const auto things = Perceived(lua, cycle, lua_isnoneornil(lua, 2) ? "" : KindKeyAt(lua, 2));
  lua_createtable(lua, static_cast<int>(things.size()), 0);
  for (lua_Integer position = 0; const Thing* thing : things) {
    PushPercept(lua, thing);
    lua_rawseti(lua, -2, ++position);
  }
  return 1;
}

// The name and the value are the second and third arguments.
int Remember(lua_State* lua, MindCall& mind_call, bool shared) {
  const std::string_view name = NameAt(lua, 2, "a memory's name");
  RequireWritable(lua, mind_call).memory_writes[std::string(name)] = {ValueAt(lua, 3, name),
                                                                      shared};
  return 0;
}

int MindShare(lua_State* lua) { return Remember(lua, MindAt(lua, 1), true); }
int MemoryAssign(lua_State* lua) { return Remember(lua, MindCallOf(lua), false); }

int MemoryIndex(lua_State* lua) {
  const MindCall& mind_call = MindCallOf(lua);
  const std::string_view name = NameAt(lua, 2, "a memory's name");
  const Value* value = mind_call.cycle.memory.Find(name);
  if (const auto fresh = mind_call.memory_writes.find(name); fresh != mind_call.memory_writes.end())
    value = fresh->second.value ? &*fresh->second.value : nullptr;
  value != nullptr ? PushValue(lua, *value) : lua_pushnil(lua);
  return 1;
}

// The value in the kind's plan, or else the script's default.
const v1::Property& SettingOf(const MindCall& mind_call, const v1::Property& usual) {
  const auto& given = mind_call.plan->settings();
  const auto found = std::ranges::find(given, usual.name(), &v1::Property::name);
  return found != given.end() ? *found : usual;
}

Decision DecisionOf(lua_State* lua, const Arguments& given, const Cycle& cycle,
                    const LoopPriority& priority) {
  const std::string verb = given.Text("verb");
  if (verb.empty()) return priority.Decide("keep still");
  const Thing* object = given.Push("object") ? &PerceptAt(lua, lua_gettop(lua)) : nullptr;
  const Thing* target = given.Push("target") ? &PerceptAt(lua, lua_gettop(lua)) : nullptr;
  std::optional<Vec> spot;
  if (given.Push("position")) spot = PointAt(lua, -1, "the position", cycle.scene().ground.get());
  if (const Verb* row = cycle.world().FindVerb(verb); row != nullptr && IsWayOfWalking(*row)) {
    if (object != nullptr && !spot) return Approach(cycle, priority, *object, verb);
    if (object == nullptr && spot)
      return WalkTo(cycle, priority, ClampToPlace(*cycle.scene().place, *spot), verb);
  }

  v1::Command command;
  v1::Order& order = *command.mutable_order();
  order.set_verb(verb);
  order.set_words(given.Text("words"));
  if (spot) *order.mutable_position() = ToProto(*spot);
  if (object != nullptr) order.mutable_object()->set_handle(Raw(object->handle));
  if (target != nullptr) order.mutable_target()->set_handle(Raw(target->handle));
  // Otherwise the entity would silently refuse the order in every cycle.
  const ParseResult parse = ParseCommand(cycle.world(), command, cycle.scene(), true);
  if (parse.verb == nullptr && parse.parses.empty())
    Raise(lua, "the world has no verb \"{}\"", verb);
  if (parse.parses.empty()) {
    Raise(lua, "those are not the parts of any form of \"{}\", such as \"{}\"", verb,
          Usage(parse.verb->forms.front()));
  }
  Decision decision = priority.Decide(verb);
  decision.order = std::move(order);
  if (target != nullptr && target->creature())
    decision.brain_intent.intimacy = cycle.mind.relations.Toward(*target, cycle.mind.age).intimacy;
  return decision;
}

int MindPropose(lua_State* lua) {
  MindCall& mind_call = RequireWritable(lua, MindAt(lua, 1));
  const Arguments given(lua, 2, "propose",
                        {"verb", "object", "target", "words", "position", "weight", "remember"});
  const double usual = SettingOf(mind_call, mind_call.loop->settings.front()).number();
  const LoopPriority priority{mind_call.loop->name,
                              given.Number("weight", 0, 1e12).value_or(usual)};
  Decision decision = DecisionOf(lua, given, mind_call.cycle, priority);
  if (given.Push("remember")) {
    std::vector<std::pair<std::string, Value>> memories;
    ForEachField(lua, -1, "remember", [&](std::string_view name) {
      memories.emplace_back(name, *ValueAt(lua, -1, name));
    });
    AddOnWin(decision, [memories = std::move(memories)](const Cycle& won) {
      for (const auto& [name, value] : memories) won.Share(name, value);
    });
  }
  mind_call.proposals.push_back(std::move(decision));
  return 0;
}

void PushEvents(lua_State* lua, const Cycle& cycle) {
  lua_newtable(lua);
  for (lua_Integer position = 0; const EventPtr& event : cycle.input.events) {
    if (event->own()) continue;
    lua_createtable(lua, 0, 4);
    SetText(lua, "verb", event->verb);
    SetText(lua, "medium", event->impression.medium->key());
    SetText(lua, "words", event->words.empty() ? event->impression.what : event->words);
    SetText(lua, "direction", event->direction);
    if (const std::optional<Vec>& spot = event->position) SetPoint(lua, *spot);
    for (const auto& [key, party] : {std::pair("subject", event->subject.get()),
                                     {"object", event->object.get()},
                                     {"target", event->target.get()}}) {
      PushPercept(lua, party);
      lua_setfield(lua, -2, key);
    }
    lua_rawseti(lua, -2, ++position);
  }
}

void PushBeliefs(lua_State* lua, const MindState& mind) {
  lua_newtable(lua);
  for (lua_Integer position = 0; const v1::Belief& belief : mind.beliefs.all()) {
    const v1::Information& information = belief.information();
    const auto set_number = [&](const char* key, double number) {
      lua_pushnumber(lua, number);
      lua_setfield(lua, -2, key);
    };
    lua_createtable(lua, 0, 4);
    SetText(lua, "topic", information.name());
    PushValue(lua, *ValueOf(information));
    lua_setfield(lua, -2, "value");
    set_number("trust", belief.trust());
    set_number("age", SecondsOf(mind.age - Age(belief.since_ms())));
    SetText(lua, "teller", belief.teller_name());
    if (IsDeed(information)) {
      set_number("weight", belief.weight());
      SetText(lua, "doer", PhraseOf(mind.world, information.deed().doer()));
      SetText(lua, "victim", PhraseOf(mind.world, information.deed().victim()));
      SetText(lua, "place", information.deed().place());
      lua_pushboolean(lua, information.deed().denied() ? 1 : 0);
      lua_setfield(lua, -2, "denied");
    }
    lua_rawseti(lua, -2, ++position);
  }
}

void PushExits(lua_State* lua, const Scene& scene) {
  lua_newtable(lua);
  for (lua_Integer position = 0; const Way& way : scene.ways) {
    PushText(lua, way.exit->direction());
    lua_rawseti(lua, -2, ++position);
  }
}

void PushSettings(lua_State* lua, const MindCall& mind_call) {
  lua_newtable(lua);
  if (mind_call.loop == nullptr) return;
  for (const v1::Property& usual : mind_call.loop->settings) {
    PushValue(lua, StoredValueOf(SettingOf(mind_call, usual)));
    lua_setfield(lua, -2, usual.name().c_str());
  }
}

void PushKnown(lua_State* lua, const v1::Data* known) {
  known != nullptr ? PushData(lua, *known) : lua_newtable(lua);
}

int MindIndex(lua_State* lua) {
  if (PushMethod(lua)) return 1;
  const MindCall& mind_call = MindCallOf(lua);
  const Scene& scene = mind_call.cycle.scene();
  const std::string_view name = NameAt(lua, 2, "a field's name");
  if (name == "memory") {
    PushReference(lua, kMemoryType, 0);
  } else if (name == "settings") {
    PushSettings(lua, mind_call);
  } else if (name == "self") {
    PushPercept(lua, scene.self.get());
  } else if (name == "events") {
    PushEvents(lua, mind_call.cycle);
  } else if (name == "age") {
    lua_pushnumber(lua, SecondsOf(mind_call.cycle.mind.age));
  } else if (name == "place") {
    PushTextOrNil(lua, scene.sees ? std::string_view(scene.place->key()) : "");
  } else if (name == "known") {
    PushKnown(lua, mind_call.cycle.input.known.get());
  } else if (name == "beliefs") {
    PushBeliefs(lua, mind_call.cycle.mind);
  } else if (name == "exits") {
    PushExits(lua, scene);
  } else {
    Raise(lua, "a mind has no \"{}\", only {}", name,
          "all, find, propose, share, age, beliefs, events, exits, known, memory, place, self, "
          "settings");
  }
  return 1;
}

int RefuseAssignment(lua_State* lua) {
  Raise(lua, "a mind can change nothing but mind.memory; propose a verb instead");
}

template <const char* kType>
int TypeToText(lua_State* lua) {
  lua_pushstring(lua, kType);
  return 1;
}

template <const char* kType>
void Define(lua_State* lua, lua_CFunction index, lua_CFunction assign,
            std::initializer_list<luaL_Reg> methods) {
  const auto metamethods = std::to_array<luaL_Reg>({{"__index", index},
                                                    {"__newindex", assign},
                                                    {"__tostring", TypeToText<kType>},
                                                    {nullptr, nullptr}});
  DefineReference(lua, kType, metamethods.data(), methods.begin());
}

// `call` finds the handler and `mind` on the stack. Returns whether it succeeded.
bool RunMindCall(const LuaFunction& handler, MindCall& mind_call, const auto& call) {
  const Cycle& cycle = mind_call.cycle;
  const CallContext context{.notes = cycle.mind.script_notes,
                            .random = &cycle.random,
                            .now = cycle.now,
                            .mind_call = &mind_call};
  return !cycle.world().scripts()->Run(handler, context, [&](lua_State* lua) {
    PushReference(lua, kMindType, 0);
    call(lua);
  });
}

}  // namespace

void OpenMindApi(lua_State* lua) {
  Define<kMindType>(
      lua, MindIndex, RefuseAssignment,
      {{"all", MindAll}, {"find", MindFind}, {"propose", MindPropose}, {"share", MindShare}, {}});
  Define<kMemoryType>(lua, MemoryIndex, MemoryAssign, {luaL_Reg{}});
  Define<kPerceptType>(lua, PerceptIndex, RefuseAssignment, {{"is", PerceptIs}, {}});
}

Loop MakeScriptedLoop(const LoopScript& script, const v1::LoopPlan& plan) {
  return [&script, &plan, paused_until = Time()](const Cycle& cycle) mutable {
    if (cycle.now < paused_until) return;
    MindCall mind_call{cycle, &script, &plan};
    if (!RunMindCall(script.think, mind_call, [](lua_State* lua) { lua_call(lua, 1, 0); })) {
      paused_until = cycle.now + kFailedLoopPause;
      return;
    }
    for (const auto& [path, write] : mind_call.memory_writes) {
      const auto& [value, shared] = write;
      value ? cycle.memory.Set(path, *value) : cycle.memory.Forget(path);
      if (shared) value ? cycle.other_side.Set(path, *value) : cycle.other_side.Forget(path);
    }
    for (Decision& decision : mind_call.proposals) cycle.Propose(std::move(decision));
  };
}

bool ScriptHolds(std::string_view condition, const Cycle& cycle, const Thing* object) {
  MindCall mind_call{cycle};
  bool holds = false;
  const LuaFunction& handler = cycle.world().scripts()->FindCondition(condition)->holds;
  const auto call = [&](lua_State* lua) {
    PushPercept(lua, object);
    lua_call(lua, 2, 1);
    holds = lua_toboolean(lua, -1) != 0;
  };
  return RunMindCall(handler, mind_call, call) && holds;
}

}  // namespace umwelt::scripting
