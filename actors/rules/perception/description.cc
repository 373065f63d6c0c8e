#include "actors/rules/perception/description.h"

#include <string>

namespace umwelt {

template <typename Source>
void Description::Apply(const Source& source) {
  for (const v1::Property& property : source.properties()) {
    properties_[property.name()] = ValueOf(property);
  }
  for (const v1::Column& column : source.shows()) {
    Showing& showing = media_[column.medium()];
    if (column.has_intensity()) {
      showing.intensity = column.intensity();
    } else if (column.medium() == kSound) {
      showing.intensity = 1;
    }
    for (const v1::Shown& shown : column.entries()) {
      showing.entries[shown.property()] = shown.intensity();
    }
  }
}

Description::Description(const World& world, EntityId id, Handle handle, const v1::Kind& kind,
                         const v1::EntityState& state)
    : world_(world), handle_(handle) {
  // Unless its kind says otherwise, anything can be seen and felt, and is silent until it speaks.
  media_[kLight] = {1, {{kKindAttribute, 10}, {kIdentityAttribute, 1}, {kStateAttribute, 10}}};
  media_[kTouch] = {1, {{kKindAttribute, 1}, {kStateAttribute, 1}}};
  media_[kSound] = {0, {{kIdentityAttribute, 1}}};

  properties_[kKindAttribute] = kind.key();
  if (id != EntityId::kNone) properties_[kIdentityAttribute] = std::to_string(Raw(id));
  if (const std::string& name = state.name().empty() ? kind.name() : state.name(); !name.empty()) {
    properties_[kNameAttribute] = name;
  }
  if (state.closure() != v1::CLOSURE_UNSPECIFIED) {
    // A lock does not show.
    properties_[kStateAttribute] = state.closure() == v1::CLOSURE_OPEN ? "open" : "closed";
  }

  Apply(kind);
  for (const std::string& influence : kind.influences()) Apply(world.influence(influence));

  // Whoever makes out who it is knows the name that everybody knows.
  for (auto& [medium, showing] : media_) {
    const auto identity = showing.entries.find(kIdentityAttribute);
    if (identity != showing.entries.end())
      showing.entries.emplace(kNameAttribute, identity->second);
  }
}

Columns Description::Lasting() const {
  Columns columns;
  for (const auto& [medium, showing] : media_) {
    if (showing.intensity <= 0) continue;
    Column& column = columns.emplace_back(Column{&world_.medium(medium)});
    column.stimulus.set_medium(column.medium->key());
    column.stimulus.set_intensity(showing.intensity);
    *column.stimulus.mutable_source() = In(medium);
    column.stimulus.set_id(StableHash(column.stimulus.SerializeAsString()));
  }
  return columns;
}

double Description::IntensityIn(std::string_view medium) const {
  const auto found = media_.find(medium);
  return found == media_.end() ? 0 : found->second.intensity;
}

v1::Party Description::In(std::string_view medium) const {
  v1::Party party;
  party.set_handle(Raw(handle_));
  const auto showing = media_.find(medium);
  if (showing == media_.end()) return party;
  for (const auto& [name, intensity] : showing->second.entries) {
    const auto property = properties_.find(name);
    if (intensity <= 0 || property == properties_.end()) continue;
    v1::Attribute& attribute = *party.add_attributes();
    *attribute.mutable_property() = MakeProperty(std::string(name), property->second);
    attribute.set_intensity(intensity);
  }
  return party;
}

}  // namespace umwelt
