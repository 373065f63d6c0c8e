#include "services/content/scripts.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/mind/loops/catalog.h"
#include "services/content/definitions.h"
#include "services/content/folder.h"
#include "services/content/kinds.h"
#include "services/content/text_file.h"

namespace umwelt::content {
namespace {

using scripting::Trigger;

// What the Lua language server's annotations begin with. They are for editors, and are not run.
constexpr std::string_view kAnnotationsMark = "---@meta";

const char* RemedyFor(ScriptNote::Cause cause) {
  return cause == ScriptNote::Cause::kError
             ? "Mend the script. docs/scripting.md has all that it can use."
             : "Look for a loop or a recursion that does not end.";
}

// Looking and choosing units end in the entity, which needs what their rules give it.
bool CanBeReactedTo(const Verb& verb, Trigger trigger) {
  if (trigger == Trigger::kOn) return !verb.narration.empty();
  return verb.rule != nullptr && verb.name != "look" && verb.name != "units" &&
         (verb.name != "go" || trigger != Trigger::kAfter);
}

}  // namespace

WorldScripts::WorldScripts(const std::filesystem::path& folder, v1::World& world,
                           Problems& problems)
    : folder_(folder), problems_(problems) {
  for (const std::filesystem::path& path : FindScripts(folder, problems)) {
    const std::optional<Lines> lines = ReadLines(path, problems);
    doubtful_ |= !lines;
    if (!lines || (!lines->empty() && lines->front().starts_with(kAnnotationsMark))) continue;
    v1::Script& script = *world.add_scripts();
    script.set_path(Sanitize(path.lexically_relative(folder).native()));
    script.set_source(fmt::to_string(fmt::join(*lines, "\n")));
  }
  if (world.scripts().empty()) return;
  for (const ScriptNote& note : scripts_.emplace(world).notes()) {
    if (note.cause == ScriptNote::Cause::kPrint) continue;
    doubtful_ = true;
    Report(note.where, note.text, RemedyFor(note.cause));
  }
  for (const Verb& verb : verbs().subspan(Verbs().size())) ListVerb(verb, *world.mutable_verbs());
}

const scripting::Manifest& WorldScripts::manifest() const {
  static const scripting::Manifest kNone;
  return scripts_ ? scripts_->manifest() : kNone;
}

void WorldScripts::Report(const ScriptLine& where, std::string message, std::string remedy) const {
  problems_.Add({(folder_ / where.file).native(), where.line}, std::move(message),
                std::move(remedy));
}

void WorldScripts::CheckNames(const Definitions& all) const {
  for (const scripting::Reaction& reaction : manifest().reactions) {
    CheckOwner(reaction, all);
    if (reaction.trigger < Trigger::kTimer && !doubtful_) CheckVerb(reaction);
  }
  for (const scripting::LoopScript& loop : manifest().loops) {
    if (std::ranges::count(LoopCatalog(), loop.name, &LoopSpec::name) > 0)
      Report(loop.where, fmt::format("the loop {} is built in", Quote(loop.name)), "Rename it.");
  }
  for (const scripting::ConditionScript& condition : manifest().conditions) {
    const auto other = all.conditions.all().find(condition.name);
    if (other == all.conditions.all().end()) continue;
    Report(condition.where,
           fmt::format("the condition {} is already defined at {}", Quote(condition.name),
                       Cite(other->second.source())),
           "Rename one of them.");
  }
}

void WorldScripts::CheckOwner(const scripting::Reaction& reaction, const Definitions& all) const {
  const Index& index = reaction.of_place ? all.places : all.kinds;
  const std::string& key = reaction.owner;
  if (!reaction.of_place && key.starts_with(kDoorKindPrefix) &&
      all.doors.all().contains(key.substr(kDoorKindPrefix.size()))) {
    return;
  }
  const Node node{.line = reaction.where.line};
  index.Check(key, {node, (folder_ / reaction.where.file).native(), problems_});
}

void WorldScripts::CheckVerb(const scripting::Reaction& reaction) const {
  const Verb* verb = FindVerb(verbs(), reaction.name);
  if (verb != nullptr && CanBeReactedTo(*verb, reaction.trigger)) return;
  std::vector<std::string_view> names;
  for (const Verb& each : verbs()) {
    if (CanBeReactedTo(each, reaction.trigger)) names.push_back(each.name);
  }
  const std::string name = Quote(reaction.name);
  const ScriptLine& where = reaction.handler.where;
  if (verb == nullptr) {
    Report(where, "unknown verb " + name, OfferChoices(reaction.name, names));
  } else if (reaction.trigger == Trigger::kOn) {
    Report(where, name + " makes no event", "Use `after`, or give the verb a narration.");
  } else if (verb->name == "go") {
    Report(where, "whoever goes is not here afterwards", "Use `on.leave` or `on.arrive`.");
  } else {
    Report(where, name + " is no command that changes the world",
           verb->narration.empty() ? "Declare a verb of your own." : "Use `on`.");
  }
}

}  // namespace umwelt::content
