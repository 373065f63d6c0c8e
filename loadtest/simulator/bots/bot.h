// A player, who plays as the protocol says through any number of streams.
#pragma once

#include <deque>
#include <functional>
#include <string>

#include "loadtest/bots/scene.h"
#include "loadtest/simulator/bots/model.h"
#include "loadtest/simulator/bots/ring.h"
#include "loadtest/simulator/machines/network.h"
#include "services/client/command_tracker.h"
#include "services/client/stray_hellos.h"

namespace umwelt::sim {

struct Habits {
  // The most between two commands.
  Span longest_pause{};
  // How many commands may be without a result.
  size_t pipeline = 1;
  // The chance of closing the stream in place of a command.
  double logging_out = 0;
};

class Bot {
 public:
  // `balancer` gives the host to connect to.
  Bot(const ring::Character& character, Habits habits, Network& network,
      std::function<int()> balancer, Model& model, Timeline& timeline);

  // For ever, on a thread.
  void Run();
  void BeginPlay() { playing_ = true; }
  // Its last command is one that any running Place accepts.
  void EndPlay();

  const std::string& name() const { return name_; }
  // It is in the world, and every command has its result.
  bool idle() const { return present_ && unanswered_.empty(); }
  const load::Scene& scene() const { return scene_; }

 private:
  // Returns how long to stay away.
  Span Play(Socket& socket);
  void NoteEnd(const absl::Status& cause);
  void Receive(const std::string& bytes);
  void SendCommands(Socket& socket);
  void Begin(Deed deed);
  Deed Choose();
  Deed ChooseTrade();

  const ring::Character& character_;
  const std::string name_ = character_.name;
  const Habits habits_;
  Network& network_;
  Scheduler& scheduler_ = network_.scheduler();
  const std::function<int()> balancer_;
  Model& model_;
  Timeline& timeline_;

  bool playing_ = false;
  CommandTracker commands_;
  std::deque<Deed*> unanswered_;
  // How many of those have been sent on this stream.
  size_t sent_ = 0;
  StrayHellos strays_;
  bool welcomed_ = false;
  Span welcomed_at_{};
  bool present_ = false;
  load::Scene scene_;
};

}  // namespace umwelt::sim
