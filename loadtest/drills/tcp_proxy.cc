#include "loadtest/drills/tcp_proxy.h"

#include <array>
#include <chrono>

#include <boost/asio/co_spawn.hpp>
#include <boost/asio/connect.hpp>
#include <boost/asio/detached.hpp>
#include <boost/asio/redirect_error.hpp>
#include <boost/asio/steady_timer.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

namespace umwelt::load {

namespace asio = boost::asio;

TcpProxy::TcpProxy() { asio::co_spawn(thread_, Accept(), asio::detached); }

TcpProxy::~TcpProxy() {
  thread_.stop();
  thread_.join();
}

void TcpProxy::Route(const std::vector<uint16_t>& ports) {
  const std::scoped_lock lock(mutex_);
  route_.clear();
  for (const uint16_t port : ports) route_.emplace_back(asio::ip::address_v4::loopback(), port);
}

asio::awaitable<void> TcpProxy::Accept() {
  for (boost::system::error_code error;;) {
    const auto client = std::make_shared<Socket>(thread_);
    co_await acceptor_.async_accept(*client, asio::redirect_error(asio::use_awaitable, error));
    const auto server = std::make_shared<Socket>(thread_);
    if (!error) {
      const std::scoped_lock lock(mutex_);
      asio::connect(*server, route_, error);
    }
    if (error) continue;
    asio::co_spawn(thread_, Forward(client, server), asio::detached);
    asio::co_spawn(thread_, Forward(server, client), asio::detached);
  }
}

asio::awaitable<void> TcpProxy::Forward(std::shared_ptr<Socket> from, std::shared_ptr<Socket> to) {
  std::array<char, 16384> bytes{};
  asio::steady_timer timer(thread_);
  boost::system::error_code error;
  auto completion = asio::redirect_error(asio::use_awaitable, error);
  if (to->is_open()) to->set_option(asio::ip::tcp::no_delay(true));
  while (!error) {
    const size_t size = co_await from->async_read_some(asio::buffer(bytes), completion);
    while (cut_) {
      timer.expires_after(std::chrono::milliseconds(10));
      co_await timer.async_wait(asio::use_awaitable);
    }
    if (!error) co_await asio::async_write(*to, asio::buffer(bytes, size), completion);
  }
  from->close();
  to->close();
}

}  // namespace umwelt::load
