// A world's Lua files: finding them, running them, and checking what they name.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "actors/rules/scripting/scripts.h"
#include "actors/rules/verbs/verb_table.h"
#include "services/content/files/choices.h"
#include "services/content/files/problems.h"
#include "services/content/yaml/folder.h"

namespace umwelt::content {

struct Definitions;

class WorldScripts {
 public:
  // Adds the files, and the verbs that they declare, to `world`, which must outlive it.
  WorldScripts(std::filesystem::path folder, const FolderListing& listing, v1::World& world,
               Problems& problems);

  // Includes the built-in ones.
  std::span<const Verb> verbs() const { return scripts_ ? scripts_->verbs() : BuiltInVerbs(); }
  const scripting::Manifest& manifest() const;

  // Each is null if there is none of that name.
  const Verb* FindVerb(std::string_view name) const;
  const scripting::LoopScript* FindLoop(std::string_view name) const;

  using VerbTest = bool (*)(const Verb&);
  const Choices& VerbsThat(VerbTest test) const;
  // Includes the built-in ones.
  const Choices& loop_names() const { return loop_names_; }
  const Choices& condition_names() const { return condition_names_; }

  // A script failed to load, so an unknown name may be one that it would have declared.
  bool has_errors() const { return has_errors_; }

  // Call this after every YAML file has been indexed.
  void CheckNames(const Definitions& all) const;

 private:
  void ReadFiles(const FolderListing& listing, v1::World& world);
  void RunFiles(v1::World& world);
  void IndexNames();
  void Report(const ScriptLine& where, std::string message, std::string remedy) const;
  void CheckOwner(const scripting::Reaction& reaction, const Definitions& all) const;
  void CheckVerb(const scripting::Reaction& reaction) const;

  const std::filesystem::path folder_;
  Problems& problems_;
  std::optional<scripting::Scripts> scripts_;
  bool has_errors_ = false;
  std::map<std::string_view, const Verb*> verbs_;
  std::map<std::string_view, const scripting::LoopScript*> loops_;
  mutable std::map<VerbTest, Choices> verb_names_;
  Choices loop_names_;
  Choices condition_names_;
};

}  // namespace umwelt::content
