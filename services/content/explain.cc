#include "services/content/explain.h"

#include <algorithm>
#include <cmath>
#include <string_view>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/bulk/estimate.h"
#include "services/content/definitions/definitions.h"
#include "services/content/files/choices.h"
#include "services/content/files/problems.h"

namespace umwelt {
namespace {

class Explainer {
 public:
  explicit Explainer(const v1::Kind& kind) : kind_(kind), bulk_(kind.bulk()) {}

  v1::BulkReport Run() && {
    explanation_.set_kind(kind_.key());
    Word("material", bulk_.material().key(), bulk_.material().entered());
    Number("density", bulk_.density(), "x water");
    Number("mass", bulk_.mass(), "kg");
    if (bulk::IsFluid(bulk_)) {
      Word("phase", bulk_.phase() == v1::PHASE_GAS ? "gas" : "liquid", bulk_.material().entered());
      Number("volume", bulk_.min_volume(), "m3");
    } else {
      Outside();
      Inside();
    }
    v1::BulkReport::Line& size = Add("relative size", kind_.has_relative_size());
    size.set_number(kind_.has_relative_size() ? kind_.relative_size() : 100);
    size.set_unit("%");
    return std::move(explanation_);
  }

 private:
  void Outside() {
    Word("shape", bulk_.shape().key(), bulk_.shape().entered());
    Number("longest", bulk_.longest(), "m");
    Number("min volume", bulk_.min_volume(), "m3");
    Number("actual volume", bulk_.actual_volume(), "m3");
    Number("frontal area", bulk_.frontal_area(), "m2");
    Flag("flexible", bulk_.flexible());
  }

  void Inside() {
    Number("capacity", bulk_.capacity(), "m3");
    Number("max weight", bulk_.max_weight(), "kg");
    Number("max depth", bulk_.max_depth(), "m");
    if (bulk_.entrances().empty()) Word("entrance", "none", false);
    for (const v1::Entrance& entrance : bulk_.entrances()) {
      Number(fmt::format("entrance{}{}{}", entrance.name().empty() ? "" : " ", entrance.name(),
                         entrance.always_open() ? " (always open)" : ""),
             entrance.area(), "m2");
    }
    if (!kind_.container()) return;
    Flag("tight", bulk_.tight());
    Number("protrusion", bulk_.protrusion(), "m");
    Number("snug", bulk_.snug(), "%", 100);
  }

  v1::BulkReport::Line& Add(const std::string& name, bool entered) {
    v1::BulkReport::Line& line = *explanation_.add_lines();
    line.set_name(name);
    line.set_origin(entered ? "entered" : "estimated");
    return line;
  }

  void Word(const std::string& name, const std::string& word, bool entered) {
    Add(name, entered).set_text(word);
  }

  void Flag(const std::string& name, const v1::Bulk::Flag& flag) {
    Word(name, flag.value() ? "yes" : "no", flag.entered());
  }

  void Number(const std::string& name, const v1::Measure& measure, const char* unit,
              double scale = 1) {
    if (std::isinf(measure.value())) return Word(name, "unlimited", measure.entered());
    v1::BulkReport::Line& line = Add(name, measure.entered());
    line.set_number(measure.value() * scale);
    line.set_unit(unit);
  }

  const v1::Kind& kind_;
  const v1::Bulk& bulk_;
  v1::BulkReport explanation_;
};

}  // namespace

absl::StatusOr<v1::BulkReport> ExplainKind(const v1::World& world, const std::string& key) {
  for (const std::string& full : {key, std::string(content::kDoorKindPrefix) + key}) {
    const auto found = std::ranges::find(world.kinds(), full, &v1::Kind::key);
    if (found != world.kinds().end()) return Explainer(*found).Run();
  }
  std::vector<std::string_view> keys;
  for (const v1::Kind& kind : world.kinds()) keys.emplace_back(kind.key());
  const std::string_view meant = content::Nearest(key, keys);
  return absl::NotFoundError(
      fmt::format("the world has no kind {}{}", content::Quote(key),
                  meant.empty() ? "" : fmt::format("; did you mean {}?", content::Quote(meant))));
}

std::string Describe(const v1::BulkReport& explanation) {
  size_t width = 0;
  for (const auto& line : explanation.lines()) width = std::max(width, line.name().size());
  std::string text = explanation.kind() + '\n';
  for (const auto& line : explanation.lines()) {
    const std::string value =
        line.has_text() ? line.text() : fmt::format("{:.6g} {}", line.number(), line.unit());
    text += fmt::format("  {:<{}}  {:<16}  {}\n", line.name(), width, value, line.origin());
  }
  return text;
}

}  // namespace umwelt
