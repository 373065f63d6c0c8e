#include "actors/rules/dialog/heard_topics.h"

#include <algorithm>
#include <string>

#include "actors/rules/core/find.h"
#include "actors/rules/dialog/deeds.h"

namespace umwelt {

bool NoteHeard(const World& world, const v1::Dialog& dialog, v1::HeardTopics& heard) {
  const v1::Information& information = dialog.information();
  const v1::Topic* topic = FindBy(world.topics(), information.name(), &v1::Topic::key);
  if (dialog.purpose() == v1::PURPOSE_COMMAND || topic == nullptr || IsDeed(information))
    return false;

  // A value in a player's own words is a guess, and listeners must not learn whether it was right.
  const bool listed = topic->type() == v1::Information::TYPE_WORD && information.said().empty() &&
                      std::ranges::count(topic->values(), information.text()) > 0;
  const std::string value = listed ? information.text() : "";
  if (IsKnown(heard, *topic, value)) return false;
  if (heard.entries_size() >= kMaxHeardTopics) heard.mutable_entries()->DeleteSubrange(0, 1);
  v1::HeardTopics::Entry& entry = *heard.add_entries();
  entry.set_topic(topic->key());
  entry.set_value(value);
  return true;
}

bool IsAlwaysCommon(std::string_view topic) { return topic == "food" || topic == "danger"; }

bool IsKnown(const v1::HeardTopics& heard, const v1::Topic& topic, std::string_view value) {
  const bool common = topic.common() || IsAlwaysCommon(topic.key());
  if (value.empty() ? common : std::ranges::count(topic.common_values(), value) > 0) return true;
  return std::ranges::any_of(heard.entries(), [&](const v1::HeardTopics::Entry& entry) {
    return entry.topic() == topic.key() && (value.empty() || entry.value() == value);
  });
}

}  // namespace umwelt
