#include "actors/instances.h"

#include <algorithm>
#include <atomic>
#include <utility>

namespace umwelt {
namespace {

// How often a copy is searched for players, within its idle time.
constexpr int kChecksWhileIdle = 4;

Millis CheckIntervalOf(const v1::Region& region) {
  return Millis(region.instanced().idle_ms()) / kChecksWhileIdle;
}

bool HasPlayer(const PlaceContext& place) {
  return std::ranges::any_of(place.contents().all(),
                             [](const auto& each) { return each.second.player(); });
}

}  // namespace

Instances::Key Instances::KeyOf(const Templates::Copy& copy) const {
  return {&host_->host.world.templates().RegionOf(*copy.place), copy.number};
}

void Instances::Load(RowsByPlace& rows) {
  std::map<Key, std::string> found;
  for (const auto& [place, held] : rows) {
    const std::optional<Templates::Copy> copy = host_->host.world.templates().FindCopy(place);
    const auto own = std::ranges::find(held, Raw(place), &v1::Row::id);
    if (copy && own != held.end()) found[KeyOf(*copy)] = own->state().place().instance();
  }
  const std::scoped_lock lock(mutex_);
  for (const auto& [key, name] : found) Start(key, name, rows);
}

Instances::Open& Instances::Start(Key key, const std::string& name, RowsByPlace& rows) {
  const auto& [region, number] = key;
  Open& open = open_[key];
  open.places = std::make_shared<const PlaceGroup>(
      std::make_shared<ShardContext>(*host_, Instance{region, name, number}),
      host_->host.world.templates().PlacesOf(*region), rows);
  open.idle_since = host_->node.Now();
  open.gauge = std::make_unique<GaugeGuard>(host_->host.meter, Gauge::kInstances);
  CheckLater(key);
  return open;
}

void Instances::Arrive(const Templates::Copy& copy,
                       const std::shared_ptr<const v1::PlaceMessage>& notice) {
  const Key key = KeyOf(copy);
  const std::scoped_lock lock(mutex_);
  if (frozen_) return;
  if (!open_.contains(key)) {
    RowsByPlace none;
    // Each Place loads with its first message.
    Start(key, notice->arrival().instance(), none).places->TakeStep(&Place::WhenDurable, [] {});
  }
  Open& open = open_.at(key);
  if (open.places == nullptr) {
    open.next[notice->arrival().entity()] = notice;
    return;
  }
  open.NoteUse(host_->node.Now());
  open.places->SendTo(EntityId{notice->to()}, msg::Receive{notice});
}

Instances::Group Instances::Find(const Templates::Copy& copy, bool entering) {
  const std::scoped_lock lock(mutex_);
  const auto found = open_.find(KeyOf(copy));
  if (found == open_.end()) return nullptr;
  if (entering) found->second.NoteUse(host_->node.Now());
  return found->second.places;
}

std::vector<Instances::Group> Instances::All() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Group> all;
  for (const auto& [key, open] : open_) {
    if (open.places != nullptr) all.push_back(open.places);
  }
  return all;
}

void Instances::Freeze() {
  const std::scoped_lock lock(mutex_);
  frozen_ = true;
}

void Instances::CheckLater(Key key) {
  Post(host_->node.timer, msg::Call{CheckIntervalOf(*key.region), [weak = weak_from_this(), key] {
                                      if (const auto self = weak.lock()) self->Check(key);
                                    }});
}

Instances::Group Instances::PlacesOf(Key key) const {
  const std::scoped_lock lock(mutex_);
  return open_.at(key).places;
}

// A player who has set out before now may be waiting for a claim, which can take any time. One who
// sets out later moves `idle_since` on.
void Instances::Check(Key key) {
  PlacesOf(key)->TakeStep(&Place::WhenDurable,
                          [weak = weak_from_this(), key, began = host_->node.Now()] {
                            if (const auto self = weak.lock()) self->LookForPlayers(key, began);
                          });
}

void Instances::LookForPlayers(Key key, Time began) {
  const auto occupied = std::make_shared<std::atomic<bool>>(false);
  const auto look = [occupied](Place& place, const std::function<void()>& done) {
    if (HasPlayer(place.context())) *occupied = true;
    done();
  };
  PlacesOf(key)->TakeStep(look, [weak = weak_from_this(), key, began, occupied] {
    if (const auto self = weak.lock()) self->OnChecked(key, began, *occupied);
  });
}

void Instances::OnChecked(Key key, Time began, bool occupied) {
  std::unique_lock lock(mutex_);
  if (frozen_) return;
  Open& open = open_.at(key);
  // The player may stay until just before the next check.
  if (occupied) open.idle_since = host_->node.Now() + CheckIntervalOf(*key.region);
  if (began - open.idle_since < Millis(key.region->instanced().idle_ms())) return CheckLater(key);
  const Group places = open.ending = std::exchange(open.places, nullptr);
  lock.unlock();
  // Once all have paused, none has anything more to write.
  places->TakeStep(&Place::Pause, [weak = weak_from_this(), key] {
    if (const auto self = weak.lock()) self->End(key);
  });
}

void Instances::End(Key key) {
  const World& world = host_->host.world;
  const auto& [region, number] = key;
  InstanceEnding ending{.wakes = PlaceId(region->instanced().wakes())};
  ending.wakes_shard = world.ShardOf(ending.wakes);
  for (const v1::Place* place : world.templates().PlacesOf(*region))
    ending.places.push_back(IdInCopy(PlaceId(place->key()), number));
  host_->host.journal.Submit({.fence = host_->fence, .ending = std::move(ending)},
                             [weak = weak_from_this(), key](const auto& /*claimed*/) {
                               if (const auto self = weak.lock()) self->OnEnded(key);
                             });
}

void Instances::OnEnded(Key key) {
  std::unique_lock lock(mutex_);
  const Open ended = std::move(open_.extract(key).mapped());
  lock.unlock();
  for (const auto& [traveller, notice] : ended.next) host_->host.router.Send(notice);
}

}  // namespace umwelt
