#include "actors/rules/percepts/death_notice.h"

#include <memory>
#include <string>
#include <utility>

#include "actors/rules/percepts/percept_encoding.h"

namespace umwelt {

std::optional<EncodedPercept> DeathNotice::Take(const Scene& scene, bool new_login, bool text) {
  if (died_ms_ <= known_ms_ || (!new_login && died_ms_ <= sent_ms_)) return std::nullopt;
  known_ms_ = died_ms_;

  v1::Percept percept;
  percept.set_time_ms(died_ms_);
  if (text) {
    percept.set_text(died_ms_ <= sent_ms_ ? "You died after your last command, and woke here."
                                          : "You died while you were away, and woke here.");
  }
  v1::Event& event = *percept.mutable_event();
  event.set_verb("die");
  event.set_recalled(true);
  PerceptEncoder(TimeOf(died_ms_)).EncodeParty(*scene.self, *event.mutable_subject());
  return std::make_shared<const std::string>(SerializePercept(std::move(percept)));
}

bool DeathNotice::NoteCommand() { return std::exchange(known_ms_, died_ms_) != died_ms_; }

void DeathNotice::Save(v1::InnerState& inner) const {
  inner.set_death_sent_ms(sent_ms_);
  inner.set_death_known_ms(known_ms_);
}

}  // namespace umwelt
