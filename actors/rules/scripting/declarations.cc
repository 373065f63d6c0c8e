#include "actors/rules/scripting/declarations.h"

#include <algorithm>
#include <array>
#include <ranges>
#include <set>
#include <utility>

#include "actors/rules/core/hosting.h"
#include "actors/rules/core/later_names.h"
#include "actors/rules/scripting/ids_api.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/verbs/verb_table.h"

namespace umwelt::scripting {
namespace {

// Its address is the key of the handlers in the registry.
constexpr char kHandlersKey = 0;

constexpr auto kSlots =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"<thing>", "object"},
                                                                  {"<things>", "object"},
                                                                  {"<target>", "target"},
                                                                  {"<holder>", "target"},
                                                                  {"<words>", "words"},
                                                                  {"<direction>", "words"},
                                                                  {"<position>", "position"}});

constexpr auto kNarrationFields = std::to_array<std::string_view>(
    {"subject", "name", "object", "target", "whom", "s", "es", "speech", "unheard", "deed"});

constexpr auto kTriggers =
    std::to_array<std::pair<const char*, Trigger>>({{"tries", Trigger::kTries},
                                                    {"before", Trigger::kBefore},
                                                    {"instead", Trigger::kInstead},
                                                    {"after", Trigger::kAfter},
                                                    {"on", Trigger::kOn},
                                                    {"timers", Trigger::kTimer},
                                                    {"start", Trigger::kStart},
                                                    {"describe", Trigger::kDescribe},
                                                    {"messages", Trigger::kLetter},
                                                    {"returned", Trigger::kReturned},
                                                    {"knows", Trigger::kKnows},
                                                    {"login", Trigger::kLogin},
                                                    {"logout", Trigger::kLogout},
                                                    {"deleted", Trigger::kDeleted},
                                                    {"export", Trigger::kExport}});

Manifest& ManifestOf(lua_State* lua) {
  Manifest* manifest = ContextOf(lua).manifest;
  if (manifest == nullptr) Raise(lua, "this can be declared only while the files are loaded");
  return *manifest;
}

// The name that was passed to the first call of `verb "name" {...}`. See TakeName.
std::string DeclaredName(lua_State* lua) { return lua_tostring(lua, lua_upvalueindex(1)); }

// Pops the function on top of the stack, and registers it.
LuaFunction TakeHandler(lua_State* lua, std::string_view what) {
  if (!lua_isfunction(lua, -1))
    Raise(lua, "{} must be a function, not {}", what, luaL_typename(lua, -1));
  PushHandlers(lua);
  LuaFunction handler{static_cast<int>(lua_rawlen(lua, -1)) + 1, CurrentLine(lua)};
  lua_pushvalue(lua, -2);
  lua_rawseti(lua, -2, handler.number);
  lua_pop(lua, 1);
  lua_Debug about;
  lua_getinfo(lua, ">S", &about);
  if (about.linedefined > 0) handler.where = {about.source + 1, about.linedefined};
  return handler;
}

LuaFunction RequireHandler(lua_State* lua, const Arguments& given, const char* key) {
  if (!given.Push(key)) Raise(lua, "\"{}\" needs a function called {}", DeclaredName(lua), key);
  return TakeHandler(lua, key);
}

template <typename Script>
void AddNew(lua_State* lua, Script script, std::vector<Script>& all, ScriptIndex& index) {
  const auto [entry, fresh] = index.try_emplace(script.name, all.size());
  if (!fresh) {
    const ScriptLine& other = all[entry->second].where;
    Raise(lua, "\"{}\" is already declared at {}:{}", script.name, other.file, other.line);
  }
  all.push_back(std::move(script));
}

// Returns the value's index in `words`, of which the first is the default.
size_t ChoiceOf(lua_State* lua, const Arguments& given, const char* key,
                std::initializer_list<std::string_view> words) {
  const std::string word = given.Text(key);
  const auto* found = word.empty() ? words.begin() : std::ranges::find(words, word);
  if (found == words.end())
    Raise(lua, "{} cannot be \"{}\", only {}", key, word, fmt::join(words, ", "));
  return found - words.begin();
}

Scope ScopeOf(lua_State* lua, const Arguments& given, const char* key) {
  using enum Scope;
  constexpr std::array kScopes = {kAnything, kCarried, kOnGround, kCreature};
  return kScopes[ChoiceOf(lua, given, key, {"anything", "carried", "lying", "creature"})];
}

