#include "actors/rules/rulebook.h"
#include "actors/shard_context.h"

namespace umwelt {
namespace {

std::string EncodeBrain(v1::BrainState state) {
  v1::InnerState inner;
  *inner.mutable_brain() = std::move(state);
  return inner.SerializeAsString();
}

v1::BrainState DecodeBrain(std::string_view encoded) {
  v1::InnerState inner;
  inner.ParseFromArray(encoded.data(), static_cast<int>(encoded.size()));
  return std::move(*inner.mutable_brain());
}

// Turns percepts into commands.
class BrainHandler {
 public:
  // See PlaceContext::kCheckpointDelay.
  static constexpr Millis kSaveInterval = std::chrono::seconds(20);

  BrainHandler(BrainActor::base& self, const std::shared_ptr<ShardContext>& shard, BrainSetup setup)
      : self_(self),
        shard_(*shard),
        entity_(std::move(setup.entity)),
        id_(setup.id),
        label_(std::move(setup.label)),
        brain_(MakeBrain(shard_.host.world, *setup.kind, DecodeBrain(setup.state))),
        random_(setup.seed),
        saved_version_(brain_.version()),
        saved_at_(shard_.node.Now() - Millis(random_.Below(kSaveInterval.count()))) {}

  void On(const msg::Think& think) {
    const Time now = shard_.node.Now();
    std::optional<Decision> decision = brain_.Think(think.input, now, random_);
    Meter& meter = shard_.host.meter;
    meter.Count(Counter::kBrainCycles, 1);
    for (v1::DialogTrace& trace : brain_.TakeTraces()) {
      trace.set_listener(Raw(id_));
      trace.set_listener_name(label_);
      meter.DialogHeard(trace);
      shard_.host.heard(trace);
    }
    for (const ScriptNote& note : std::exchange(brain_.mind().script_notes, {}))
      meter.ScriptNoted(note);
    SendNews();
    const bool urgent =
        std::exchange(brain_.mind().blame_changed, false) && shard_.host.world.scripts() != nullptr;
    if (urgent || (brain_.version() != saved_version_ && now - saved_at_ >= kSaveInterval)) {
      saved_version_ = brain_.version();
      saved_at_ = now;
      Post(entity_, msg::BrainSaved{EncodeBrain(brain_.Save()), false});
    }
    if (!decision || !decision->order) return;
    decision->brain_intent.title = std::move(decision->title);
    Post(entity_, msg::Decided{std::move(*decision->order), std::move(decision->brain_intent)});
  }

  void On(msg::Explain& explain) {
    effect::Explain& request = explain.request;
    *request.report.mutable_mind() = brain_.Report();
    request.done(std::move(request.report));
  }

  void On(const msg::CollectState& /*collect*/) {
    Post(entity_, msg::BrainSaved{EncodeBrain(brain_.Save()), true});
  }

  // The entity keeps the brain's last saved state.
  void Fail(std::string cause) {
    Post(entity_, msg::BrainFailed{std::move(cause)});
    self_.quit();
  }

 private:
  void SendNews() {
    MindState& mind = brain_.mind();
    if (mind.news.empty()) return;
    for (v1::ChronicleEntry& entry : mind.news.entries) {
      entry.set_subject(Raw(id_));
      entry.set_subject_name(label_);
      entry.set_kind(mind.kind.key());
    }
    Post(entity_, msg::BrainNews{std::exchange(mind.news, {})});
  }

  BrainActor::base& self_;
  ShardContext& shard_;
  const EntityActor entity_;
  // For the trace and the chronicle.
  const EntityId id_;
  const std::string label_;
  Brain brain_;
  Random random_;
  uint64_t saved_version_;
  Time saved_at_;
};

}  // namespace

BrainActor SpawnBrain(const std::shared_ptr<ShardContext>& shard, BrainSetup setup) {
  return shard->node.Spawn<HandlerActor<BrainHandler, ToBrain>>(shard, std::move(setup));
}

}  // namespace umwelt
