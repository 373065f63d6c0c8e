// A small world with its real actors and store, in virtual time, for tests that read like play.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "actors/rules/core/script_note.h"
#include "loadtest/harness/files.h"
#include "services/cluster/node.h"

namespace umwelt {

class Playground;

// A client: it keeps all that it is sent, and a scene built from the structured percepts alone.
class Guest final : public PlayerStream {
 public:
  explicit Guest(Playground& world) : world_(world) {}

  // Types a line, lets the world settle, and returns what has been read since the last Read.
  std::string operator()(std::string_view line);
  std::string operator()(const v1::Order& order);
  std::string Read();

  // Sends without letting the world run. An id of 0 takes the next.
  void Send(std::string_view line, uint64_t id = 0);
  // Numbers the input from 1, and sends it likewise.
  void Steer(float heading, float pace, std::optional<float> facing = std::nullopt);
  void Acknowledge(uint64_t id) { session->Acknowledge(id); }
  void HangUp() { session->End(); }

  v1::Outcome outcome() const { return results.back().outcome(); }
  // The first thing in its scene with this noun or name. Null if there is none.
  const v1::Thing* Find(std::string_view word) const;

  const v1::Thing& self() const;

  void Welcome(uint64_t next_command_id, std::vector<v1::Result> results) override;
  void Deliver(Frame frame) override;
  void Notify(const v1::Notice& notice) override { unread_.push_back(notice.message()); }
  void Close(v1::CloseReason reason, const std::string& /*message*/) override { closed = reason; }

  std::shared_ptr<Session> session;
  uint64_t next_id = 0;
  std::vector<v1::Result> unacknowledged;
  std::vector<v1::Result> results;
  std::vector<v1::Percept> percepts;
  size_t frames = 0;
  // Every percept and result, as encoded.
  std::string bytes;
  std::map<uint64_t, v1::Thing> scene;
  std::optional<v1::CloseReason> closed;

 private:
  void Perceive(const v1::Percept& percept);

  Playground& world_;
  std::vector<std::string> unread_;
  uint32_t steers_ = 0;
};

// Counts what the node measures.
class Tallies final : public Meter {
 public:
  void Count(Counter counter, uint64_t amount) override { counts[counter] += amount; }
  void Adjust(Gauge gauge, int64_t change) override { gauges[gauge] += change; }
  void DialogHeard(const v1::DialogTrace& trace) override { traces.push_back(trace); }
  void ScriptNoted(const ScriptNote& note) override { script_notes.push_back(note); }
  void Chronicled(const v1::ChronicleEntry& entry) override { chronicle.push_back(entry); }

  std::vector<v1::DialogTrace> traces;
  std::vector<v1::ChronicleEntry> chronicle;
  ScriptNotes script_notes;
  std::map<Counter, uint64_t> counts;
  std::map<Gauge, int64_t> gauges;
};

class Playground {
 public:
  // Each text is a region's file, or if it begins with "--" a script. Players are humans, and start
  // in the Place called "start", unless a text has `playable`.
  explicit Playground(const std::vector<std::string>& regions, RuntimeOptions options = {});
  explicit Playground(const std::filesystem::path& folder, RuntimeOptions options = {});
  explicit Playground(const char* region, RuntimeOptions options = {})
      : Playground(std::vector<std::string>{region}, std::move(options)) {}
  ~Playground();

  // Logs in, making the account in `place` if it is new. Nobody has anything left to read.
  Guest& Join(const std::string& name, const std::string& place = "", const std::string& kind = "");
  // Logs in, and leaves everything unread.
  Guest& Connect(const std::string& name, const std::string& place = "",
                 const std::string& kind = "", uint64_t acknowledged = 0);

  // Connects to the first creature of a kind, as a client with an admin token does.
  Guest& Drive(const std::string& kind);

  void Wait(Millis span) { node_->runtime().Advance(span); }
  // Long enough for a command to be answered and for all to hear of it.
  void Settle() { Wait(Millis(200)); }

  // Both keep the store. Crash keeps only what has been written to it.
  void Restart(const std::vector<std::string>& regions = {}, Millis downtime = Millis(0));
  void Crash(Millis downtime = Millis(0));

  // "loaf" for a loaf in the Place, "basket/key" for a key in a basket, in order of arrival.
  std::vector<std::string> Contents(const std::string& subject);
  std::vector<v1::Row> Rows();
  std::vector<std::string> AuditProblems();

  Node& node() { return *node_; }
  Writer& writer() { return *writer_; }
  Tallies tallies;
  // Changes the world from the next start on, in ways that `check` would refuse.
  std::function<void(v1::World&)> tamper;

 private:
  void Write(const std::vector<std::string>& regions);
  void Start();

  TempDir dir_;
  std::filesystem::path folder_;
  RuntimeOptions options_;
  std::unique_ptr<Writer> writer_;
  std::unique_ptr<Node> node_;
  std::vector<std::shared_ptr<Guest>> guests_;
};

}  // namespace umwelt
