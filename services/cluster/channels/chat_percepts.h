// What happens on a channel, as a player gets it.
#pragma once

#include "actors/rules/core/channel.h"
#include "actors/rules/core/frame.h"
#include "actors/rules/core/ids.h"
#include "umwelt/v1/percept.pb.h"

namespace umwelt {

// Encoded once, for all who get it.
class ChatPercept {
 public:
  ChatPercept(const ChannelSpec& channel, const v1::Chat& chat, Time time);

  const EncodedPercept& For(const PerceptOptions& options) const {
    return options.text ? with_text_ : plain_;
  }

 private:
  EncodedPercept plain_;
  EncodedPercept with_text_;
};

}  // namespace umwelt
