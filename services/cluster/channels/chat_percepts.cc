#include "services/cluster/channels/chat_percepts.h"

#include <memory>
#include <string>

#include <fmt/format.h>

#include "actors/rules/language/quoting.h"
#include "actors/rules/percepts/percept_encoding.h"

namespace umwelt {
namespace {

std::string SentenceOf(const v1::Chat& chat) {
  if (chat.type() == v1::Chat::TYPE_UNHEARD)
    return fmt::format("Nobody called {} is playing.", Quoted(chat.listener()));
  if (chat.type() == v1::Chat::TYPE_PRESENT) {
    const int64_t more = int64_t{chat.count()} - chat.names_size();
    return fmt::format("{} present: {}{}.", chat.count(), fmt::join(chat.names(), ", "),
                       more > 0 ? fmt::format(" and {} more", more) : "");
  }
  if (chat.speaker().empty()) return chat.words();
  return fmt::format("{}{}: {}", chat.speaker(),
                     chat.listener().empty() ? "" : " to " + chat.listener(), Quoted(chat.words()));
}

}  // namespace

ChatPercept::ChatPercept(const ChannelSpec& channel, const v1::Chat& chat, Time time) {
  v1::Percept percept;
  percept.set_time_ms(MillisOf(time));
  *percept.mutable_chat() = chat;
  plain_ = std::make_shared<const std::string>(SerializePercept(percept));
  percept.set_text(fmt::format("[{}{}] {}", channel.label,
                               chat.type() == v1::Chat::TYPE_RECALLED ? ", earlier" : "",
                               SentenceOf(chat)));
  with_text_ = std::make_shared<const std::string>(SerializePercept(std::move(percept)));
}

}  // namespace umwelt
