#include "services/cluster/mesh/links.h"

#include <utility>

#include "services/logging/log.h"

namespace umwelt::peer {

void Links::RunLink(const LinkedNode& contact, const PeerStream& stream, PeerListener& listener) {
  const auto queue = std::make_shared<SendQueue>(meter_, stream.cancel);
  if (!Add({contact, queue})) return stream.cancel();
  log::Info("peer linked", {{"node", contact.name}, {"address", contact.address}});
  listener.Linked(contact.id);

  Thread sender("link", [&] {
    while (const std::optional<v1::PeerBatch> batch = queue->Take()) {
      if (stream.write(*batch)) continue;
      meter_.Count(Counter::kDroppedPeerMessages, batch->messages_size());
      queue->Break();
    }
  });
  for (v1::PeerBatch batch; stream.read(batch);) {
    for (v1::PeerMessage& message : *batch.mutable_messages()) {
      listener.Receive(contact.id, std::move(message));
    }
  }
  queue->Break();
  sender.Join();

  listener.Unlinked(contact.id);
  meter_.Count(Counter::kPeerLinkBreaks, 1);
  log::Info("peer unlinked", {{"node", contact.name}});
  const std::scoped_lock lock(mutex_);
  links_.erase(contact.id);
  ended_.NotifyAll();
}

// The caller may have seen the last stream end before this end has.
bool Links::Add(const Link& link) {
  std::unique_lock lock(mutex_);
  while (links_.contains(link.contact.id)) {
    links_.at(link.contact.id).queue->Break();
    ended_.Wait(lock);
  }
  if (!closed_) links_.emplace(link.contact.id, link);
  return !closed_;
}

void Links::Send(NodeId to, v1::PeerMessage message) {
  std::unique_lock lock(mutex_);
  const auto link = links_.find(to);
  if (link == links_.end()) return meter_.Count(Counter::kDroppedPeerMessages, 1);
  const std::shared_ptr<SendQueue> queue = link->second.queue;
  lock.unlock();
  queue->Push(std::move(message));
}

std::vector<LinkedNode> Links::Linked() const {
  const std::scoped_lock lock(mutex_);
  std::vector<LinkedNode> contacts;
  contacts.reserve(links_.size());
  for (const auto& [id, link] : links_) contacts.push_back(link.contact);
  return contacts;
}

void Links::Close() {
  const std::scoped_lock lock(mutex_);
  closed_ = true;
  for (const auto& [id, link] : links_) link.queue->Break();
}

}  // namespace umwelt::peer
