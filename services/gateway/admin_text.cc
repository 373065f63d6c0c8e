#include "services/gateway/admin_text.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

// By holder. Those whose holder is not in the report are under zero.
using Holdings = std::map<uint64_t, std::vector<const v1::EntityReport*>>;

std::string LineOf(const v1::EntityReport& entity) {
  std::string line = entity.kind();
  if (!entity.name().empty()) line += fmt::format(" \"{}\"", entity.name());
  if (entity.id() != 0) line += fmt::format(", id {}", entity.id());
  if (entity.has_position()) {
    const v1::Point& at = entity.position();
    line += fmt::format(", at ({:.1f}, {:.1f}, {:.1f})", at.x(), at.y(), at.z());
  }
  if (entity.closure() != v1::CLOSURE_UNSPECIFIED) {
    const std::string& name = v1::Closure_Name(entity.closure());
    line += ", " + Lowercase(name.substr(name.find('_') + 1));
  }
  if (entity.player()) line += ", player";
  if (entity.parked()) line += ", parked";
  return Sanitize(line);
}

void AppendHeld(Holdings& holdings, uint64_t holder, int depth, std::string& text) {
  const auto held = holdings.extract(holder);
  if (held.empty()) return;
  for (const v1::EntityReport* entity : held.mapped()) {
    text += fmt::format("{:{}}{}\n", "", 2 * depth, LineOf(*entity));
    AppendHeld(holdings, entity->id(), depth + 1, text);
  }
}

}  // namespace

std::string TextOf(const v1::StatusResponse& status) {
  std::string text = fmt::format("{}, revision {}\n", status.world(), status.revision());
  size_t width = std::string_view("SHARD").size();
  for (const auto& node : status.nodes()) width = std::max(width, node.name().size());
  for (const auto& shard : status.shards()) width = std::max(width, shard.name().size());

  text += fmt::format("\n{:{}}  PLAYERS  STATE\n", "NODE", width);
  for (const v1::NodeStatus& node : status.nodes()) {
    text += fmt::format("{:{}}  {:>7}  {}\n", node.name(), width, node.players(),
                        node.ready() ? "ready" : "not ready: " + node.problem());
  }
  text += fmt::format("\n{:{}}  PLACES  EPOCH  NODE\n", "SHARD", width);
  for (const v1::ShardStatus& shard : status.shards()) {
    text += fmt::format("{:{}}  {:>6}  {:>5}  {}\n", shard.name(), width, shard.places(),
                        shard.epoch(), shard.node().empty() ? "(none)" : shard.node());
  }
  return text;
}

std::string TextOf(const v1::InspectResponse& inspection) {
  Holdings holdings;
  std::set<uint64_t> seen;
  for (const v1::EntityReport& entity : inspection.entities()) {
    holdings[seen.contains(entity.holder()) ? entity.holder() : 0].push_back(&entity);
    seen.insert(entity.id());
  }
  std::string text = fmt::format("{}, in shard {}\n", inspection.place(), inspection.shard());
  AppendHeld(holdings, 0, 1, text);
  return text;
}

}  // namespace umwelt
