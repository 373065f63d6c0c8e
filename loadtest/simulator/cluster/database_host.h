// The Database, as a process that nodes reach over the network.
#pragma once

#include <memory>

#include "loadtest/simulator/database/database.h"
#include "loadtest/simulator/machines/network.h"
#include "loadtest/simulator/machines/timeline.h"

namespace umwelt::sim {

class DatabaseHost {
 public:
  DatabaseHost(Network& network, int host, Timeline& timeline, DatabaseObserver& observer);

  int host() const { return host_; }
  Database& database() { return database_; }
  // For the current process. It connects when first used, and again after a loss.
  std::unique_ptr<DatabaseLink> NewLink();

  // It ends every connection, and runs again once each Stop has had its Start.
  void Stop();
  void Start();
  void MoveClock(Millis jump) { clock_offset_ += jump; }
  // Adds to the chance that a statement runs and is not answered. Negative to take it back.
  void LoseAnswers(double chance) { losing_ += chance; }

 private:
  class Link;

  Network& network_;
  const int host_;
  Timeline& timeline_;
  Database database_;
  Process* process_ = nullptr;
  // Its end of the connection that was made last.
  SocketPtr accepted_;
  int stops_ = 1;
  Millis clock_offset_{};
  double losing_ = 0;
};

}  // namespace umwelt::sim
