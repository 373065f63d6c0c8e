#include "services/cluster/channels/channel_hub.h"

#include <algorithm>
#include <utility>

#include "actors/rules/language/player_names.h"

namespace umwelt {
namespace {

// A private line is for its speaker too.
std::set<ChatGroup> AudienceOf(const v1::Chat& line) {
  if (line.listener().empty()) return {{line.channel(), line.group()}};
  return {{line.channel(), NameKey(line.listener())}, {line.channel(), NameKey(line.speaker())}};
}

}  // namespace

uint64_t ChannelHub::Open(Ear ear) {
  const std::scoped_lock lock(mutex_);
  listeners_[++last_session_].ear = std::make_shared<const Ear>(std::move(ear));
  return last_session_;
}

void ChannelHub::Close(uint64_t session) {
  const std::scoped_lock lock(mutex_);
  v1::ChatListener gone;
  gone.set_name(listeners_.at(session).tuned.name());
  Tune(session, gone);
  if (sessions_[gone.name()] == session) sessions_.erase(gone.name());
  listeners_.erase(session);
}

void ChannelHub::Tune(uint64_t session, const v1::ChatListener& tuned) {
  Listener& listener = listeners_.at(session);
  if (listener.tuned.SerializeAsString() == tuned.SerializeAsString()) return;
  for (const v1::ChatListener::Tuning& tuning : listener.tuned.tunings()) {
    const auto group = groups_.find({tuning.channel(), tuning.group()});
    group->second.erase(session);
    if (group->second.empty()) groups_.erase(group);
  }
  listener.tuned = tuned;
  listener.blocked = {tuned.blocked().begin(), tuned.blocked().end()};
  for (const v1::ChatListener::Tuning& tuning : tuned.tunings())
    groups_[{tuning.channel(), tuning.group()}][session] = &listener;

  // A session that has been replaced no longer speaks for its player.
  uint64_t& latest = sessions_[tuned.name()];
  latest = std::max(latest, session);
  if (latest != session) return;
  roster_.Set(NodeId::kNone, tuned);
  v1::PeerMessage message;
  (*message.mutable_roster()->add_listeners() = tuned).clear_blocked();
  Broadcast(message);
}

std::vector<EncodedPercept> ChannelHub::Take(uint64_t session, const ForChannels& output) {
  const std::shared_ptr<const World> world = world_();
  const std::scoped_lock lock(mutex_);
  if (output.listener) Tune(session, *output.listener);
  std::vector<EncodedPercept> answers;
  for (const v1::Chat& chat : output.chat) {
    if (const ChannelSpec* channel = world->FindChannel(chat.channel()))
      Answer(listeners_.at(session), *channel, chat, answers);
  }
  return answers;
}

void ChannelHub::Answer(const Listener& listener, const ChannelSpec& channel, v1::Chat chat,
                        std::vector<EncodedPercept>& answers) {
  const auto answer = [&](const v1::Chat& each, Time time) {
    answers.push_back(ChatPercept(channel, each, time).For(listener.ear->options));
  };
  const ChatGroup group(chat.channel(),
                        chat.listener().empty() ? chat.group() : NameKey(chat.listener()));
  const std::map<std::string, int>& names = roster_.NamesIn(group);
  if (chat.type() == v1::Chat::TYPE_RECALLED) {
    for (auto& [line, time] : history_.Of(group)) {
      line.set_type(v1::Chat::TYPE_RECALLED);
      if (!listener.blocked.contains(NameKey(line.speaker()))) answer(line, time);
    }
  } else if (chat.type() == v1::Chat::TYPE_PRESENT) {
    chat.set_count(names.size());
    for (auto name = names.begin(); name != names.end() && chat.names_size() < kMaxNamesListed;
         ++name)
      chat.add_names(name->first);
    answer(chat, runtime_.Now());
  } else if (!chat.listener().empty() && names.empty()) {
    chat.set_type(v1::Chat::TYPE_UNHEARD);
    answer(chat, runtime_.Now());
  } else {
    if (!chat.listener().empty()) chat.set_listener(names.begin()->first);
    Say(chat);
  }
}

void ChannelHub::Publish(const v1::Chat& line) {
  const std::scoped_lock lock(mutex_);
  Say(line);
}

void ChannelHub::Say(const v1::Chat& line) {
  meter_.Count(Counter::kChatLines, 1);
  v1::PeerMessage message;
  *message.mutable_chat() = line;
  Broadcast(message);
  Queue(line);
}

void ChannelHub::Queue(const v1::Chat& line) {
  if (queued_.size() >= kMaxQueuedLines) return meter_.Count(Counter::kDroppedChatLines, 1);
  const Time now = runtime_.Now();
  queued_.push_back({line, now});
  // As in a Place: at once after a lull, and otherwise a frame for each flush.
  if (queued_.size() == 1)
    runtime_.After(std::max(last_flush_ + runtime_.flush_interval() - now, Millis(0)),
                   [this] { Flush(); });
}

void ChannelHub::Flush() {
  struct Due {
    std::shared_ptr<const Ear> ear;
    std::vector<EncodedPercept> percepts;
  };
  const std::shared_ptr<const World> world = world_();
  std::map<uint64_t, Due> due;
  std::unique_lock lock(mutex_);
  last_flush_ = runtime_.Now();
  for (ChatHistory::Line& line : std::exchange(queued_, {})) {
    const ChannelSpec* channel = world->FindChannel(line.chat.channel());
    if (channel == nullptr) continue;
    const ChatPercept percept(*channel, line.chat, line.time);
    const std::string speaker = NameKey(line.chat.speaker());
    for (const ChatGroup& audience : AudienceOf(line.chat)) {
      const auto group = groups_.find(audience);
      if (group == groups_.end()) continue;
      // Both are in order of session, so each listener's entry is next to the last one's.
      auto next = due.begin();
      for (const auto& [session, listener] : group->second) {
        if (listener->blocked.contains(speaker)) continue;
        if (next == due.end() || next->first != session)
          next = due.try_emplace(next, session, Due{listener->ear});
        (next++)->second.percepts.push_back(percept.For(listener->ear->options));
      }
    }
    if (channel->history > 0) history_.Add(std::move(line), channel->history);
  }
  lock.unlock();
  for (auto& [session, each] : due) each.ear->hear(std::move(each.percepts));
}

void ChannelHub::Broadcast(const v1::PeerMessage& message) {
  for (const NodeId node : linked_) transport_.Send(node, v1::PeerMessage(message));
}

void ChannelHub::Linked(NodeId node) {
  const std::scoped_lock lock(mutex_);
  linked_.insert(node);
  v1::PeerMessage message;
  *message.mutable_roster() = roster_.OwnPlayers();
  if (!message.roster().listeners().empty()) transport_.Send(node, std::move(message));
}

void ChannelHub::Receive(NodeId from, const v1::PeerMessage& message) {
  const std::scoped_lock lock(mutex_);
  if (message.has_chat()) Queue(message.chat());
  for (const v1::ChatListener& listener : message.roster().listeners()) roster_.Set(from, listener);
}

void ChannelHub::Unlinked(NodeId node) {
  const std::scoped_lock lock(mutex_);
  linked_.erase(node);
  roster_.Forget(node);
}

}  // namespace umwelt
