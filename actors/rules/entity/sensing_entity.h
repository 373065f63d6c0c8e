// The rules of one entity that has senses: it perceives for its controller, and takes its commands.
#pragma once

#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "actors/rules/commands/resolved_command.h"
#include "actors/rules/core/frame.h"
#include "actors/rules/core/verb.h"
#include "actors/rules/entity/channel_voice.h"
#include "actors/rules/entity/command_interpreter.h"
#include "actors/rules/entity/pronouns.h"
#include "actors/rules/mind/brain_input.h"
#include "actors/rules/perception/perceiver.h"
#include "actors/rules/percepts/percept_writer.h"

namespace umwelt {

// Commands run one at a time, because each may change what the next one's names mean.
class SensingEntity {
 public:
  // The most percepts that wait for a slow command, or events that wait for a brain.
  static constexpr size_t kMaxHeldPercepts = 1024;
  static constexpr size_t kMaxEventsForBrain = 64;
  // The rate at which a player's commands may handle things. The gateway cannot enforce it, because
  // it learns how many "all" meant only after it has passed on the next commands.
  static constexpr size_t kThingsPerSecond = 2000;
  static constexpr size_t kThingsBurst = 4000;
  // Things that are only listed, or moved inside something, cost less: kInvolvedPerThing count as
  // one. The first kFreeInvolved of each command are free, so that a crowd slows nobody.
  static constexpr size_t kInvolvedPerThing = 5;
  static constexpr size_t kFreeInvolved = 1000;

  SensingEntity(const World& world, const v1::Kind& kind, const v1::EntityState& state,
                const v1::Disposition& disposition, uint64_t seed);

  void Receive(const StimulusBatch& batch, Time now);

  // See effect::Tell.
  void Tell(const v1::Percept& percept, Time now);
  void Tell(const v1::CharacterState& character);

  // From a client. An id that has been used before is answered again, and not carried out.
  void Submit(v1::Command command, Time now);
  // A creature's brain leaves it to its client for a while after each input.
  void NoteInput(Time now) { last_input_ = now; }
  void Acknowledge(uint64_t command_id);
  // Adds to the log the results that an earlier actor gave, and that were never stored.
  void Recall(const v1::CommandLog& answered);
  // Begins the commands that may begin now, and sends more of a public map.
  void Advance(Time now);
  // When to call Advance, if either is waiting for nothing but its rate.
  std::optional<Time> NextDue() const;
  // From a brain. The order is dropped if the last one has not been answered.
  void Decide(v1::Order order, BrainIntent brain_intent, Time now);

  // A client has connected, and gets a view. One who is resuming also gets the sensory memory.
  void Connect(PerceptOptions options, bool resuming, Time now);
  // In place of Connect, for a client whose scene goes on from the character's last actor. Returns
  // false, and does nothing, if it cannot.
  bool Continue(PerceptOptions options, const v1::Continuation& continuation, Time now);
  // For that. Null outside a landscape. `stepped` is whether the entity has left its Place.
  std::shared_ptr<const v1::Continuation> SaveForNextActor(bool stepped, Time now) const;
  // Commands that have not begun are dropped, for the player to send again.
  void Disconnect();

  // What to ask of the Place, if anything.
  std::unique_ptr<ResolvedCommand> TakeCommand() { return std::move(command_); }
  // What to send the player. Percepts wait while a command is with the Place, so that the player
  // sees nothing of a change before its commit, and gets it in one frame with the result.
  Frame TakeFrame(bool everything = false);
  BrainInput TakeBrainInput();

  Handle handle() const { return senses_.handle(); }
  bool busy() const { return in_flight_ != nullptr; }
  Perceiver& senses() { return senses_; }
  // How many percepts were formed since the last call.
  uint64_t TakePerceptCount() { return std::exchange(percepts_, 0); }
  const v1::CommandLog& log() const { return log_; }
  // How many unacknowledged results were dropped since the last call.
  uint64_t TakeDroppedResults() { return std::exchange(dropped_results_, 0); }
  // The messages of the exceptions that were caught since the last call.
  std::vector<std::string> TakeFaults() { return std::exchange(faults_, {}); }

 private:
  // A brain's commands have no id.
  bool IsFromClient(uint64_t command_id) const { return player_ || command_id != 0; }
  void HandleChanges(const SceneChanges& changes, Time now);
  // Has a player take the exit by which whoever it follows has left.
  void KeepUp(const std::vector<EventPtr>& events);
  Answer RunEntityRule(const CommandIntent& intent, Time now);
  void Recover(const std::exception& error, Time now);
  void Refresh(Time now);
  // `scene` becomes the one in which the names were found.
  CommandIntent Interpret(v1::Command command, std::shared_ptr<const Scene>& scene, Time now);
  void Begin(const v1::Command& command, Time now);
  void BeginPrompted();
  bool prompt_waits() const { return exit_to_take_ != nullptr || step_over_; }
  void StartWriting(PerceptOptions options, Time now);
  void WriteUnsent(Time now);
  void WriteTold(v1::Percept percept, Time now);
  void TranslateForPlayer(v1::Data& data) const;
  // An Order's data, with the Place's handles. Null if there is none, or `refusal` has been set.
  std::shared_ptr<const v1::Data> DataOf(const v1::Order& order,
                                         std::optional<Answer>& refusal) const;
  ForChannels& for_channels();
  void Echo(const v1::Percept& steered);
  void OnResult(v1::Result result, Time now);
  void Charge(size_t things, Time now);
  void ChargeInvolved(size_t things, Time now);
  void Finish(v1::Result result);
  void ReleasePercepts();

  const World& world_;
  const bool player_;
  const bool thinks_;
  Perceiver senses_;
  // These two are for a client. The writer exists while one is connected.
  std::unique_ptr<HandleTable> handles_;
  std::unique_ptr<PerceptWriter> percept_writer_;
  // Null unless it is a character, in a world with channels.
  std::unique_ptr<ChannelVoice> voice_;
  // The latest that came while it had no stream, as it has none just after crossing to a shard.
  std::vector<v1::Percept> unsent_notes_;
  // As in the last StimulusBatch.
  std::optional<Time> next_batch_;
  BrainInput brain_input_;
  Time last_input_;

  std::vector<v1::Command> waiting_;
  // As in StimulusBatch. Either goes before the commands that are waiting.
  const v1::Exit* exit_to_take_ = nullptr;
  bool step_over_ = false;
  std::unique_ptr<ResolvedCommand> command_;
  // The command that the Place is running.
  std::unique_ptr<const CommandIntent> in_flight_;
  // That command is the Place's own idea. See ResolvedCommand::prompted.
  bool prompted_ = false;
  // The ThingsInvolved of that command.
  size_t involved_ = 0;
  uint64_t percepts_ = 0;
  Pronouns pronouns_;
  // No command begins before this.
  Time ready_;
  std::vector<std::string> faults_;
  v1::CommandLog log_;
  uint64_t dropped_results_ = 0;
  Frame frame_;
};

}  // namespace umwelt
