#include "services/content/script_warnings.h"

#include <algorithm>
#include <cctype>
#include <optional>
#include <set>

#include <fmt/format.h>

#include "actors/rules/scripting/lua/variable_uses.h"
#include "services/content/files/choices.h"
#include "services/content/files/problems.h"
#include "services/content/loader.h"
#include "services/content/script_methods.h"

namespace umwelt {
namespace content {
namespace {

using scripting::LuaToken;

// The names that are entities, Places or minds in every script that follows the manual.
constexpr auto kEntityVariables = std::to_array<std::string_view>({"here", "mind", "self"});
constexpr auto kEntityFields =
    std::to_array<std::string_view>({"actor", "holder", "object", "subject", "target"});

bool IsAmong(std::span<const std::string_view> names, std::string_view name) {
  return std::ranges::count(names, name) > 0;
}

bool IsLuaName(std::string_view token) {
  return !token.empty() &&
         (std::isalpha(static_cast<unsigned char>(token[0])) != 0 || token[0] == '_');
}

// What a string in quotes stands for, unless it has an escape.
std::optional<std::string_view> PlainLiteral(std::string_view token) {
  if (!token.starts_with('"') && !token.starts_with('\'')) return std::nullopt;
  if (token.find('\\') != std::string_view::npos) return std::nullopt;
  return token.substr(1, token.size() - 2);
}

class TokenizedScript {
 public:
  explicit TokenizedScript(const v1::Script& script)
      : path_(script.path()), tokens_(scripting::LuaTokensOf(script.source())) {}

  const std::string& path() const { return path_; }
  size_t size() const { return tokens_.size(); }
  // Empty beyond either end.
  std::string_view operator[](size_t at) const { return at < size() ? tokens_[at].text : ""; }
  int LineOf(size_t at) const { return tokens_[at].line; }

  // Whether the token is the last name in `function a.b.c(` or in `function a:b(`.
  bool NamesFunction(size_t at) const {
    if ((*this)[at + 1] != "(") return false;
    while ((*this)[at - 1] == "." || (*this)[at - 1] == ":") at -= 2;
    return (*this)[at - 1] == "function";
  }

  // As `b` is in `a.b = 1`, `{b = 1}` and `a.b, a.c = 1, 2`.
  bool IsAssigned(size_t at) const {
    constexpr size_t kMaxLookAhead = 64;
    const size_t last = (*this)[at - 1] == "." ? at + kMaxLookAhead : at;
    while (at < last && ((*this)[at + 1] == "," || (*this)[at + 1] == ".")) at += 2;
    return (*this)[at + 1] == "=";
  }

  bool IsMethodCall(size_t at) const { return (*this)[at - 1] == ":" && !NamesFunction(at); }

  // The token that is the whole of one of that call's arguments, if one is.
  std::optional<size_t> ArgumentOf(size_t call, int position) const {
    if ((*this)[call + 1] != "(") return position == 0 ? std::optional(call + 1) : std::nullopt;
    size_t at = call + 2;
    for (int depth = 0; position > 0 && at < size(); ++at) {
      const std::string_view token = (*this)[at];
      if (token == "(" || token == "{" || token == "[") ++depth;
      if (token == ")" || token == "}" || token == "]") --depth;
      if (depth < 0 || token == "function") return std::nullopt;
      if (depth == 0 && token == ",") --position;
    }
    if ((*this)[at + 1] != "," && (*this)[at + 1] != ")") return std::nullopt;
    return at;
  }

 private:
  std::string path_;
  std::vector<LuaToken> tokens_;
};

// The keys of one sort of definition.
struct DefinedKeys {
  template <typename Definitions>
  DefinedKeys(std::string_view noun, const Definitions& definitions) : noun(noun) {
    std::vector<std::string_view> keys;
    keys.reserve(definitions.size());
    for (const auto& definition : definitions) keys.emplace_back(definition.key());
    choices = Choices(keys);
    empty = keys.empty();
  }

  std::string_view noun;
  Choices choices;
  bool empty;
};

class CallChecker {
 public:
  CallChecker(std::filesystem::path folder, const v1::World& world)
      : folder_(std::move(folder)),
        world_(world),
        scripts_(world.scripts().begin(), world.scripts().end()),
        keys_{{{"kind", world.kinds()},
               {"Place", world.places()},
               {"influence", world.influences()}}} {
    for (const TokenizedScript& script : scripts_) NoteOwnNames(script);
    std::vector<std::string_view> methods(kWorldMethods.begin(), kWorldMethods.end());
    methods.insert(methods.end(), kIndexMethods.begin(), kIndexMethods.end());
    methods.insert(methods.end(), kStringMethods.begin(), kStringMethods.end());
    methods.insert(methods.end(), own_methods_.begin(), own_methods_.end());
    methods_ = Choices(methods);
  }

  std::vector<v1::Problem> Run() {
    for (const TokenizedScript& script : scripts_) {
      const std::set<std::string_view> entities = EntityVariablesOf(script);
      for (size_t at = 0; at < script.size(); ++at) {
        if (script.IsMethodCall(at)) CheckCall(script, at, entities);
      }
    }
    return warnings_.List();
  }

