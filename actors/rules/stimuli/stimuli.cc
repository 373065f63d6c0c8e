#include "actors/rules/stimuli/stimuli.h"

#include <algorithm>
#include <limits>

#include "actors/rules/stimuli/light.h"

namespace umwelt {
namespace {

// Up to this many sources, a linear search is as fast as an index.
constexpr size_t kFewSources = 24;

EntityId IdentityOf(const v1::Party& party) {
  for (const v1::Attribute& attribute : party.attributes()) {
    const v1::Property& property = attribute.property();
    if (property.name() == kIdentityAttribute) return EntityId{std::stoull(property.text())};
  }
  return EntityId::kNone;
}

}  // namespace

EncodedStimulus::EncodedStimulus(const v1::Medium& medium, const v1::Stimulus& stimulus)
    : medium(&medium),
      id(stimulus.id()),
      intensity(stimulus.intensity()),
      shine(stimulus.shine()),
      faintest(std::numeric_limits<double>::infinity()),
      identity(IdentityOf(stimulus.source())),
      emitter(EntityId{stimulus.emitter()}),
      paint(PaintOf(stimulus.colour())),
      has_source(stimulus.has_source()),
      encoded_(stimulus.SerializeAsString()) {
  for (const v1::Attribute& attribute : stimulus.source().attributes())
    faintest = std::min(faintest, attribute.intensity());
}

v1::Stimulus EncodedStimulus::Decode() const {
  v1::Stimulus stimulus;
  stimulus.ParseFromString(encoded_);
  return stimulus;
}

void StimulusSnapshot::Index() {
  if (sources.size() <= kFewSources) return;
  std::unordered_map<Handle, size_t> where(sources.size());
  for (size_t i = 0; i < sources.size(); ++i) where.emplace(sources[i]->handle, i);
  index = std::make_unique<const std::unordered_map<Handle, size_t>>(std::move(where));
}

size_t StimulusSnapshot::IndexOf(Handle source) const {
  if (index == nullptr)
    return std::ranges::find(sources, source, &PerceptionState::handle) - sources.begin();
  const auto found = index->find(source);
  return found == index->end() ? sources.size() : found->second;
}

}  // namespace umwelt