std::string FormAt(lua_State* lua, int index) {
  std::string form = Lowercase(Sanitize(TextAt(lua, index, "a form")));
  if (form.empty() || form.starts_with('<'))
    Raise(lua, "the form \"{}\" must begin with a word", form);
  std::set<std::string_view> parts;
  for (const std::string& word : SplitWords(form)) {
    if (word.find_first_of("<>") == std::string::npos) continue;
    const auto* slot = std::ranges::find(kSlots, word, [](auto each) { return each.first; });
    if (slot == kSlots.end()) {
      Raise(lua, "a form cannot have {}, only {}", word,
            "<thing>, <things>, <target>, <holder>, <words>, <direction> and <position>");
    }
    if (!parts.insert(slot->second).second)
      Raise(lua, "the form \"{}\" gives act.{} twice", form, slot->second);
  }
  return form;
}

// Each way to begin it, followed by the rest: "get <thing>" and "take <thing>".
std::vector<std::string> SpellingsOf(std::string_view form) {
  const size_t blank = std::min(form.find(' '), form.size());
  std::string rest(form.substr(blank));
  if (const size_t many = rest.find("<things>"); many != std::string::npos)
    rest.replace(many, std::string_view("<things>").size(), "<thing>");
  std::vector<std::string> spellings;
  for (const auto word : std::views::split(form.substr(0, blank), '|'))
    spellings.push_back(std::string(word.begin(), word.end()) + rest);
  return spellings;
}

void AddSpellings(const auto& verb, Manifest& manifest) {
  for (const std::string_view form : verb.forms) {
    for (std::string& spelling : SpellingsOf(form))
      manifest.spellings.try_emplace(std::move(spelling), verb.name);
  }
}

// A spelling that is taken would always parse as the earlier verb.
void CheckNotTaken(lua_State* lua, const VerbScript& verb) {
  const auto& taken = ManifestOf(lua).spellings;
  for (const std::string& form : verb.forms) {
    for (const std::string& spelling : SpellingsOf(form)) {
      if (const auto earlier = taken.find(spelling); earlier != taken.end())
        Raise(lua, "\"{}\" is already a way to type \"{}\"", spelling, earlier->second);
    }
  }
}

void CheckNarration(lua_State* lua, std::string_view narration) {
  for (size_t open = narration.find('{'); open != std::string_view::npos;
       open = narration.find('{', open + 1)) {
    const size_t close = narration.find('}', open);
    if (close == std::string_view::npos) Raise(lua, "the narration has a {{ with no }}");
    const std::string_view field = narration.substr(open + 1, close - open - 1);
    if (field.find('|') == std::string_view::npos &&
        std::ranges::count(kNarrationFields, field) == 0) {
      Raise(lua, "a narration cannot have {{{}}}, only {}", field,
            fmt::join(kNarrationFields, ", "));
    }
  }
}

