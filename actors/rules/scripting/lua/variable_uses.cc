#include "actors/rules/scripting/lua/variable_uses.h"

#include <algorithm>
#include <cctype>
#include <initializer_list>
#include <lua.hpp>
#include <span>
#include <string>

namespace umwelt::scripting {
namespace {

static_assert(LUA_VERSION_NUM == 504, "check this parser against the new version's grammar");

bool IsNameByte(unsigned char c) { return std::isalnum(c) != 0 || c == '_'; }

bool IsQuotedName(std::string_view token) {
  return (token[0] == '"' || token[0] == '\'') &&
         std::ranges::all_of(token.substr(1, token.size() - 2), IsNameByte);
}

bool StartsNumber(std::string_view text) {
  if (text.starts_with('.')) text.remove_prefix(1);
  return !text.empty() && text[0] >= '0' && text[0] <= '9';
}

// The size of the "[==[...]==]" at the front of `text`, or 0 if there is none.
size_t LongBracketSize(std::string_view text) {
  const size_t second = text.starts_with('[') ? text.find_first_not_of('=', 1) : text.size();
  if (second >= text.size() || text[second] != '[') return 0;
  return text.find(']' + std::string(second - 1, '=') + ']', second) + second + 1;
}

// The size of the token, comment or space at the front of `text`. The sign in "1e-5" is taken for
// an operator, which changes no variable's use.
size_t TokenSize(std::string_view text) {
  if (text.starts_with("--")) {
    const size_t bracket = LongBracketSize(text.substr(2));
    return bracket > 0 ? 2 + bracket : text.find_first_of("\r\n");
  }
  if (const size_t bracket = LongBracketSize(text)) return bracket;
  for (const std::string_view symbol :
       {"...", "..", "::", "==", "~=", "<=", ">=", "<<", ">>", "//"})
    if (text.starts_with(symbol)) return symbol.size();
  size_t size = 1;
  if (text[0] == '"' || text[0] == '\'') {
    while (text[size] != text[0]) size += text[size] == '\\' ? 2 : 1;
    return size + 1;
  }
  const bool number = StartsNumber(text);
  if (!number && !IsNameByte(text[0])) return 1;
  while (size < text.size() && (IsNameByte(text[size]) || (number && text[size] == '.'))) ++size;
  return size;
}

}  // namespace

std::vector<LuaToken> LuaTokensOf(std::string_view source) {
  std::vector<LuaToken> tokens;
  int line = 1;
  for (size_t at = 0; at < source.size();) {
    const std::string_view text = source.substr(at, TokenSize(source.substr(at)));
    if (std::isspace(static_cast<unsigned char>(text[0])) == 0 && !text.starts_with("--"))
      tokens.push_back({text, line});
    for (const size_t end = at + text.size(); at < end; ++at) {
      if (source[at] != '\n' && source[at] != '\r') continue;
      ++line;
      if (source.substr(at, 2) == "\r\n" || source.substr(at, 2) == "\n\r") ++at;
    }
  }
  return tokens;
}

// The source is known to be valid, so nothing is checked, and Lua has bounded the nesting.
class VariableUses::Parser {
 public:
  Parser(std::string_view source, VariableUses& out) : out_(out), tokens_(LuaTokensOf(source)) {}

  void Run() {
    while (next_ < tokens_.size()) Statement();
  }

 private:
  using Choices = std::initializer_list<std::string_view>;

  struct Local {
    std::string_view name;
    bool constant = false;
  };

  std::string_view Peek(size_t ahead = 0) const {
    return next_ + ahead < tokens_.size() ? tokens_[next_ + ahead].text : ";";
  }
  bool At(Choices choices) const { return std::ranges::count(choices, Peek()) > 0; }
  const LuaToken& Take() { return tokens_.at(next_++); }
  bool Accept(Choices choices) {
    const bool found = At(choices);
    if (found) ++next_;
    return found;
  }

  void OpenScope(const std::vector<Local>& locals = {}) {
    scopes_.push_back(locals_.size());
    locals_.insert(locals_.end(), locals.begin(), locals.end());
  }

  void CloseScope() {
    locals_.resize(scopes_.back());
    scopes_.pop_back();
  }

  // Each clause of an `if` or a loop is taken as a statement of its own.
  void Statement() {
    if (At({"end", "else", "elseif"})) CloseScope();
    if (At({"do", "then", "else", "repeat"})) OpenScope();
    if (Accept({"end", "do", "then", "else", "repeat", "break", ";"})) return;
    if (At({"goto", "::"})) {
      next_ += At({"goto"}) ? 2 : 3;
    } else if (Accept({"if", "elseif", "while", "return"})) {
      if (!At({"end", "else", "elseif", "until", ";"})) Expressions();
    } else if (Accept({"until"})) {
      Expressions();
      CloseScope();
    } else if (Accept({"for"})) {
      const std::vector<Local> variables = Declarations();
      Take();  // "do".
      OpenScope(variables);
    } else if (Accept({"local"})) {
      if (At({"function"})) {
        const int line = Take().line;
        locals_.push_back({Take().text});
        return FunctionBody(line);
      }
      for (const Local& local : Declarations()) locals_.push_back(local);
    } else if (At({"function"})) {
      const int line = Take().line;
      Variable({"("});
      while (Accept({"."})) Take();
      const bool method = Accept({":"});
      if (method) Take();
      FunctionBody(line, method);
    } else {
      do Suffixed({",", "="});
      while (Accept({","}));
      if (Accept({"="})) Expressions();
    }
  }

