// The tables that one call has read from properties, or assigned to them.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "umwelt/v1/common.pb.h"

struct lua_State;

namespace umwelt::scripting {

// A table stays its property's value until the call ends, and is only then stored. So a script can
// change it in place, as it would any other. `owner` is the number of a reference.
class OpenTables {
 public:
  // Pushes the property's table, if it is open.
  bool Push(lua_State* lua, int owner, const std::string& name) const;
  // Makes the table on top the property's value. `stored` is its value until now.
  void Open(lua_State* lua, int owner, const std::string& name, const v1::Data& stored);
  // The property is being given another value.
  void Drop(int owner, const std::string& name) { open_.erase({owner, name}); }
  // Stores those that have changed.
  void Close(lua_State* lua);

 private:
  struct Table {
    // Its position in a Lua list, which keeps it from being collected.
    int slot = 0;
    std::string stored;
    // What a change that is already in the transaction will write, if anything.
    std::shared_ptr<std::optional<v1::Property>> edit;
  };

  std::map<std::pair<int, std::string>, Table> open_;
  int slots_ = 0;
};

}  // namespace umwelt::scripting
