#include "actors/rules/dialog/message.h"

#include <algorithm>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/dialog/deeds.h"
#include "actors/rules/dialog/trust.h"
#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

// How strongly the friendly and the hostile version show.
constexpr double kVersionTone = 0.6;

enum class Version { kFriendly, kNeutral, kHostile };

// A player may speak of something that is not a topic. Creatures treat it as an unknown topic.
const v1::Topic* TopicOrNone(const World& world, v1::Purpose purpose, std::string_view name) {
  static const v1::Topic kNoTopic = [] {
    v1::Topic topic;
    topic.set_type(v1::Information::TYPE_WORD);
    return topic;
  }();
  return name.empty() ? &kNoTopic : FindTopic(world, purpose, name);
}

// Two tosses of a coin that is weighted by the attitude. So a friend always gets the friendly
// version, and a stranger gets it, or the hostile one, one time in four.
Version RollVersion(double attitude, Random& random) {
  const bool first = random.Chance((1 + attitude) / 2);
  if (first != random.Chance((1 + attitude) / 2)) return Version::kNeutral;
  return first ? Version::kFriendly : Version::kHostile;
}

void Distort(v1::Dialog& dialog, const std::optional<v1::Information>& instead,
             v1::Distortion cause) {
  if (!instead || Agree(*instead, dialog.information())) return;
  dialog.mutable_provenance()->set_slant(cause);
  *dialog.mutable_provenance()->mutable_meant() =
      std::exchange(*dialog.mutable_information(), *instead);
}

// Distorts the dialog. Returns the sentence pattern to use, or empty for the usual one.
std::string ApplyModel(const World& world, const Speaker& speaker, const v1::Topic& topic,
                       v1::Dialog& dialog, Random& random) {
  const v1::Mentality& mentality = speaker.mentality;
  const bool tale = IsDeed(dialog.information()) && dialog.information().has_text();
  const auto wrong = [&] {
    return tale && speaker.scapegoat != nullptr
               ? ShiftBlame(world, dialog.information(), *speaker.scapegoat)
               : Falsify(world, topic, dialog.information(), random);
  };
  if (mentality.model() == v1::Mentality::MODEL_PREDEFINED) {
    const auto lie = std::ranges::find(mentality.lies(), topic.key(), &v1::Information::name);
    if (lie == mentality.lies().end() || (IsDeed(*lie) && !tale)) return "";
    Distort(dialog, tale ? ShiftBlame(world, dialog.information(), lie->deed().doer()) : *lie,
            v1::DISTORTION_FIXED_LIE);
    return "";
  }
  if (mentality.model() != v1::Mentality::MODEL_PROBABILITY) {
    if (random.Chance(-speaker.attitude * mentality.deceit()))
      Distort(dialog, wrong(), v1::DISTORTION_LIE);
    return "";
  }
  const Version version = RollVersion(speaker.attitude, random);
  Feeling tone;
  if (version == Version::kFriendly) tone[Emotion::kTender] = kVersionTone;
  if (version == Version::kHostile) tone[Emotion::kAngry] = kVersionTone;
  if (!mentality.has_feigns()) *dialog.mutable_emotion() = ToProto(tone);
  if (version == Version::kNeutral) return "";
  if (version == Version::kFriendly) return topic.friendly();
  Distort(dialog, wrong(), v1::DISTORTION_HOSTILE_VERSION);
  return topic.hostile();
}

std::string FillIn(const World& world, const v1::Dialog& dialog, std::string pattern) {
  const v1::Information& information = dialog.information();
  const v1::Topic& topic = *TopicOrNone(world, dialog.purpose(), information.name());
  const bool query = dialog.purpose() == v1::PURPOSE_QUERY;
  const std::string value = SpokenValue(world, information);
  if (pattern.empty()) pattern = query ? topic.query() : topic.statement();
  if (!query && value.empty() && topic.type() != v1::Information::TYPE_UNSPECIFIED)
    pattern = "I do not know";
  if (const size_t slot = pattern.find("{}"); slot != std::string::npos)
    pattern.replace(slot, 2, value);
  return pattern;
}

std::string SentenceFor(const World& world, const v1::Dialog& dialog, std::string pattern) {
  if (!dialog.own_words()) pattern = FillIn(world, dialog, std::move(pattern));
  const bool query = dialog.purpose() == v1::PURPOSE_QUERY;
  while (pattern.ends_with('.') || pattern.ends_with('?') || pattern.ends_with('!'))
    pattern.pop_back();
  const bool exclaimed = dialog.intensity() > kExclamation;
  return Capitalize(pattern) + (query ? (exclaimed ? "?!" : "?") : (exclaimed ? "!" : "."));
}

}  // namespace

