#include "sharing/channel.h"

#include <utility>

namespace toco::sharing {
namespace {

using namespace std::chrono_literals;
using network::Lane;
using network::LinkEvent;

constexpr std::size_t full_outbox = std::size_t{1} << 20;
constexpr std::size_t full_backlog = std::size_t{1} << 20;
/// What a broken line loses of what has arrived is less than this.
constexpr std::size_t slice = std::size_t{32} << 10;
/// Above what a peer has on its way that keeps to the windows for wants and for parcels.
constexpr std::size_t flood_of_requests = std::size_t{2} << 20;
constexpr std::size_t flood_of_values = 2 * parcel_window + 2 * largest_message;

}  // namespace

void Channel::send(const Message& message) { send_bytes(encode(message)); }

void Channel::send_bytes(std::string_view bytes) {
  std::unique_lock lock(mutex_);
  if (!changed_.wait_for(lock, patience_, [&] { return ended_ || outbox_.size() < full_outbox; }))
    throw Error("nothing could be sent for minutes");
  if (ended_) throw Closed(*ended_);
  outbox_ += bytes;
}

Message Channel::receive(std::chrono::seconds patience) {
  std::unique_lock lock(mutex_);
  changed_.wait_for(lock, patience, [&] { return ended_ || has_next(); });
  if (has_next()) return inbox_.next();
  if (ended_) throw Closed(*ended_);
  throw Error("no answer came in time");
}

bool Channel::has_message() {
  const std::scoped_lock lock(mutex_);
  return has_next();
}

bool Channel::has_next() const { return inbox_.has_next(takes_values_ ? largest_message : largest_request); }

void Channel::expect_values() {
  const std::scoped_lock lock(mutex_);
  takes_values_ = true;
}

void Channel::close(std::string reason) { end(std::move(reason), true); }

void Channel::require_open() {
  const std::scoped_lock lock(mutex_);
  if (ended_) throw Closed(*ended_);
}

void Channel::end(std::string reason, bool by_this_side) {
  const std::scoped_lock lock(mutex_);
  if (ended_) return;
  ended_ = std::move(reason);
  outbox_ = {};
  if (by_this_side) inbox_ = {};
  changed_.notify_all();
}

void Channel::deliver(std::string_view bytes) {
  {
    const std::scoped_lock lock(mutex_);
    if (ended_) return;
    if (inbox_.waiting() + bytes.size() <= (takes_values_ ? flood_of_values : flood_of_requests)) {
      inbox_.feed(bytes);
      changed_.notify_all();
      return;
    }
  }
  close("more was sent than the protocol allows");
}

Switchboard::Switchboard(std::unique_ptr<network::Link> link, Welcome welcome)
    : link_(std::move(link)), welcome_(std::move(welcome)), thread_([this] { run(); }) {}

Switchboard::Switchboard(std::unique_ptr<network::Link> link, std::shared_ptr<Channel> channel)
    : link_(std::move(link)), connecting_(std::move(channel)), thread_([this] { run(); }) {}

Switchboard::~Switchboard() {
  stopped_ = true;
  thread_.join();
}

void Switchboard::run() {
  std::string farewell = welcome_ ? "the server has stopped" : "the client has stopped";
  const auto carry_all = [&] {
    std::erase_if(channels_, [&](const auto& each) { return !carry(each.first, *each.second); });
  };
  try {
    while (!stopped_) {
      carry_all();
      for (const LinkEvent& event : link_->poll(channels_.empty() ? 50ms : 2ms)) handle(event);
    }
  } catch (const std::exception& failure) {
    farewell = failure.what();
  }
  if (connecting_) connecting_->close(farewell);
  for (const auto& [peer, channel] : channels_) channel->close(farewell);
  carry_all();
  link_.reset();
}

void Switchboard::handle(const LinkEvent& event) {
  if (connecting_) {
    channels_[event.peer] = std::exchange(connecting_, {});
  } else if (event.kind == LinkEvent::Kind::Connected && welcome_) {
    welcome_(channels_[event.peer] = std::make_shared<Channel>());
  }
  const auto found = channels_.find(event.peer);
  if (found == channels_.end() || event.kind == LinkEvent::Kind::Connected) return;
  Channel& channel = *found->second;
  if (event.kind == LinkEvent::Kind::Disconnected) {
    channel.end(event.bytes, false);
    channels_.erase(found);
  } else if (event.lane == Lane::Bulk) {
    channel.deliver(event.bytes);
  } else {
    channel.close(welcome_ ? "this port shares a project, and is no game to join: use `toco pull`"
                           : "this port has a game to join, and shares no project");
  }
}

/// False once the channel has ended.
bool Switchboard::carry(network::PeerId peer, Channel& channel) {
  const std::scoped_lock lock(channel.mutex_);
  if (channel.ended_) {
    link_->close(peer, *channel.ended_);
    return false;
  }
  std::string_view rest = channel.outbox_;
  while (!rest.empty() && link_->backlog(peer, Lane::Bulk) < full_backlog) {
    const std::string_view part = rest.substr(0, slice);
    link_->send(peer, Lane::Bulk, part);
    rest.remove_prefix(part.size());
  }
  if (rest.size() < channel.outbox_.size()) {
    channel.outbox_.erase(0, channel.outbox_.size() - rest.size());
    channel.changed_.notify_all();
  }
  return true;
}

}  // namespace toco::sharing
