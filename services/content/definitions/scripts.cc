#include "services/content/definitions/scripts.h"

#include <algorithm>
#include <set>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "actors/rules/mind/loops/loop_table.h"
#include "actors/rules/verbs/verb_table.h"
#include "services/content/definitions/definitions.h"
#include "services/content/files/script_trace.h"
#include "services/content/files/text_file.h"

namespace umwelt::content {
namespace {

using scripting::Trigger;

// What the Lua language server's annotations begin with. They are for editors, and are not run.
constexpr std::string_view kAnnotationsMark = "---@meta";

const char* RemedyFor(const ScriptNote& note) {
  if (note.cause != ScriptNote::Cause::kError)
    return "Look for a loop or a recursion that does not end.";
  // This is how Lua shows a byte that is not plain ASCII.
  if (note.text.find("near '<\\") != std::string::npos) {
    return "The line has a character that Lua takes only in a string or a comment, such as a "
           "no-break space, a curly quote or an accented letter. Type it again.";
  }
  return "Fix the script. docs/scripting.md has all that it can use.";
}

bool AreAnnotations(const Lines& lines) {
  return !lines.empty() && lines.front().starts_with(kAnnotationsMark);
}

// The entity finishes `look` and `units` with their rules' results, so scripts cannot intervene.
bool ChangesTheWorld(const Verb& verb) {
  return verb.place_rule != nullptr && verb.name != "look" && verb.name != "units";
}

WorldScripts::VerbTest TestFor(Trigger trigger) {
  if (trigger == Trigger::kOn) return [](const Verb& verb) { return !verb.narration.empty(); };
  if (trigger != Trigger::kAfter) return ChangesTheWorld;
  return [](const Verb& verb) { return ChangesTheWorld(verb) && verb.name != "go"; };
}

}  // namespace

WorldScripts::WorldScripts(std::filesystem::path folder, const FolderListing& listing,
                           v1::World& world, Problems& problems)
    : folder_(std::move(folder)), problems_(problems), has_errors_(!listing.misnamed.empty()) {
  ReadFiles(listing, world);
  if (!world.scripts().empty()) RunFiles(world);
  IndexNames();
}

void WorldScripts::ReadFiles(const FolderListing& listing, v1::World& world) {
  // A script may be a link to a file that lies elsewhere in the world.
  std::set<std::filesystem::path> read;
  std::error_code unreadable;
  for (const std::filesystem::path& path : listing.scripts) {
    read.insert(std::filesystem::canonical(path, unreadable));
    const std::optional<Lines> lines = ReadLines(path, problems_);
    has_errors_ |= !lines;
    if (!lines || AreAnnotations(*lines)) continue;
    v1::Script& script = *world.add_scripts();
    script.set_path(Sanitize(path.lexically_relative(folder_).native()));
    script.set_source(fmt::to_string(fmt::join(*lines, "\n")));
  }
  for (const std::filesystem::path& path : listing.stray_scripts) {
    Problems ignored;
    if (read.contains(std::filesystem::canonical(path, unreadable)) ||
        AreAnnotations(ReadLines(path, ignored).value_or(Lines()))) {
      continue;
    }
    has_errors_ = true;
    problems_.Add({path.native(), 1}, "this script is not run, because it is not under scripts/",
                  fmt::format("Move it into {}. If it is no part of the world, move it out, or "
                              "begin its name or its folder's with a dot.",
                              (folder_ / "scripts").native()));
  }
}

void WorldScripts::RunFiles(v1::World& world) {
  for (const ScriptNote& note : scripts_.emplace(world).notes()) {
    if (note.cause == ScriptNote::Cause::kPrint) continue;
    has_errors_ = true;
    Report(note.where, note.text, WithTrace(RemedyFor(note), note.trace));
  }
  for (const Verb& verb : verbs().subspan(BuiltInVerbs().size())) {
    // Verbs' names are unique, so ListVerb need not search those that are listed already.
    google::protobuf::RepeatedPtrField<v1::VerbInfo> listed;
    ListVerb(verb, listed);
    world.mutable_verbs()->MergeFrom(listed);
  }
}

void WorldScripts::IndexNames() {
  for (const Verb& verb : verbs()) verbs_.emplace(verb.name, &verb);
  std::vector<std::string_view> names;
  for (const LoopSpec& spec : BuiltInLoops()) names.push_back(spec.name);
  for (const scripting::LoopScript& loop : manifest().loops) {
    loops_.emplace(loop.name, &loop);
    names.emplace_back(loop.name);
  }
  loop_names_ = Choices(names);
  names.clear();
  for (const auto& condition : manifest().conditions) names.emplace_back(condition.name);
  condition_names_ = Choices(names);
}

const Verb* WorldScripts::FindVerb(std::string_view name) const {
  const auto found = verbs_.find(name);
  return found == verbs_.end() ? nullptr : found->second;
}

const scripting::LoopScript* WorldScripts::FindLoop(std::string_view name) const {
  const auto found = loops_.find(name);
  return found == loops_.end() ? nullptr : found->second;
}

const Choices& WorldScripts::VerbsThat(VerbTest test) const {
  if (const auto known = verb_names_.find(test); known != verb_names_.end()) return known->second;
  std::vector<std::string_view> names;
  for (const Verb& verb : verbs()) {
    if (test(verb)) names.push_back(verb.name);
  }
  return verb_names_.emplace(test, Choices(names)).first->second;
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
    if (reaction.trigger < Trigger::kTimer && !has_errors_) CheckVerb(reaction);
  }
  for (const scripting::LoopScript& loop : manifest().loops) {
    const auto spec = std::ranges::find(BuiltInLoops(), loop.name, &LoopSpec::name);
    if (spec != BuiltInLoops().end() && !spec->replaceable)
      Report(loop.where, fmt::format("the loop {} is built in", Quote(loop.name)), "Rename it.");
  }
  for (const scripting::ConditionScript& condition : manifest().conditions) {
    const auto other = all.conditions.all().find(condition.name);
    if (other == all.conditions.all().end()) continue;
    Report(condition.where,
           fmt::format("the condition {} is already defined at {}", Quote(condition.name),
                       FormatLocation(other->second.source())),
           "Rename one of them.");
  }
}

void WorldScripts::CheckOwner(const scripting::Reaction& reaction, const Definitions& all) const {
  const DefinitionIndex& index = reaction.of_place ? all.places : all.kinds;
  const std::string& key = reaction.owner;
  if (!reaction.of_place && key.starts_with(kDoorKindPrefix) &&
      all.doors.all().contains(key.substr(kDoorKindPrefix.size()))) {
    return;
  }
  if (!reaction.of_place && (key == scripting::kEveryPlayer || manifest().services.contains(key)))
    return;
  const YamlNode node{.line = reaction.where.line};
  index.Check(key, {node, (folder_ / reaction.where.file).native(), problems_});
}

void WorldScripts::CheckVerb(const scripting::Reaction& reaction) const {
  const Verb* verb = FindVerb(reaction.name);
  const VerbTest can_be_reacted_to = TestFor(reaction.trigger);
  if (verb != nullptr && can_be_reacted_to(*verb)) return;
  const std::string name = Quote(reaction.name);
  const ScriptLine& where = reaction.handler.where;
  if (verb == nullptr) {
    Report(where, "unknown verb " + name, VerbsThat(can_be_reacted_to).Suggest(reaction.name));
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
