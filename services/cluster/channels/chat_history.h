// The latest lines of each group of each channel, in memory.
#pragma once

#include <cstddef>
#include <deque>
#include <list>
#include <map>

#include "actors/rules/core/ids.h"
#include "services/cluster/channels/roster.h"

namespace umwelt {

class ChatHistory {
 public:
  // Beyond this, the group that has been silent for longest loses its lines.
  static constexpr size_t kMaxBytes = 32 << 20;

  struct Line {
    v1::Chat chat;
    Time time;
  };

  void Add(Line line, size_t most) {
    const ChatGroup group(line.chat.channel(), line.chat.group());
    const auto [entry, fresh] = groups_.try_emplace(group);
    Kept& kept = entry->second;
    if (!fresh) by_age_.erase(kept.age);
    kept.age = by_age_.insert(by_age_.end(), group);
    bytes_ += BytesOf(kept.lines.emplace_back(std::move(line)));
    Trim(kept, most);
    for (; bytes_ > kMaxBytes; by_age_.pop_front())
      Trim(groups_.extract(by_age_.front()).mapped(), 0);
  }

  // Oldest first.
  std::deque<Line> Of(const ChatGroup& group) const {
    const auto found = groups_.find(group);
    return found == groups_.end() ? std::deque<Line>() : found->second.lines;
  }

 private:
  struct Kept {
    std::deque<Line> lines;
    std::list<ChatGroup>::iterator age;
  };

  static size_t BytesOf(const Line& line) {
    constexpr size_t kOverhead = 400;
    return kOverhead + line.chat.words().size();
  }

  void Trim(Kept& kept, size_t most) {
    for (; kept.lines.size() > most; kept.lines.pop_front()) bytes_ -= BytesOf(kept.lines.front());
  }

  std::map<ChatGroup, Kept> groups_;
  std::list<ChatGroup> by_age_;
  size_t bytes_ = 0;
};

}  // namespace umwelt
