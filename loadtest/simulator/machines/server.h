// Answers each connection to a port on a thread of its own.
#pragma once

#include <functional>
#include <list>
#include <utility>

#include "loadtest/simulator/machines/network.h"

namespace umwelt::sim {

class Server {
 public:
  // In the current process. The socket is closed with the status that `answer` returns.
  Server(Network& network, Port port, std::function<absl::Status(const SocketPtr&)> answer)
      : network_(network), process_(network.scheduler().current()), port_(port) {
    network_.Listen(process_, port_, [this, answer = std::move(answer)](const SocketPtr& socket) {
      process_.StartThread("server", [this, answer, open = open_.insert(open_.end(), socket)] {
        (*open)->Close(answer(*open));
        open_.erase(open);
        network_.scheduler().Notify(this);
      });
    });
  }

  Server(const Server&) = delete;
  Server& operator=(const Server&) = delete;

  // Closes the connections, and waits for their threads.
  ~Server() {
    network_.StopListening(process_, port_);
    for (const SocketPtr& socket : open_) socket->Close();
    network_.scheduler().Await(this, [this] { return open_.empty(); });
  }

 private:
  Network& network_;
  Process& process_;
  const Port port_;
  std::list<SocketPtr> open_;
};

}  // namespace umwelt::sim
