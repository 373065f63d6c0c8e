#include "actors/rules/scripting/lua/bytecode.h"

#include <cstdint>
#include <cstring>
#include <lua.hpp>
#include <map>
#include <optional>
#include <utility>

namespace umwelt::scripting {
namespace {

static_assert(LUA_VERSION_NUM == 504, "another version of Lua has another format");

// The signature, the version and the format, the checks of encoding, and the number of upvalues.
constexpr size_t kDumpHeaderBytes = 16 + sizeof(lua_Integer) + sizeof(lua_Number);
constexpr uint32_t kSetUpvalueOpcode = 10;
constexpr uint32_t kGetUpvalueFieldOpcode = 11;
constexpr uint32_t kSetUpvalueFieldOpcode = 15;
// In place of a step from the last instruction's line.
constexpr int8_t kAbsoluteLine = -128;

class DumpReader {
 public:
  // Of an upvalue, or of one of its fields. A global is a field of the upvalue _ENV.
  struct Access {
    OuterUse::Sort sort;
    size_t upvalue;
    std::string_view field;
    int line;
  };

  struct Function {
    // For each upvalue, which of the enclosing function's it is, or -1 for a local of that.
    std::vector<int> inherited;
    std::vector<std::string_view> names;
    std::vector<Access> accesses;
  };

  explicit DumpReader(std::string_view dump) : rest_(dump.substr(kDumpHeaderBytes)) {}

  Function ReadFunction() {
    Function function;
    Text();  // Its file.
    const auto first_line = static_cast<int>(Size());
    Size();    // Its last line.
    Bytes(3);  // Its parameters and the size of its frame.
    const std::string_view code = Bytes(Size() * sizeof(uint32_t));
    const std::vector<std::string_view> texts = ReadConstants();
    for (size_t left = Size(); left > 0; --left) {
      const std::string_view upvalue = Bytes(3);
      function.inherited.push_back(upvalue[0] != 0 ? -1 : static_cast<uint8_t>(upvalue[1]));
    }
    for (size_t left = Size(); left > 0; --left) {
      const Function inner = ReadFunction();
      for (const auto& [sort, upvalue, field, line] : inner.accesses) {
        const int own = inner.inherited[upvalue];
        if (own >= 0) function.accesses.push_back({sort, static_cast<size_t>(own), field, line});
      }
    }
    const std::vector<int> lines = ReadLines(first_line);
    for (size_t at = 0; at < lines.size(); ++at) {
      uint32_t instruction = 0;
      std::memcpy(&instruction, &code[at * sizeof instruction], sizeof instruction);
      if (const auto access = Decode(instruction, texts, lines[at]))
        function.accesses.push_back(*access);
    }
    for (size_t locals = Size(); locals > 0; --locals) Text(), Size(), Size();
    for (size_t left = Size(); left > 0; --left) function.names.push_back(Text());
    return function;
  }

 private:
  static std::optional<Access> Decode(uint32_t instruction,
                                      const std::vector<std::string_view>& texts, int line) {
    const size_t a = (instruction >> 7) & 0xff;
    const size_t b = (instruction >> 16) & 0xff;
    const size_t c = instruction >> 24;
    switch (instruction & 0x7f) {
      using enum OuterUse::Sort;
      case kSetUpvalueOpcode:
        return Access{kAssignsLocal, b, "", line};
      case kGetUpvalueFieldOpcode:
        return Access{kReadsGlobal, b, texts.at(c), line};
      case kSetUpvalueFieldOpcode:
        return Access{kAssignsGlobal, a, texts.at(b), line};
      default:
        return std::nullopt;
    }
  }

  std::string_view Bytes(size_t count) {
    return std::exchange(rest_, rest_.substr(count)).substr(0, count);
  }

  // Seven bits at a time, of which the last have the eighth set.
  size_t Size() {
    for (size_t size = 0;;) {
      const auto byte = static_cast<uint8_t>(Bytes(1)[0]);
      size = (size << 7) | (byte & 0x7f);
      if (byte >= 0x80) return size;
    }
  }

  std::string_view Text() {
    const size_t size = Size();
    return Bytes(size > 0 ? size - 1 : 0);
  }

  // Those that are no texts are empty.
  std::vector<std::string_view> ReadConstants() {
    std::vector<std::string_view> texts(Size());
    for (std::string_view& text : texts) {
      const int type = Bytes(1)[0] & 0x0f;
      if (type == LUA_TNUMBER) Bytes(sizeof(lua_Number));
      if (type == LUA_TSTRING) text = Text();
    }
    return texts;
  }

  // Of each instruction.
  std::vector<int> ReadLines(int line) {
    const std::string_view steps = Bytes(Size());
    std::map<size_t, int> absolute;
    for (size_t left = Size(); left > 0; --left) {
      const size_t at = Size();
      absolute[at] = static_cast<int>(Size());
    }
    std::vector<int> lines;
    for (const char byte : steps) {
      const auto step = static_cast<int8_t>(byte);
      line = step == kAbsoluteLine ? absolute.at(lines.size()) : line + step;
      lines.push_back(line);
    }
    return lines;
  }

  std::string_view rest_;
};

}  // namespace

std::vector<OuterUse> OuterUsesIn(std::string_view dump) {
  const DumpReader::Function function = DumpReader(dump).ReadFunction();
  std::vector<OuterUse> uses;
  for (const auto& [sort, upvalue, field, line] : function.accesses) {
    const std::string_view name = function.names.at(upvalue);
    if (sort == OuterUse::Sort::kAssignsLocal) {
      uses.push_back({sort, name, line});
    } else if (name == "_ENV") {
      uses.push_back({sort, field, line});
    }
  }
  return uses;
}

}  // namespace umwelt::scripting
