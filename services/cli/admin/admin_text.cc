#include "services/cli/admin/admin_text.h"

#include <algorithm>
#include <map>
#include <set>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/sanction.h"
#include "actors/rules/core/value.h"
#include "actors/rules/language/text.h"
#include "services/cli/admin/mind_text.h"
#include "services/system/data_json.h"

namespace umwelt {
namespace {

// Entities whose holder is not in the report are under zero.
using EntitiesByHolder = std::map<uint64_t, std::vector<const v1::EntityReport*>>;

std::string LineOf(const v1::EntityReport& entity) {
  std::string line = entity.kind();
  if (!entity.name().empty()) line += fmt::format(" \"{}\"", entity.name());
  if (entity.id() != 0) line += fmt::format(", id {}", entity.id());
  if (entity.has_position()) {
    const v1::Point& at = entity.position();
    line += fmt::format(", at ({:.1f}, {:.1f}, {:.1f})", at.x(), at.y(), at.z());
  }
  if (entity.closure() != v1::CLOSURE_UNSPECIFIED) {
    line += ", " + WordOf(v1::Closure_Name(entity.closure()));
  }
  if (entity.count() > 1) line += fmt::format(", {} of them", entity.count());
  if (entity.amount() != 0) line += fmt::format(", {} ml", entity.amount());
  if (entity.seat() != 0) line += fmt::format(", sitting on {}", entity.seat());
  for (const v1::Property& each : entity.properties())
    line += fmt::format(", {} {}", each.name(),
                        each.has_data() ? JsonOfData(each.data()) : TextOf(ValueOf(each)));
  if (entity.player()) line += ", player";
  if (entity.parked()) line += ", parked";
  return Sanitize(line);
}

std::string LineOf(const v1::OpportunityReport& opportunity) {
  std::string line = fmt::format("{}: {}", opportunity.key(), opportunity.category());
  if (opportunity.object() != 0) line += fmt::format(" {}", opportunity.object());
  if (!opportunity.users().empty())
    line += fmt::format(", in use by {}", fmt::join(opportunity.users(), ", "));
  return "  " + Sanitize(line) + '\n';
}

void AppendHeld(EntitiesByHolder& by_holder, uint64_t holder, int depth, std::string& text) {
  const auto held = by_holder.extract(holder);
  if (held.empty()) return;
  for (const v1::EntityReport* entity : held.mapped()) {
    text += fmt::format("{:{}}{}\n", "", 2 * depth, LineOf(*entity));
    AppendHeld(by_holder, entity->id(), depth + 1, text);
  }
}

// "light from loaf, id 7: perceived", then the arithmetic, then each attribute.
std::string LinesOf(const v1::StimulusReport& report) {
  std::string text = Sanitize(fmt::format(
      "{}{} from {}{}: {}", report.medium(),
      report.verb().empty() ? "" : " (" + report.verb() + ")",
      report.source().empty() ? "all around" : report.source(),
      report.source_id() == 0 ? "" : fmt::format(", id {}", report.source_id()), report.verdict()));
  text = "  " + text + '\n';
  if (report.sense().empty() || report.intensity() == 0) return text;
  text += fmt::format(
      "    reception {:.3g} = intensity {:.3g} x falloff {:.3g} ({:.1f} m) x walls {:.3g}{} x {} "
      "{:.3g} x "
      "dazzle {:.3g} (strongest {:.3g}) x lens {:.3g} x focus {:.3g}{}\n",
      report.reception(), report.intensity(), report.falloff(), report.distance(), report.walls(),
      report.obstacle().empty() ? "" : " (" + report.obstacle() + ")", report.sense(),
      report.power(), report.dazzle(), report.strongest(), report.lens(), report.focus(),
      report.field() == 0 && report.reception() == 0 ? " x arc and range 0" : "");
  for (const v1::AttributeReport& attribute : report.attributes()) {
    const std::string reading = attribute.read().empty() ? "unknown"
                                : attribute.read() == attribute.shown()
                                    ? "read"
                                    : "read as " + attribute.read();
    text += fmt::format("    {}\n",
                        Sanitize(fmt::format("{} = {} needs {:.3g}: {}", attribute.name(),
                                             attribute.shown(), attribute.threshold(), reading)));
  }
  return text;
}

}  // namespace

std::string TextOf(const v1::StatusResponse& status) {
  std::string text = fmt::format("{}, revision {}\n", status.world(), status.revision());
  size_t width = std::string_view("SHARD").size();
  for (const auto& node : status.nodes()) width = std::max(width, node.name().size());
  for (const auto& shard : status.shards()) width = std::max(width, shard.name().size());

  text += fmt::format("\n{:{}}  PLAYERS  STATE\n", "NODE", width);
  for (const v1::NodeStatus& node : status.nodes()) {
    // Zero means that the answering node has not yet heard from this one.
    const bool other_revision = node.revision() != 0 && node.revision() != status.revision();
    text += fmt::format("{:{}}  {:>7}  {}{}\n", node.name(), width, node.players(),
                        node.ready() ? "ready" : "not ready: " + node.problem(),
                        other_revision ? fmt::format(" (revision {})", node.revision()) : "");
  }
  text += fmt::format("\n{:{}}  PLACES  EPOCH  NODE\n", "SHARD", width);
  for (const v1::ShardStatus& shard : status.shards()) {
    text += fmt::format("{:{}}  {:>6}  {:>5}  {}{}\n", shard.name(), width, shard.places(),
                        shard.epoch(), shard.node().empty() ? "(none)" : shard.node(),
                        shard.pinned() ? " (pinned)" : "");
  }
  return text;
}

std::string TextOf(const v1::AccountResponse& account) {
  std::string text = fmt::format("{} (id {}{})\n", account.name(), account.character(),
                                 account.has_password() ? "" : ", no password");
  text +=
      account.has_ban() ? "  banned" + DescribeSanction(account.ban()) + "\n" : "  not banned\n";
  text +=
      account.has_mute() ? "  muted" + DescribeSanction(account.mute()) + "\n" : "  not muted\n";
  if (account.characters_size() > 1)
    text += fmt::format("  characters: {}\n", fmt::join(account.characters(), ", "));
  for (const std::string& login : account.logins()) text += "  login: " + Sanitize(login) + '\n';
  return text;
}

std::string TextOf(const v1::InspectResponse& inspection) {
  EntitiesByHolder by_holder;
  std::set<uint64_t> seen;
  for (const v1::EntityReport& entity : inspection.entities()) {
    by_holder[seen.contains(entity.holder()) ? entity.holder() : 0].push_back(&entity);
    seen.insert(entity.id());
  }
  std::string text = fmt::format("{}, in shard {}\n", inspection.place(), inspection.shard());
  AppendHeld(by_holder, 0, 1, text);
  if (!inspection.opportunities().empty()) text += "\nOpportunities:\n";
  for (const v1::OpportunityReport& opportunity : inspection.opportunities())
    text += LineOf(opportunity);
  if (inspection.has_mind()) text += TextOf(inspection.mind());
  if (!inspection.explanations().empty()) text += "\nWhat reaches its senses:\n";
  for (const v1::StimulusReport& report : inspection.explanations()) text += LinesOf(report);
  return text;
}

}  // namespace umwelt
