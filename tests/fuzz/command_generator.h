// Makes up commands from the verb table, about what is in one Place.
#pragma once

#include <string>
#include <vector>

#include "actors/rules/core/random.h"
#include "umwelt/v1/command.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::fuzz {

class CommandGenerator {
 public:
  CommandGenerator(const v1::World& world, const std::string& place);

  std::string Line(Random& random) const;
  // Its handles are small numbers, for the caller to replace.
  v1::Order Order(Random& random) const;

 private:
  void Learn(const v1::World& world, const v1::Placement& placement);
  // Words for one part of a form: a slot, or a choice.
  std::string Fill(const std::string& part, Random& random) const;

  google::protobuf::RepeatedPtrField<v1::VerbInfo> verbs_;
  std::vector<std::string> names_ = {"Ann", "Bob", "me", "it", "all", "door"};
  std::vector<std::string> directions_ = {"up"};
  std::vector<std::string> details_ = {"wall"};
  std::vector<std::string> words_ = {"come", "follow me", "sit angrily!", "imperial", "give me it"};
};

}  // namespace umwelt::fuzz
