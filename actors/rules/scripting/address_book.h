// The ids that one call has, by the numbers of their references.
#pragma once

#include <deque>
#include <map>
#include <string>
#include <utility>

#include "umwelt/v1/common.pb.h"

namespace umwelt::scripting {

// One address has one number, so a script can compare ids, and use them as keys.
class AddressBook {
 public:
  int Add(const v1::Address& address) {
    const auto [known, fresh] = numbers_.try_emplace({address.id(), address.player()}, all_.size());
    if (fresh) all_.push_back(address);
    return known->second;
  }
  const v1::Address& operator[](int number) const { return all_.at(number); }

 private:
  std::deque<v1::Address> all_;
  std::map<std::pair<uint64_t, std::string>, int> numbers_;
};

}  // namespace umwelt::scripting