Utterance ComposeDialog(const World& world, const Speaker& speaker, v1::Purpose purpose,
                        const v1::Information& meant, Random& random) {
  const v1::Mentality& mentality = speaker.mentality;
  v1::Dialog dialog;
  dialog.set_purpose(purpose);
  *dialog.mutable_information() = meant;
  dialog.set_news_age_ms(speaker.news_age.count());
  *dialog.mutable_emotion() =
      mentality.has_feigns() ? mentality.feigns() : ToProto(speaker.feeling);

  std::string pattern;
  const v1::Topic& topic = *TopicOrNone(world, purpose, meant.name());
  if (purpose == v1::PURPOSE_STATEMENT && topic.type() != v1::Information::TYPE_UNSPECIFIED) {
    pattern = ApplyModel(world, speaker, topic, dialog, random);
  }
  const double arousal = std::max(Arousal(speaker.mood), Arousal(FromProto(dialog.emotion())));
  dialog.set_intensity(std::min(1.0, mentality.voice().intensity() + (arousal / 2)));
  return PutIntoWords(world, mentality, std::move(dialog), std::move(pattern));
}

Utterance PutIntoWords(const World& world, const v1::Mentality& speaker, v1::Dialog dialog,
                       std::string pattern) {
  if (const v1::Information& told = dialog.information();
      IsDeed(told) && told.has_text() && !dialog.own_words()) {
    dialog.mutable_information()->set_said(SpokenTale(world, told, Millis(dialog.news_age_ms())));
  }
  std::string words = SentenceFor(world, dialog, std::move(pattern));
  dialog.set_clarity(speaker.voice().clarity());
  dialog.set_duration_ms(speaker.voice().pace_ms() * (1 + std::ranges::count(words, ' ')));
  return {std::move(dialog), std::move(words)};
}

Utterance BreakOff(Utterance utterance, double share) {
  std::vector<std::string> words = SplitWords(utterance.words);
  const auto said = static_cast<size_t>(share * static_cast<double>(words.size()));
  words.resize(std::min(said, words.size() - 1));
  utterance.words = words.empty() ? "" : fmt::format("{}--", fmt::join(words, " "));
  utterance.dialog.set_cut_short(true);
  return utterance;
}

bool TellsItsTopic(const v1::Dialog& dialog) {
  const v1::Information& information = dialog.information();
  if (dialog.cut_short() || dialog.own_words() || information.name().empty()) return false;
  return dialog.purpose() != v1::PURPOSE_STATEMENT || ValueOf(information) ||
         !information.said().empty() || information.type() == v1::Information::TYPE_UNSPECIFIED;
}

std::string SpokenValue(const World& world, const v1::Information& information) {
  if (!information.said().empty()) return information.said();
  if (information.has_number()) return fmt::format("{:.6g}", information.number());
  const v1::Place* place = PlaceIn(world, information);
  if (place == nullptr) return information.text();
  std::string name = place->name();
  for (const std::string_view article : {"The ", "A ", "An "}) {
    if (name.starts_with(article)) name.front() = article == "The " ? 't' : 'a';
  }
  return name;
}

Understanding UnderstandDialog(const World& world, const v1::Dialog& dialog, double clarity,
                               v1::Mentality::Model model, Random& random) {
  if (dialog.cut_short()) return {.distortion = v1::DISTORTION_CUT_SHORT};
  if (random.Chance(ChanceOfIgnoring(dialog.intensity(), world.mind_settings().flat())))
    return {.distortion = v1::DISTORTION_IGNORED};
  // The dialog may come from a node whose world files are newer.
  const v1::Topic* topic = TopicOrNone(world, dialog.purpose(), dialog.information().name());
  if (topic == nullptr || clarity <= 0 ||
      IsDeed(dialog.information()) != (topic->type() == v1::Information::TYPE_DEED))
    return {.distortion = v1::DISTORTION_UNHEARD};
  if (random.Chance(clarity)) return {dialog.information()};

  // Only a listener who goes by emotion fills the gaps with a guess.
  if (model == v1::Mentality::MODEL_UNSPECIFIED) {
    if (auto wrong = Falsify(world, *topic, dialog.information(), random))
      return {std::move(wrong), v1::DISTORTION_MISHEARD};
  }
  return {.distortion = v1::DISTORTION_UNHEARD};
}

}  // namespace umwelt
