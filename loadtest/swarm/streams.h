// Thousands of Play streams, each on a connection of its own, as raw bytes on one thread.
#pragma once

#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include <absl/status/status.h>

#include "services/client/channel.h"
#include "services/system/clock.h"

namespace grpc {
class CompletionQueue;
}  // namespace grpc

namespace umwelt::load {

class Streams {
 public:
  // It is called only from Poll.
  class Reader {
   public:
    virtual ~Reader() = default;
    virtual void OnFrame(int bot, std::string_view frame) = 0;
    // The bot may now open another.
    virtual void OnEnd(int bot, const absl::Status& status) = 0;
  };

  Streams(int bots, Reader& reader);
  ~Streams();

  absl::Status Open(int bot, const Endpoint& server);
  // Both wait for earlier writes, and do nothing once the stream has ended.
  void Write(int bot, std::string request);
  void StopWriting(int bot);

  void Poll(Instant until);

 private:
  class Call;

  void Dispatch(void* tag, bool ok);

  // Null while the streams are being torn down.
  Reader* reader_;
  std::unique_ptr<grpc::CompletionQueue> queue_;
  std::vector<std::unique_ptr<Call>> calls_;
  std::string frame_;
};

}  // namespace umwelt::load
