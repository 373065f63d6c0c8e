#include "tests/play/playground.h"

#include <algorithm>
#include <stdexcept>
#include <utility>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "services/content/loader.h"
#include "services/store/audit.h"
#include "services/store/open.h"

namespace umwelt {
namespace {

template <typename T>
T OrThrow(absl::StatusOr<T> result) {
  if (!result.ok()) throw std::runtime_error(result.status().ToString());
  return *std::move(result);
}

}  // namespace

std::string Guest::operator()(std::string_view line) {
  Send(line);
  world_.Settle();
  return Read();
}

std::string Guest::operator()(const v1::Order& order) {
  v1::Command command;
  command.set_id(next_id++);
  *command.mutable_order() = order;
  session->Submit(command);
  world_.Settle();
  return Read();
}

std::string Guest::Read() { return fmt::to_string(fmt::join(std::exchange(unread_, {}), "\n")); }

void Guest::Send(std::string_view line, uint64_t id) {
  v1::Command command;
  command.set_id(id != 0 ? id : next_id++);
  command.set_text(std::string(line));
  session->Submit(command);
}

void Guest::Steer(float heading, float pace, std::optional<float> facing) {
  v1::Steer steer;
  steer.set_number(++steers_);
  steer.set_heading(heading);
  steer.set_pace(pace);
  if (facing) steer.set_facing(*facing);
  session->Steer(steer);
}

const v1::Thing* Guest::Find(std::string_view word) const {
  for (const auto& [handle, thing] : scene) {
    if (thing.noun() == word || thing.name() == word) return &thing;
  }
  return nullptr;
}

const v1::Thing& Guest::self() const {
  return std::ranges::find_if(scene, [](const auto& entry) { return entry.second.self(); })->second;
}

void Guest::Welcome(uint64_t next_command_id, std::vector<v1::Result> results) {
  EXPECT_EQ(next_id, 0) << "welcomed twice";
  next_id = next_command_id;
  unacknowledged = std::move(results);
}

void Guest::Deliver(Frame frame) {
  ++frames;
  for (const EncodedPercept& encoded : frame.percepts) {
    bytes += *encoded;
    v1::PlayResponse response;
    ASSERT_TRUE(response.ParseFromString(*encoded));
    for (const v1::Percept& percept : response.percepts()) Perceive(percept);
  }
  for (const v1::Result& result : frame.results) {
    bytes += result.SerializeAsString();
    results.push_back(result);
    if (!result.message().empty()) unread_.push_back(result.message());
  }
}

void Guest::Perceive(const v1::Percept& percept) {
  percepts.push_back(percept);
  if (!percept.text().empty()) unread_.push_back(percept.text());
  if (percept.view().first()) scene.clear();
  for (const v1::Thing& thing : percept.view().things()) scene[thing.handle()] = thing;
  if (percept.has_appeared()) {
    EXPECT_TRUE(scene.emplace(percept.appeared().handle(), percept.appeared()).second);
  } else if (percept.has_changed()) {
    EXPECT_FALSE(scene.insert_or_assign(percept.changed().handle(), percept.changed()).second);
  } else if (percept.has_vanished()) {
    EXPECT_EQ(scene.erase(percept.vanished()), 1);
  }
}

Playground::Playground(const std::vector<std::string>& regions, RuntimeOptions options)
    : folder_(dir_.path()), options_(std::move(options)) {
  Write(regions);
  Start();
}

Playground::Playground(const std::filesystem::path& folder, RuntimeOptions options)
    : folder_(folder), options_(std::move(options)) {
  Start();
}

Playground::~Playground() {
  node_.reset();
  guests_.clear();
}

void Playground::Write(const std::vector<std::string>& regions) {
  std::string world = "format: 1\nname: Test\nplayable: [{kind: human, start: start}]\n";
  for (size_t i = 0; i < regions.size(); ++i) {
    if (regions[i].find("format:") != std::string::npos) {
      world = regions[i];
    } else if (regions[i].starts_with("--")) {
      dir_.Put(fmt::format("scripts/{}.lua", i + 1), regions[i]);
    } else {
      dir_.Put(fmt::format("region{}.yaml", i + 1), regions[i]);
    }
  }
  dir_.Put("world.yaml", world);
}

void Playground::Start() {
  LoadedWorld loaded = LoadWorld(folder_);
  if (!loaded.problems.empty()) throw std::runtime_error(Describe(loaded.problems.front()));
  if (tamper) tamper(loaded.world);
  if (writer_ == nullptr) {
    writer_ = std::make_unique<Writer>(OrThrow(OpenStore(":memory:", Access::kServe)),
                                       Writer::Mode::kInline, tallies);
  }
  options_.scheduler = RuntimeOptions::Scheduler::kVirtual;
  node_ = OrThrow(Node::Start("test", loaded.world, *writer_, tallies, options_));
  Settle();
}

Guest& Playground::Connect(const std::string& name, const std::string& place,
                           const std::string& kind, uint64_t acknowledged) {
  const Account account = OrThrow(writer_->Call([&](Store& store) {
    auto known = store.FindAccount(name);
    return known.ok()
               ? known
               : store.CreateAccount(name, "", OrThrow(node_->NewCharacterRow(name, kind, place)));
  }));
  const auto guest = guests_.emplace_back(std::make_shared<Guest>(*this));
  guest->session = node_->Join(account.character,
                               {.percepts = {.text = true}, .acknowledged = acknowledged}, guest);
  Settle();
  return *guest;
}

Guest& Playground::Drive(const std::string& kind) {
  const std::vector<v1::Row> rows = Rows();
  const auto creature =
      std::ranges::find(rows, kind, [](const v1::Row& row) { return row.state().kind(); });
  if (creature == rows.end()) throw std::runtime_error("there is no " + kind);
  const auto guest = guests_.emplace_back(std::make_shared<Guest>(*this));
  guest->session = node_->Join(EntityId{creature->id()}, {.percepts = {.text = true}}, guest);
  Settle();
  return *guest;
}

Guest& Playground::Join(const std::string& name, const std::string& place,
                        const std::string& kind) {
  Guest& guest = Connect(name, place, kind);
  for (const auto& each : guests_) each->Read();
  return guest;
}

void Playground::Restart(const std::vector<std::string>& regions, Millis downtime) {
  const absl::Status stopped = node_->Stop(Millis(0));
  EXPECT_TRUE(stopped.ok()) << stopped;
  if (!regions.empty()) Write(regions);
  Crash(downtime);
}

void Playground::Crash(Millis downtime) {
  options_.virtual_origin = node_->runtime().Now() + downtime;
  node_.reset();
  Start();
}

std::vector<std::string> Playground::Contents(const std::string& subject) {
  v1::InspectRequest request;
  request.set_subject(subject);
  const v1::InspectResponse response = OrThrow(node_->Admin<v1::InspectResponse>(request));
  std::map<uint64_t, std::string> paths;
  std::vector<std::string> contents;
  for (const v1::EntityReport& entity : response.entities()) {
    if (entity.id() == 0) continue;
    contents.push_back(paths[entity.holder()] +
                       (entity.name().empty() ? entity.kind() : entity.name()));
    paths[entity.id()] = contents.back() + '/';
  }
  return contents;
}

std::vector<v1::Row> Playground::Rows() {
  std::vector<v1::Row> rows;
  EXPECT_TRUE(writer_
                  ->Call([&](Store& store) {
                    return store.ForEachRow([&](const v1::Row& row) { rows.push_back(row); });
                  })
                  .ok());
  return rows;
}

std::vector<std::string> Playground::AuditProblems() {
  const v1::AuditReport report = OrThrow(writer_->Call([](Store& store) { return Audit(store); }));
  return {report.problems().begin(), report.problems().end()};
}

}  // namespace umwelt
