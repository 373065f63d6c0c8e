// A TCP proxy on loopback that can be cut.
#pragma once

#include <condition_variable>
#include <list>
#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace umwelt::drill {

class TcpProxy {
 public:
  TcpProxy();
  TcpProxy(const TcpProxy&) = delete;
  TcpProxy& operator=(const TcpProxy&) = delete;
  ~TcpProxy();

  std::string address() const { return "127.0.0.1:" + std::to_string(port_); }

  // New connections go to the first of these loopback ports that accepts.
  void Route(std::vector<int> ports);

  // As in a real partition, neither end is told, and what they send arrives once it is mended.
  void Cut();
  void Mend();

 private:
  struct Connection {
    int near = -1;
    int far = -1;
    bool ended = false;
    std::jthread thread;
  };

  void Accept();
  void Carry(Connection& connection);
  // Waits while it is cut. False if it is being destroyed.
  bool AwaitPassage();
  int Dial() const;

  int listener_ = -1;
  int port_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::vector<int> route_;
  bool cut_ = false;
  bool closing_ = false;
  std::list<Connection> connections_;
  std::jthread acceptor_;
};

}  // namespace umwelt::drill
