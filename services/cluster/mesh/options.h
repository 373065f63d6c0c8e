// How other nodes reach and authenticate this one.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "services/net/address.h"

namespace umwelt::peer {

inline constexpr size_t kMinSecretLength = 16;

struct Options {
  // If empty, the host's name and the port.
  std::string name;
  Address listen = {"127.0.0.1", 7702};
  // Where the others reach `listen`, if not there. Port 0 stands for the one that is bound.
  std::optional<Address> advertise;
  std::string secret;

  // PEM files. With a certificate, the others must have one too.
  std::string tls_cert;
  std::string tls_key;
  // In place of the system's authorities.
  std::string tls_ca;
  // What their certificates must name, in place of their addresses.
  std::string tls_name;
};

}  // namespace umwelt::peer
