#include "services/cli/serve/systemd.h"

#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#include <cerrno>
#include <cstddef>
#include <cstdlib>
#include <cstring>
#include <string_view>

#include "services/logging/log.h"

namespace umwelt::cli {

// The protocol is one datagram, which is not worth a dependency on libsystemd.
void TellSystemdOfReadiness() {
  const char* name = std::getenv("NOTIFY_SOCKET");
  if (name == nullptr) return;
  sockaddr_un address{.sun_family = AF_UNIX};
  const size_t length = std::string_view(name).copy(address.sun_path, sizeof address.sun_path);
  if (address.sun_path[0] == '@') address.sun_path[0] = '\0';  // The abstract namespace.

  constexpr std::string_view kReady = "READY=1";
  const int out = socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0);
  if (sendto(out, kReady.data(), kReady.size(), 0, reinterpret_cast<const sockaddr*>(&address),
             offsetof(sockaddr_un, sun_path) + length) < 0) {
    log::Warning("systemd not notified", {{"cause", std::string(std::strerror(errno))}});
  }
  close(out);
}

}  // namespace umwelt::cli
