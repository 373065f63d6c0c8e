#include "tests/e2e/client.h"

#include <algorithm>

namespace umwelt {

Client::Client(const Server& server, const std::string& token, const std::string& character)
    : stub_(v1::Game::NewStub(ChannelTo(server.ports().listen()))),
      stream_(stub_->Play(call_.get())) {
  v1::PlayRequest request;
  request.mutable_hello()->set_token(token);
  request.mutable_hello()->set_character(character);
  request.mutable_hello()->set_text(true);
  stream_->Write(request);
  ReadUntil([this] { return has_view_; });
}

uint64_t Client::Send(const std::string& line, uint64_t id) {
  v1::PlayRequest request;
  request.mutable_command()->set_id(id != 0 ? id : next_id_++);
  request.mutable_command()->set_text(line);
  request.set_acknowledge(acknowledge);
  stream_->Write(request);
  return request.command().id();
}

std::optional<v1::Result> Client::Await(uint64_t id) {
  if (!ReadUntil([&] { return results.contains(id); })) return std::nullopt;
  return results.extract(id).mapped();
}

v1::Outcome Client::Do(const std::string& line, uint64_t id) {
  return Await(Send(line, id)).value_or(v1::Result()).outcome();
}

v1::Event Client::AwaitEvent(const std::string& verb) {
  const auto find = [&] {
    return std::ranges::find_if(percepts, [&](const v1::Percept& percept) {
      return percept.event().verb() == verb && !percept.event().subject().self();
    });
  };
  if (!ReadUntil([&] { return find() != percepts.end(); })) {
    throw std::runtime_error("nobody was perceived to " + verb);
  }
  return find()->event();
}

bool Client::ReadUntil(const std::function<bool()>& condition) {
  while (!condition()) {
    if (!Read()) return false;
  }
  return true;
}

grpc::StatusCode Client::Finish() {
  ReadUntil([] { return false; });
  return stream_->Finish().error_code();
}

bool Client::Read() {
  v1::PlayResponse frame;
  ended_ = ended_ || !stream_->Read(&frame);
  if (ended_) return false;
  if (frame.has_welcome()) {
    welcome = frame.welcome();
    next_id_ = welcome.next_command_id();
  }
  for (const v1::Percept& percept : frame.percepts()) Perceive(percept);
  for (const v1::Result& result : frame.results()) results[result.command_id()] = result;
  if (frame.has_notice()) paused = frame.notice().paused();
  if (frame.has_closed()) closed = frame.closed().reason();
  return true;
}

void Client::Perceive(const v1::Percept& percept) {
  percepts.push_back(percept);
  scene.Apply(percept.SerializeAsString());
  if (percept.view().first()) place = percept.view().place().name();
  has_view_ |= percept.view().last();
}

}  // namespace umwelt
