// The little that a service of Type=notify owes to systemd.
#pragma once

namespace umwelt::cli {

// So that `systemctl start` returns once the ports are open. Elsewhere it does nothing.
void TellSystemdOfReadiness();

}  // namespace umwelt::cli
