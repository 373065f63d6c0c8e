// One Play stream, with nothing automatic: it reads, acknowledges and resumes only when told to.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "loadtest/bots/scene.h"
#include "tests/e2e/server.h"
#include "umwelt/v1/game.grpc.pb.h"

namespace umwelt {

class Client {
 public:
  // Says hello, and reads until it has a view or the stream has ended.
  Client(const Server& server, const std::string& token, const std::string& character = "");
  Client(const Client&) = delete;
  Client& operator=(const Client&) = delete;
  ~Client() { call_->TryCancel(); }

  // Returns the command's id. An `id` of 0 takes the next.
  uint64_t Send(const std::string& line, uint64_t id = 0);
  // Takes the result out of `results`. Empty if the stream ends first.
  std::optional<v1::Result> Await(uint64_t id);
  // OUTCOME_UNSPECIFIED if the stream ends first.
  v1::Outcome Do(const std::string& line, uint64_t id = 0);
  // The first event with this verb that somebody else caused. Throws if the stream ends first.
  v1::Event AwaitEvent(const std::string& verb);

  // Returns false if the stream ends first.
  bool ReadUntil(const std::function<bool()>& condition);
  // Reads to the end.
  grpc::StatusCode Finish();

  // Rides on each command.
  uint64_t acknowledge = 0;

  v1::Welcome welcome;
  std::map<uint64_t, v1::Result> results;
  std::string place;
  load::Scene scene;
  std::vector<v1::Percept> percepts;
  bool paused = false;
  v1::CloseReason closed = v1::CLOSE_REASON_UNSPECIFIED;

 private:
  bool Read();
  void Perceive(const v1::Percept& percept);

  const std::unique_ptr<v1::Game::Stub> stub_;
  const std::unique_ptr<grpc::ClientContext> call_ = CallWithTimeout();
  const std::unique_ptr<grpc::ClientReaderWriter<v1::PlayRequest, v1::PlayResponse>> stream_;
  uint64_t next_id_ = 0;
  bool has_view_ = false;
  bool ended_ = false;
};

}  // namespace umwelt
