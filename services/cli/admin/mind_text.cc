#include "services/cli/admin/mind_text.h"

#include <cmath>
#include <optional>
#include <set>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/chrono.h>
#include <fmt/format.h>

#include "actors/rules/core/find.h"
#include "actors/rules/core/value.h"
#include "actors/rules/dialog/emotion.h"
#include "actors/rules/dialog/topics.h"
#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

// Sanitized, since some of the text comes from players.
template <typename... Parts>
std::string Indented(int depth, fmt::format_string<Parts...> line, Parts&&... parts) {
  return fmt::format("{:{}}{}\n", "", 2 * depth,
                     Sanitize(fmt::format(line, std::forward<Parts>(parts)...)));
}

std::string PhraseOf(const v1::Emotions& emotions) {
  const Feeling feeling = FromProto(emotions);
  std::vector<std::string> parts;
  for (size_t i = 0; i < kEmotionNames.size(); ++i) {
    if (std::abs(feeling.levels[i]) >= 0.005)
      parts.push_back(fmt::format("{} {:.2f}", kEmotionNames[i], feeling.levels[i]));
  }
  return parts.empty() ? "calm" : fmt::to_string(fmt::join(parts, ", "));
}

std::string PhraseOf(const v1::Information& information) {
  const std::optional<Value> value = ValueOf(information);
  return value ? fmt::format("{} = {}", information.name(), TextOf(*value)) : information.name();
}

std::string LinesOf(std::string_view name, const v1::MindReport::Hemisphere& side) {
  std::string text = Indented(1, "{}{}", name, side.alive() ? "" : " (dead)");
  for (const v1::MindReport::Proposal& proposal : side.proposals()) {
    text += fmt::format("  {} {:>5.3g}", proposal.won() ? '*' : ' ', proposal.weight()) +
            Indented(1, "{}{}", proposal.title(),
                     proposal.command().empty() ? "" : " -> " + proposal.command());
  }
  std::vector<std::string> memories;
  for (const v1::Property& memory : side.memories()) {
    const bool exact = memory.has_text() || memory.number() == std::trunc(memory.number());
    memories.push_back(exact ? fmt::format("{} = {}", memory.name(), TextOf(ValueOf(memory)))
                             : fmt::format("{} = {:.4g}", memory.name(), memory.number()));
  }
  return text + Indented(2, "remembers {}", fmt::join(memories, "; "));
}

std::string LinesOf(const v1::MindReport::Choice& choice) {
  std::string text = Indented(1, "{}, {:.0f} s ago, chose {}", choice.loop(), choice.seconds_ago(),
                              choice.goal().empty() ? "nothing" : choice.goal());
  for (const v1::MindReport::Filtering& filter : choice.filters()) {
    text += Indented(2, "{} removed {}{}", filter.filter(), fmt::join(filter.removed(), "; "),
                     filter.removed().empty() ? "nothing" : "");
  }
  return text;
}

std::string LineOf(const v1::Belief& belief) {
  std::string source = belief.innate() ? "always known" : "perceived";
  if (belief.retellings() > 0) source = "told by " + belief.teller_name();
  if (belief.teller() != 0) source += fmt::format(", id {}", belief.teller());
  if (belief.weight() != 0) source += fmt::format(", weight {:.2f}", belief.weight());
  return Indented(1, "{}, trust {:.2f}, {}", PhraseOf(belief.information()), belief.trust(),
                  source);
}

// An entry that has been explained already is not explained again.
std::string ChainFrom(uint64_t id, int depth, const v1::WhyResponse& why,
                      std::set<uint64_t>& told) {
  const v1::ChronicleEntry* entry = FindBy(why.entries(), id, &v1::ChronicleEntry::id);
  if (entry == nullptr) return Indented(depth, "because of something that is no longer recorded");
  const bool again = !told.insert(id).second && !entry->causes().empty();
  std::string text =
      Indented(depth, "{}{} {} ({:%T}, {}, id {}){}", depth > 0 ? "because " : "",
               entry->subject_name(), entry->text(), fmt::gmtime(entry->time_ms() / 1000),
               entry->place(), entry->subject(), again ? ", as above" : "");
  if (again) return text;
  for (const uint64_t cause : entry->causes()) text += ChainFrom(cause, depth + 1, why, told);
  return text;
}

std::string LineOf(const v1::RelationshipState& other) {
  const v1::Stance& stance = other.stance();
  const std::string& who = !other.name().empty() ? other.name() : other.kind();
  return Indented(1, "{}, id {}: intimacy {:.2f}, attitude {:.2f}, {}",
                  who.empty() ? "somebody" : who, other.identity(), stance.intimacy(),
                  stance.attitude(), PhraseOf(stance.feeling()));
}

}  // namespace

std::string TextOf(const v1::MindReport& mind) {
  std::string text = fmt::format("\nIts last cycle, at an age of {:.0f} s:\n", mind.age_seconds());
  text += LinesOf("right", mind.right()) + LinesOf("left", mind.left());
  if (!mind.choices().empty()) text += "\nIts latest goals:\n";
  for (const v1::MindReport::Choice& choice : mind.choices()) text += LinesOf(choice);
  if (!mind.beliefs().empty()) text += "\nIts beliefs:\n";
  for (const v1::Belief& belief : mind.beliefs()) text += LineOf(belief);
  if (!mind.relationships().empty()) text += "\nIts relationships:\n";
  for (const v1::RelationshipState& other : mind.relationships()) text += LineOf(other);
  if (!mind.traits().empty()) text += "\nIt has inherited:\n";
  for (const v1::Property& trait : mind.traits())
    text += Indented(1, "{} x {:.2f}", trait.name(), trait.number());
  return text + fmt::format("\nIts mood: {}\nIts home: {}\nPlaces it has learnt: {}\n",
                            PhraseOf(mind.mood()), mind.home(),
                            fmt::join(mind.known_places(), ", "));
}

std::string TextOf(const v1::DialogTrace& trace) {
  std::string story = PhraseOf(trace.meant());
  if (!Agree(trace.said(), trace.meant())) story += ", said as " + PhraseOf(trace.said());
  if (!trace.has_understood()) {
    story += ", not understood";
  } else if (!Agree(trace.understood(), trace.said())) {
    story += ", understood as " + PhraseOf(trace.understood());
  }
  for (const int cause : trace.causes())
    story += fmt::format(" ({})", WordOf(v1::Distortion_Name(cause)));
  return Indented(0, "{:%T} {}: {} -> {}{}, {}: {}; clarity {:.2f}, trust {:.2f}, rumour {:04x}/{}",
                  fmt::gmtime(trace.time_ms() / 1000), trace.place(), trace.speaker_name(),
                  trace.listener_name(), trace.overheard() ? " (overhearing)" : "",
                  WordOf(v1::Purpose_Name(trace.purpose())), story, trace.clarity(), trace.trust(),
                  trace.rumour() & 0xffff, trace.retellings());
}

std::string TextOf(const v1::WhyResponse& why) {
  if (why.latest().empty()) return "The chronicle has nothing of that.\n";
  std::string text;
  std::set<uint64_t> told;
  for (const uint64_t id : why.latest()) text += ChainFrom(id, 0, why, told);
  return text;
}

}  // namespace umwelt
