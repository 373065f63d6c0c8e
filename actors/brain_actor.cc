#include "actors/rules/mind/loops.h"
#include "actors/troupe.h"

namespace umwelt {
namespace {

// Turns percepts into commands.
class BrainRole {
 public:
  // See Place::kCheckpointDelay.
  static constexpr Millis kSaveInterval = std::chrono::seconds(15);

  struct Setup {
    EntityActor body;
    Brain brain;
    uint64_t seed;
  };

  BrainRole(BrainActor::base& self, const std::shared_ptr<Troupe>& troupe, Setup setup)
      : self_(self),
        troupe_(*troupe),
        body_(std::move(setup.body)),
        brain_(std::move(setup.brain)),
        random_(setup.seed),
        saved_version_(brain_.version()),
        saved_at_(troupe_.backstage.Now() - Millis(random_.Below(kSaveInterval.count()))) {}

  void On(const msg::Think& think) {
    const Time now = troupe_.backstage.Now();
    std::optional<Decision> decision = brain_.Think(think.awareness, now, random_);
    troupe_.host.meter.Count(Counter::kBrainCycles, 1);
    if (brain_.version() != saved_version_ && now - saved_at_ >= kSaveInterval) {
      saved_version_ = brain_.version();
      saved_at_ = now;
      self_.send(body_, msg::Recollected{brain_.Save(), false});
    }
    if (decision && decision->order) self_.send(body_, msg::Decided{std::move(*decision->order)});
  }

  void On(const msg::Collect& /*collect*/) {
    self_.send(body_, msg::Recollected{brain_.Save(), true});
  }

 private:
  BrainActor::base& self_;
  Troupe& troupe_;
  const EntityActor body_;
  Brain brain_;
  Random random_;
  uint64_t saved_version_;
  Time saved_at_;
};

}  // namespace

BrainActor SpawnBrain(const std::shared_ptr<Troupe>& troupe, EntityActor body,
                      const v1::BrainPlan& plan, const v1::BrainState& state, uint64_t seed) {
  Brain brain = MakeBrain(plan);
  brain.Restore(state);
  return troupe->backstage.system.spawn<Shell<BrainRole, BrainProtocol>, caf::lazy_init>(
      troupe, BrainRole::Setup{std::move(body), std::move(brain), seed});
}

}  // namespace umwelt
