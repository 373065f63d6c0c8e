// Logs in, wishes everybody a good morning, and prints what its character perceives.
#include <umwelt/client/player.h>

#include <cstdlib>
#include <future>
#include <iostream>

namespace {

void Print(const umwelt::v1::PlayResponse& frame) {
  for (const umwelt::v1::Percept& percept : frame.percepts()) {
    if (!percept.text().empty()) std::cout << percept.text() << '\n';
  }
  for (const umwelt::v1::Result& result : frame.results()) {
    std::cout << result.verb() << ": " << umwelt::v1::Outcome_Name(result.outcome()) << '\n';
  }
}

absl::Status Greet(const umwelt::Endpoint& server, const umwelt::Login& login) {
  const auto channel = umwelt::Connect(server);
  if (!channel.ok()) return channel.status();
  const auto token = umwelt::LogInOrRegister(*channel, login);
  if (!token.ok()) return token.status();

  std::promise<absl::Status> end;
  const auto player = umwelt::Player::Start(
      {.endpoint = server, .token = *token, .text = true},
      {.frame = Print, .ended = [&](const absl::Status& status) { end.set_value(status); }});
  if (!player.ok()) return player.status();

  if (absl::Status sent = (*player)->Send("say Good morning!"); !sent.ok()) return sent;
  (*player)->Leave();
  return end.get_future().get();
}

}  // namespace

int main(int argc, char** argv) {
  const char* password = std::getenv("UMWELT_PASSWORD");
  if (argc != 3 || password == nullptr) {
    std::cerr << "Usage: UMWELT_PASSWORD=... greeter HOST:PORT NAME\n";
    return 2;
  }
  const absl::Status status = Greet({.address = argv[1]}, {.name = argv[2], .password = password});
  if (!status.ok()) std::cerr << status << '\n';
  return status.ok() ? 0 : 1;
}