 private:
  void NoteOwnNames(const TokenizedScript& script) {
    for (size_t at = 0; at < script.size(); ++at) {
      const std::string_view before = script[at - 1];
      if (const auto text = PlainLiteral(script[at])) {
        // It may be a key, or one of a list of keys.
        if (before == "[" || before == "{" || before == ",") own_names_.insert(*text);
      } else if (IsLuaName(script[at]) && script.NamesFunction(at)) {
        own_names_.insert(script[at]);
        if (before != "function") own_methods_.insert(script[at]);
      } else if (IsLuaName(script[at]) && script.IsAssigned(at)) {
        own_names_.insert(script[at]);
        if (script[at + 2] == "function") own_functions_.insert(script[at]);
      }
    }
  }

  // Those on which the file calls a method that only the world has, and none that only strings do.
  std::set<std::string_view> EntityVariablesOf(const TokenizedScript& script) const {
    std::set<std::string_view> entities;
    std::set<std::string_view> others;
    for (size_t at = 0; at < script.size(); ++at) {
      if (!script.IsMethodCall(at) || !IsLuaName(script[at - 2]) || script[at] == "find") continue;
      if (!IsAmong(kWorldMethods, script[at])) {
        if (methods_.Contains(script[at]) || own_names_.contains(script[at]))
          others.insert(script[at - 2]);
      } else if (!IsOwnFunction(script[at])) {
        entities.insert(script[at - 2]);
      }
    }
    entities.insert(kEntityVariables.begin(), kEntityVariables.end());
    for (const std::string_view name : others) entities.erase(name);
    return entities;
  }

  bool IsOwnFunction(std::string_view name) const {
    return own_methods_.contains(name) || own_functions_.contains(name);
  }

  void CheckCall(const TokenizedScript& script, size_t at,
                 const std::set<std::string_view>& entities) {
    const std::string_view method = script[at];
    if (!methods_.Contains(method) && !own_names_.contains(method)) {
      const std::string_view nearest = methods_.Nearest(method);
      return Warn(script, at, "unknown method " + Quote(method),
                  nearest.empty() ? "docs/scripting.md has all that a script can call."
                                  : DidYouMean(method, nearest));
    }
    const auto argument = std::ranges::find(kKeyArguments, method, &KeyArgument::method);
    if (argument == kKeyArguments.end()) return;
    // A string or one of the world's own tables may have a method of that name too.
    const std::string_view receiver = script[at - 2];
    const bool on_entity =
        script[at - 3] == "."
            ? IsAmong(kEntityFields, receiver) &&
                  (script[at - 4] == "act" || script[at - 4] == "event")
            : entities.contains(receiver) && (receiver != "self" || !own_methods_.contains(method));
    if (!on_entity && (IsAmong(kStringMethods, method) || IsOwnFunction(method))) return;
    const std::optional<size_t> token = script.ArgumentOf(at, argument->position);
    if (const auto key = token ? PlainLiteral(script[*token]) : std::nullopt)
      CheckKeyArgument(script, *token, argument->sort, *key);
  }

  void CheckKeyArgument(const TokenizedScript& script, size_t at, KeyArgument::Sort sort,
                        std::string_view key) {
    const DefinedKeys& defined = keys_.at(static_cast<size_t>(sort));
    if (defined.choices.Contains(key)) return;
    const auto& removed =
        sort == KeyArgument::Sort::kKind ? world_.removed().kinds() : world_.removed().places();
    const auto gone = std::ranges::find(removed, key, &v1::Removed::Item::key);
    if (sort == KeyArgument::Sort::kInfluence || gone == removed.end()) {
      return Warn(script, at, fmt::format("unknown {} {}", defined.noun, Quote(key)),
                  defined.empty ? "The world defines none." : defined.choices.Suggest(key));
    }
    Warn(script, at, fmt::format("the {} {} is removed", defined.noun, Quote(key)),
         gone->successor().empty() ? "Remove the call too."
                                   : fmt::format("Use {}.", Quote(gone->successor())));
  }

  void Warn(const TokenizedScript& script, size_t at, std::string message, std::string remedy) {
    warnings_.Add({(folder_ / script.path()).native(), script.LineOf(at)}, std::move(message),
                  std::move(remedy));
  }

  const std::filesystem::path folder_;
  const v1::World& world_;
  const std::vector<TokenizedScript> scripts_;
  // By KeyArgument::Sort.
  const std::array<DefinedKeys, 3> keys_;
  // All that may be the name of a function or a field of the world's own.
  std::set<std::string_view> own_names_;
  // Those in `function a:b()` or `function a.b()`, and those in `b = function()`.
  std::set<std::string_view> own_methods_;
  std::set<std::string_view> own_functions_;
  Choices methods_;
  Problems warnings_;
};

}  // namespace
}  // namespace content

std::vector<v1::Problem> FindScriptWarnings(const std::filesystem::path& folder,
                                            const v1::World& world) {
  if (world.scripts().empty()) return {};
  return content::CallChecker(folder, world).Run();
}

std::string DescribeWarning(v1::Problem warning) {
  warning.set_message("warning: " + warning.message());
  return Describe(warning);
}

}  // namespace umwelt