  // The names come into scope only after the expressions that follow them.
  std::vector<Local> Declarations() {
    std::vector<Local> locals;
    do {
      locals.push_back({Take().text, Accept({"<"})});
      if (locals.back().constant) next_ += 2;
    } while (Accept({","}));
    if (Accept({"=", "in"})) Expressions();
    return locals;
  }

  void FunctionBody(int keyword_line, bool method = false) {
    Function function{keyword_line, Take().line, 0, locals_.size(), out_.uses_.size()};
    OpenScope();
    if (method) locals_.push_back({"self"});
    while (!Accept({")"})) {
      if (!Accept({",", "..."})) locals_.push_back({Take().text});
    }
    function.parameters = locals_.size() - function.first_slot;
    for (const size_t depth = scopes_.size(); scopes_.size() >= depth;) Statement();
    function.end = out_.uses_.size();
    out_.functions_.emplace(tokens_[next_ - 1].line, function);
  }

  void Expressions() {
    do Expression();
    while (Accept({","}));
  }

  // Precedence does not matter here.
  void Expression() {
    do {
      while (Accept({"-", "not", "#", "~"})) {
      }
      if (At({"function"})) {
        FunctionBody(Take().line);
      } else if (At({"{", "["})) {
        Brackets();
      } else if (At({"("}) || (IsNameByte(Peek()[0]) && !StartsNumber(Peek()) &&
                               !At({"nil", "true", "false"}))) {
        Suffixed({});
      } else {
        Take();
      }
    } while (Accept({"+",  "-",  "*", "/",  "//", "^",  "%",  "&",  "~",   "|", ">>",
                     "<<", "..", "<", "<=", ">",  ">=", "==", "~=", "and", "or"}));
  }

  // A variable or "(...)", with any fields, indexes and calls.
  void Suffixed(Choices assigned_before) {
    At({"("}) ? Brackets() : Variable(assigned_before);
    while (true) {
      if (At({"(", "[", "{"})) {
        Brackets();
      } else if (Accept({".", ":"}) || Peek().substr(0, 1).find_first_of("\"'[") == 0) {
        Take();
      } else {
        return;
      }
    }
  }

  // Arguments, an index or a table constructor, in which the name of "name = value" is no variable.
  void Brackets() {
    for (Take(); !Accept({")", "]", "}"}); Accept({",", ";", "="})) {
      if (Peek(1) == "=") next_ += 2;
      Expression();
    }
  }

  // The variable is assigned to if the next token is one of `assigned_before`.
  void Variable(Choices assigned_before) {
    // _ENV.name and _ENV["name"] are globals too.
    const bool quoted = Peek(1) == "[" && IsQuotedName(Peek(2)) && Peek(3) == "]";
    const bool of_env = At({"_ENV"}) && (quoted || Peek(1) == ".");
    if (of_env) next_ += 2;
    LuaToken token = Take();
    if (of_env && quoted) {
      token.text = token.text.substr(1, token.text.size() - 2);
      Take();
    }
    const auto [name, line] = token;
    const auto find = [&](std::string_view local) {
      return std::ranges::find(locals_.rbegin(), locals_.rend(), local, &Local::name);
    };
    const bool global = of_env || find(name) == locals_.rend();
    const auto local = find(global ? "_ENV" : name);
    const auto slot = static_cast<size_t>(locals_.rend() - local - 1);
    out_.uses_.push_back({name, line, At(assigned_before), global, slot, local->constant});
  }

  VariableUses& out_;
  std::vector<LuaToken> tokens_;
  size_t next_ = 0;
  // Those in scope, innermost last, and how many there were as each open block began.
  std::vector<Local> locals_ = {{"_ENV"}};
  std::vector<size_t> scopes_;
};

VariableUses::VariableUses(std::string_view source) { Parser(source, *this).Run(); }

std::vector<VariableUse> VariableUses::OuterUsesIn(
    const lua_Debug& function, const std::set<std::string_view>& upvalues) const {
  std::vector<VariableUse> found;
  for (auto [each, last] = functions_.equal_range(function.lastlinedefined); each != last; ++each) {
    const auto& [keyword_line, parameters_line, parameters, first_slot, begin, end] = each->second;
    if (function.linedefined < keyword_line || function.linedefined > parameters_line ||
        function.nparams != parameters)
      continue;
    std::vector<VariableUse> outer;
    std::set<std::string_view> captured;
    for (const VariableUse& use : std::span(uses_).subspan(begin, end - begin)) {
      if (use.slot >= first_slot) continue;
      outer.push_back(use);
      const std::string_view upvalue = use.global ? "_ENV" : use.name;
      if (!use.constant || upvalues.contains(upvalue)) captured.insert(upvalue);
    }
    if (captured == upvalues) found.insert(found.end(), outer.begin(), outer.end());
  }
  return found;
}

}  // namespace umwelt::scripting
