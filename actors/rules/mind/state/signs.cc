#include "actors/rules/mind/state/signs.h"

namespace umwelt {
namespace {

constexpr double kPlainEmotion = 0.3;

std::string_view SignFor(const Thing& speaker, Uptake uptake, const MindState& mind) {
  const Stance stance = mind.relations.Toward(speaker, mind.age);
  if (stance.feeling[Emotion::kScared] > kPlainEmotion) return "shrinks from";
  if (stance.attitude < -kPlainEmotion) return "glares at";
  if (uptake == Uptake::kNotUnderstood) return "stares blankly at";
  if (uptake == Uptake::kRequest || !IsA(mind.kind, "human")) return kGlance;
  return uptake == Uptake::kDoubted ? "looks doubtfully at" : "nods to";
}

}  // namespace

bool IsGreeting(std::string_view verb) { return verb == "greet" || verb == "nod" || verb == "pat"; }

void OweSign(const Thing& speaker, Uptake uptake, MindState& mind) {
  if (speaker.handle == Handle::kNone || mind.owed_signs.size() >= MindState::kMaxRequests) return;
  mind.owed_signs.push_back({{speaker.handle, SignFor(speaker, uptake, mind)}, mind.age});
}

void GiveSigns(MindState& mind) {
  const Addressee& addressed = mind.addressed;
  std::erase_if(mind.owed_signs, [&](const OwedSign& owed) {
    if (addressed.when >= owed.since &&
        (addressed.who == nullptr || addressed.who->handle == owed.sign.to)) {
      return true;
    }
    if (mind.age < mind.speaking_until && !mind.requests.empty()) return false;
    mind.news.signs.push_back(owed.sign);
    return true;
  });
}

}  // namespace umwelt
