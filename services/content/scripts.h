// A world's Lua files: finding them, running them, and checking what they name.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>

#include "actors/rules/scripting/scripts.h"
#include "services/content/problems.h"

namespace umwelt::content {

struct Definitions;

class WorldScripts {
 public:
  // Adds the files, and the verbs that they declare, to `world`, which must outlive it.
  WorldScripts(const std::filesystem::path& folder, v1::World& world, Problems& problems);

  // The built-in ones too.
  std::span<const Verb> verbs() const { return scripts_ ? scripts_->verbs() : Verbs(); }
  const scripting::Manifest& manifest() const;
  // A file has a fault, so a name that is missing may be one that it would have declared.
  bool doubtful() const { return doubtful_; }

  // Call it once every YAML file has been gathered.
  void CheckNames(const Definitions& all) const;

 private:
  void Report(const ScriptLine& where, std::string message, std::string remedy) const;
  void CheckOwner(const scripting::Reaction& reaction, const Definitions& all) const;
  void CheckVerb(const scripting::Reaction& reaction) const;

  const std::filesystem::path folder_;
  Problems& problems_;
  std::optional<scripting::Scripts> scripts_;
  bool doubtful_ = false;
};

}  // namespace umwelt::content
