// Who makes a call, whatever carries it.
#pragma once

#include <string>

namespace umwelt {

struct Caller {
  // The client's address, for throttles and logs. See TrustedProxies::Origin.
  std::string origin;
  // The connection's name in the ConnectionTracker.
  std::string peer;
  // The header of that name. Empty if there is none.
  std::string authorization;
};

}  // namespace umwelt