void CheckOneWord(lua_State* lua, const std::string& name, std::string_view what) {
  if (name.empty() ||
      name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") != std::string::npos)
    Raise(lua, "the name of {} is one word in lower case, which \"{}\" is not", what, name);
}

// One form, or a list of them.
std::vector<std::string> FormsOf(lua_State* lua, const Arguments& given, const char* key) {
  std::vector<std::string> forms;
  if (!given.Push(key)) return forms;
  if (!lua_istable(lua, -1)) forms.push_back(FormAt(lua, -1));
  for (int next = 1; lua_istable(lua, -1) && lua_geti(lua, -1, next) != LUA_TNIL; ++next) {
    forms.push_back(FormAt(lua, -1));
    lua_pop(lua, 1);
  }
  return forms;
}

void CheckVerbName(lua_State* lua, const std::string& name) {
  CheckOneWord(lua, name, "a verb");
  if (FindVerb(BuiltInVerbs(), name) != nullptr && !IsLaterVerb(name))
    Raise(lua, "\"{}\" is built in; choose another name, or change it with `instead`", name);
}

void AddVerbScript(lua_State* lua, VerbScript verb) {
  CheckNotTaken(lua, verb);
  Manifest& manifest = ManifestOf(lua);
  AddNew(lua, std::move(verb), manifest.verbs, manifest.verb_index);
  AddSpellings(manifest.verbs.back(), manifest);
}

int DeclareVerb(lua_State* lua) {
  const Arguments given(
      lua, 1, "a verb",
      {"forms", "help", "narration", "object", "target", "range", "speech", "secret", "run"});
  VerbScript verb{
      .where = CurrentLine(lua),
      .name = DeclaredName(lua),
      .help = given.Text("help"),
      .narration = given.Text("narration"),
      .object = ScopeOf(lua, given, "object"),
      .target = ScopeOf(lua, given, "target"),
      .range = ChoiceOf(lua, given, "range", {"reach", "any"}) == 0 ? Range::kReach : Range::kAny,
      .speech = given.Push("speech") && lua_toboolean(lua, -1) != 0,
      .secret = given.Push("secret") && lua_toboolean(lua, -1) != 0};
  CheckVerbName(lua, verb.name);
  CheckNarration(lua, verb.narration);

  verb.forms = FormsOf(lua, given, "forms");
  if (!verb.forms.empty()) {
    if (verb.help.empty() && !verb.secret) Raise(lua, "\"{}\" needs a line of help", verb.name);
    verb.run = RequireHandler(lua, given, "run");
  } else if (verb.narration.empty() || given.Push("run")) {
    Raise(lua, "\"{0}\" needs forms, such as {{ \"{0} <thing>\" }}", verb.name);
  }
  AddVerbScript(lua, std::move(verb));
  return 0;
}

int DeclareChannel(lua_State* lua) {
  using enum ChannelSpec::Audience;
  using enum ChannelVerb::Use;
  const Arguments given(lua, 1, "a channel",
                        {"audience", "label", "history", "help", "say", "who", "recall"});
  const ChannelSpec channel{
      .name = DeclaredName(lua),
      .label = given.Push("label") ? given.Text("label") : Capitalize(DeclaredName(lua)),
      .audience =
          std::array{kGlobal, kGroup,
                     kPrivate}[ChoiceOf(lua, given, "audience", {"global", "group", "private"})],
      .history = static_cast<size_t>(given.Number("history", 0, kMaxChannelHistory).value_or(0))};
  std::vector<ChannelSpec>& channels = ManifestOf(lua).channels;
  CheckOneWord(lua, channel.name, "a channel");
  if (std::ranges::count(channels, channel.name, &ChannelSpec::name) > 0)
    Raise(lua, "the channel \"{}\" is already declared", channel.name);
  if (channels.size() >= kMaxChannels) Raise(lua, "there are {} channels already", kMaxChannels);
  if (channel.audience == kPrivate &&
      (channel.history > 0 || given.Push("who") || given.Push("recall")))
    Raise(lua, "a private channel has no history, and nobody can ask who is on it");
  channels.push_back(channel);

  const auto add = [&](ChannelVerb::Use use, const char* key, const std::string& help) {
    const VerbScript verb{
        .where = CurrentLine(lua),
        .name = use == kSay ? channel.name : fmt::format("{}-{}", channel.name, key),
        .forms = FormsOf(lua, given, key),
        .help = help,
        .speech = use == kSay,
        .channel = ChannelVerb{channel.name, use}};
    for (const std::string& form : verb.forms) {
      if (form.substr(std::min(form.find('<'), form.size())) != (use == kSay ? "<words>" : ""))
        Raise(lua, "a form of `{}` {}", key,
              use == kSay ? "ends with <words>, and has no other part" : "has only fixed words");
    }
    if (verb.forms.empty()) return;
    CheckVerbName(lua, verb.name);
    AddVerbScript(lua, verb);
  };
  add(kSay, "say",
      given.Push("help") ? given.Text("help")
                         : fmt::format("Speak on the {} channel.", channel.label));
  add(kWho, "who", fmt::format("List who is on the {} channel.", channel.label));
  add(kRecall, "recall", fmt::format("Read the latest lines of the {} channel.", channel.label));
  return 0;
}

// The handler for `knows = {"health", "gold"}`, which is given those names too.
int ReadKnownProperties(lua_State* lua) {
  lua_newtable(lua);
  for (const std::string& name : SplitWords(StringAt(lua, 2))) {
    lua_getfield(lua, 1, name.c_str());
    lua_setfield(lua, -2, name.c_str());
  }
  return 1;
}

// Of the list on top.
std::string JoinedNames(lua_State* lua) {
  std::string names;
  for (int next = 1; lua_geti(lua, -1, next) != LUA_TNIL; ++next) {
    names.append(NameAt(lua, -1, "a property that is known")).push_back(' ');
    lua_pop(lua, 1);
  }
  return names;
}

void DeclareReactions(lua_State* lua, const Arguments& given, bool of_place,
                      const std::string& owner) {
  for (const auto& entry : kTriggers) {
    const std::string_view key = entry.first;
    const Trigger trigger = entry.second;
    if (!given.Push(entry.first)) continue;
    const auto add = [&](std::string_view name) {
      ManifestOf(lua).reactions.push_back(
          {CurrentLine(lua), of_place, owner, trigger, std::string(name),
           TakeHandler(lua, name.empty() ? std::string(key) : fmt::format("{}.{}", key, name))});
    };
    if (trigger == Trigger::kKnows && lua_istable(lua, -1)) {
      const std::string names = JoinedNames(lua);
      lua_pushcfunction(lua, ReadKnownProperties);
      add(names);
      continue;
    }
    const bool named =
        trigger <= Trigger::kTimer || trigger == Trigger::kLetter || trigger == Trigger::kReturned;
    named ? ForEachField(lua, -1, key, add) : add("");
  }
}

void DeclareForEntities(lua_State* lua, const std::string& owner) {
  const Arguments given(lua, 1, "a kind",
                        {"tries", "before", "instead", "after", "on", "timers", "start", "describe",
                         "messages", "returned", "knows", "login", "logout", "deleted", "export"});
  DeclareReactions(lua, given, false, owner);
}

int DeclareKind(lua_State* lua) {
  DeclareForEntities(lua, DeclaredName(lua));
  return 0;
}

int DeclarePlayers(lua_State* lua) {
  DeclareForEntities(lua, std::string(kEveryPlayer));
  return 0;
}

int DeclarePlace(lua_State* lua) {
  const Arguments given(
      lua, 1, "a Place",
      {"before", "instead", "after", "on", "timers", "start", "messages", "returned"});
  DeclareReactions(lua, given, true, DeclaredName(lua));
  return 0;
}

int DeclareService(lua_State* lua) {
  const Arguments given(lua, 1, "a service", {"messages", "returned", "timers", "start", "export"});
  CheckOneWord(lua, DeclaredName(lua), "a service");
  const std::string kind = KindOfService(DeclaredName(lua));
  ManifestOf(lua).services.insert(kind);
  DeclareReactions(lua, given, false, kind);
  return 0;
}

int DeclareLoop(lua_State* lua) {
  const Arguments given(lua, 1, "a loop", {"settings", "think"});
  LoopScript loop{CurrentLine(lua), DeclaredName(lua), {MakeProperty("weight", 1.0)}};
  if (given.Push("settings")) {
    ForEachField(lua, -1, "settings", [&](std::string_view name) {
      if (name == "when") Raise(lua, "every loop has `when` already");
      if (name == "weight") return loop.settings[0].set_number(NumberAt(lua, -1, name, 0, 1e12));
      loop.settings.push_back(MakeProperty(std::string(name), *ValueAt(lua, -1, name)));
    });
  }
  loop.think = RequireHandler(lua, given, "think");
  AddNew(lua, std::move(loop), ManifestOf(lua).loops, ManifestOf(lua).loop_index);
  return 0;
}

int DeclareCondition(lua_State* lua) {
  const Arguments given(lua, 1, "a condition", {"holds"});
  AddNew(lua, {CurrentLine(lua), DeclaredName(lua), RequireHandler(lua, given, "holds")},
         ManifestOf(lua).conditions, ManifestOf(lua).condition_index);
  return 0;
}

// `verb "strike" {...}` is two calls, and this is the first.
template <lua_CFunction kDeclare>
int TakeName(lua_State* lua) {
  ManifestOf(lua).unfinished[std::string(TextAt(lua, 1, "what is declared"))] = CurrentLine(lua);
  if (lua_gettop(lua) > 1) Raise(lua, "write the table after the name: verb \"name\" {{ ... }}");
  const lua_CFunction take_table = [](lua_State* later) {
    ManifestOf(later).unfinished.erase(DeclaredName(later));
    return kDeclare(later);
  };
  lua_pushcclosure(lua, take_table, 1);
  return 1;
}

}  // namespace

void OpenDeclarations(lua_State* lua) {
  for (const Verb& verb : BuiltInVerbs()) {
    if (!verb.brain_only && !IsLaterVerb(verb.name)) AddSpellings(verb, ManifestOf(lua));
  }
  lua_newtable(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kHandlersKey);
  lua_register(lua, "verb", TakeName<DeclareVerb>);
  lua_register(lua, "kind", TakeName<DeclareKind>);
  lua_register(lua, "place", TakeName<DeclarePlace>);
  lua_register(lua, "players", DeclarePlayers);
  lua_register(lua, "channel", TakeName<DeclareChannel>);
  // With a key as well, it gives the id of one.
  lua_register(lua, "service", [](lua_State* later) {
    return ContextOf(later).manifest != nullptr ? TakeName<DeclareService>(later)
                                                : IdOfService(later);
  });
  lua_register(lua, "loop", TakeName<DeclareLoop>);
  lua_register(lua, "condition", TakeName<DeclareCondition>);
}

void PushHandlers(lua_State* lua) { lua_rawgetp(lua, LUA_REGISTRYINDEX, &kHandlersKey); }

}  // namespace umwelt::scripting
