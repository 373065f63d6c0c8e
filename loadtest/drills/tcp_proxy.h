// A TCP proxy on loopback that can be cut.
#pragma once

#include <atomic>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include <boost/asio/awaitable.hpp>
#include <boost/asio/ip/tcp.hpp>
#include <boost/asio/thread_pool.hpp>

namespace umwelt::load {

class TcpProxy {
 public:
  TcpProxy();
  ~TcpProxy();

  std::string address() const { return address_; }

  // New connections go to the first of these loopback ports that accepts.
  void Route(const std::vector<uint16_t>& ports);

  // As in a real partition, neither end is told, and what they send arrives after Restore.
  void Cut() { cut_ = true; }
  void Restore() { cut_ = false; }

 private:
  using Socket = boost::asio::ip::tcp::socket;

  boost::asio::awaitable<void> Accept();
  boost::asio::awaitable<void> Forward(std::shared_ptr<Socket> from, std::shared_ptr<Socket> to);

  boost::asio::thread_pool thread_{1};
  boost::asio::ip::tcp::acceptor acceptor_{thread_, {boost::asio::ip::address_v4::loopback(), 0}};
  const std::string address_ = "127.0.0.1:" + std::to_string(acceptor_.local_endpoint().port());
  std::mutex mutex_;
  std::vector<boost::asio::ip::tcp::endpoint> route_;
  std::atomic<bool> cut_ = false;
};

}  // namespace umwelt::load
