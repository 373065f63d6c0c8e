#include "services/cluster/reload/world_changes.h"

#include <map>
#include <string>

#include <google/protobuf/reflection.h>

namespace umwelt {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

// A definition's key is its first field.
std::map<std::string, std::string> DefinitionsIn(const v1::World& world,
                                                 const FieldDescriptor& list) {
  std::map<std::string, std::string> definitions;
  for (const Message& each :
       v1::World::GetReflection()->GetRepeatedFieldRef<Message>(world, &list)) {
    const FieldDescriptor* key = each.GetDescriptor()->field(0);
    const bool named = !key->is_repeated() && key->type() == FieldDescriptor::TYPE_STRING;
    const std::string bytes = each.SerializeAsString();
    definitions[named ? each.GetReflection()->GetString(each, key) : bytes] += bytes;
  }
  return definitions;
}

}  // namespace

bool IsSameWorld(v1::World& content, const v1::World& running) {
  content.set_born_ms(running.born_ms());
  return content.SerializeAsString() == running.SerializeAsString();
}

std::vector<v1::ReloadResponse::Changes> ChangesBetween(const v1::World& before,
                                                        const v1::World& after) {
  std::vector<v1::ReloadResponse::Changes> all;
  for (int i = 0; i < v1::World::descriptor()->field_count(); ++i) {
    const FieldDescriptor& list = *v1::World::descriptor()->field(i);
    if (!list.is_repeated() || list.message_type() == nullptr) continue;
    std::map<std::string, std::string> old = DefinitionsIn(before, list);
    v1::ReloadResponse::Changes changes;
    for (const auto& [key, bytes] : DefinitionsIn(after, list)) {
      const auto was = old.extract(key);
      if (was.empty()) {
        changes.set_added(changes.added() + 1);
      } else if (was.mapped() != bytes) {
        changes.set_changed(changes.changed() + 1);
      }
    }
    changes.set_removed(old.size());
    if (changes.ByteSizeLong() == 0) continue;
    changes.set_sort(list.name());
    all.push_back(changes);
  }
  return all;
}

}  // namespace umwelt
