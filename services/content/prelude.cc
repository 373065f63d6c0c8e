#include "services/content/prelude.h"

#include <algorithm>
#include <string>

namespace umwelt::content {
namespace {

constexpr std::string_view kPrelude = R"yaml(
media:
  light:       {near: 10, falloff: 2}
  infrared:    {near: 10, falloff: 2}
  ultraviolet: {near: 10, falloff: 2}
  invisible:   {near: 10, falloff: 2}
  sound:       {near: 10, falloff: 2}
  ultrasound:  {near: 10, falloff: 2}
  infrasound:  {near: 50, falloff: 1}
  smell:       {near: 2, falloff: 1}
  magnetic:    {near: 1, falloff: 2}
  electric:    {near: 1, falloff: 2}
  life:        {near: 10, falloff: 2}
  magic:       {near: 10, falloff: 2}
  telepathy:   {near: 10, falloff: 1}
  feeling:     {near: 10, falloff: 1}
  touch:       {contact: true}
  taste:       {contact: true}

kinds:
  item:
    portable: true
    posture: lying
  creature:
    creature: true
    speed: 1.4 m/s
    posture: standing
    senses: [sight, hearing, touch, taste, smell]
    shows:
      life: {intensity: 1}
      infrared: {kind: 1}
  human:
    is: creature
    pronoun: they
  door:
    noun: door
    state: closed
    estimates: {shape: sheet, longest: 2 m}

# Kinds too. A world that writes one of these has a kind of its own, not a new base.
drinks:
  water: {material: water}
  beer: {material: water}
  wine: {material: water, density: 0.99}
  liquor: {material: water, density: 0.95}
  milk: {material: water}
  tea: {material: water}
  coffee: {material: water}
)yaml";

}  // namespace

const Node& Prelude(std::string_view section) {
  static const Node kNothing;
  static const Node kTree = [] {
    Node root;
    Problems none;
    BuildTree(std::string(kPrelude), kPreludeFile, root, none);
    return root;
  }();
  const auto found = std::ranges::find(kTree.children, section, &Node::key);
  return found == kTree.children.end() ? kNothing : *found;
}

}  // namespace umwelt::content
