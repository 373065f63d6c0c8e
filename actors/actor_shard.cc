#include "actors/actor_shard.h"

#include <algorithm>
#include <unordered_map>
#include <utility>

#include "actors/instances.h"
#include "actors/rules/core/limits.h"

namespace umwelt {
namespace {

RowsByPlace GroupByPlace(std::vector<v1::Row> rows) {
  std::unordered_map<uint64_t, uint64_t> parents;
  for (const v1::Row& row : rows) parents[row.id()] = row.parent();
  RowsByPlace by_place;
  for (v1::Row& row : rows) {
    uint64_t outer = row.id();
    for (int depth = 0; depth <= kMaxContainmentDepth && !IsPlace(EntityId{outer}); ++depth)
      outer = parents[outer];
    by_place[EntityId{outer}].push_back(std::move(row));
  }
  return by_place;
}

// A template's shard has none.
std::vector<const v1::Place*> PlacesOfShard(const World& world, ShardId shard) {
  std::vector<const v1::Place*> places;
  const auto add = [&](const v1::Place& place) {
    if (world.ShardOf(place) == shard && !world.IsTemplate(place)) places.push_back(&place);
  };
  std::ranges::for_each(world.content().places(), add);
  std::ranges::for_each(world.host_places(), add);
  return places;
}

class ActorShard final : public Shard {
 public:
  ActorShard(const std::shared_ptr<ShardContext>& context, RowsByPlace rows)
      : world_(context->host.world),
        own_(std::make_shared<const PlaceGroup>(context,
                                                PlacesOfShard(world_, context->fence.shard), rows)),
        instances_(std::make_shared<Instances>(context)) {
    instances_->Load(rows);
    for (const auto& [outer, held] : rows) orphan_rows_ += held.size();
  }

  size_t orphan_rows() const override { return orphan_rows_; }

  Future<> Start() override { return TakeStep(&Place::WhenDurable); }

  void Deliver(std::shared_ptr<const v1::PlaceMessage> message) override {
    const EntityId place{message->to()};
    if (place == kEveryPlace) {
      for (const Instances::Group& group : Groups()) group->SendToAll(msg::Receive{message});
    } else if (const auto copy =
                   message->has_arrival() ? world_.templates().FindCopy(place) : std::nullopt) {
      instances_->Arrive(*copy, message);
    } else {
      SendTo(place, msg::Receive{std::move(message)});
    }
  }

  void Attach(EntityId place, EntityId character, AttachParams params) override {
    SendTo(place, msg::Attach{character, std::make_shared<AttachRequest>(std::move(params))});
  }

  void RunInPlace(EntityId place, std::function<void(Place&)> task) override {
    SendTo(place, msg::RunInPlace{std::move(task)});
  }

  void ForEachPlace(std::function<void(const PlaceContext&)> look,
                    std::function<void()> done) override {
    const auto step = [look = std::move(look)](Place& rules, const std::function<void()>& stepped) {
      look(rules.context());
      stepped();
    };
    TakeStep(step, std::move(done));
  }

  void ReadSenses(EntityId place, EntityId observer,
                  std::function<void(Perceiver&, Time)> read) override {
    SendTo(place, msg::ReadSenses{observer, std::move(read)});
  }

  Future<> Pause() override {
    instances_->Freeze();
    return TakeStep(&Place::Pause);
  }

  Future<> Stop() override { return TakeStep(&Place::Stop); }

 private:
  std::vector<Instances::Group> Groups() const {
    std::vector<Instances::Group> groups = instances_->All();
    groups.push_back(own_);
    return groups;
  }

  template <typename Message>
  void SendTo(EntityId place, Message message) {
    const std::optional<Templates::Copy> copy = world_.templates().FindCopy(place);
    if (!copy) return own_->SendTo(place, std::move(message));
    if (const auto group = instances_->Find(*copy, std::is_same_v<Message, msg::Attach>))
      group->SendTo(place, std::move(message));
  }

  // In every Place. When the last has called back, calls `done` and sets the future.
  Future<> TakeStep(const PlaceGroup::Step& step, std::function<void()> done = [] {}) {
    return Future<>::Of([&](const auto& finish) {
      const std::vector<Instances::Group> groups = Groups();
      const auto one_done = Countdown(groups.size(), [finish, done = std::move(done)] {
        done();
        finish();
      });
      for (const Instances::Group& group : groups) group->TakeStep(step, one_done);
    });
  }

  const World& world_;
  const Instances::Group own_;
  const std::shared_ptr<Instances> instances_;
  size_t orphan_rows_ = 0;
};

}  // namespace

std::shared_ptr<Shard> OpenShard(const std::shared_ptr<ShardContext>& context,
                                 std::vector<v1::Row> rows) {
  return std::make_shared<ActorShard>(context, GroupByPlace(std::move(rows)));
}

}  // namespace umwelt
