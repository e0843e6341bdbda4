// Connections for threads that may block. A link needs constant attention, so it gets a thread of its own.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <thread>

#include "runtime/network/link.h"
#include "sharing/messages.h"

namespace toco::sharing {

/// The connection has ended, and `what()` says why.
class Closed : public Error {
 public:
  using Error::Error;
};

/// The messages of one connection, in order. What waits in either direction is bounded: `send` blocks, and a
/// peer that sends faster than the protocol allows is cut off.
class Channel {
 public:
  /// `patience` is how long it lets the other side work between two messages.
  explicit Channel(std::chrono::seconds patience = std::chrono::minutes(5)) : patience_(patience) {}

  /// @throws Closed, or Error if the peer takes nothing for long.
  void send(const Message& message);
  void send_bytes(std::string_view bytes);

  /// Gives what arrived before the connection ended too.
  /// @throws Closed, or Error for a malformed message or none in time.
  Message receive() { return receive(patience_); }
  Message receive(std::chrono::seconds patience);
  /// Whether `receive` would not wait.
  bool has_message();

  /// From now on the peer may send values, and not only requests.
  void expect_values();
  /// Ends the connection, drops what is not sent yet, and tells the peer why. Only the first reason counts.
  void close(std::string reason);
  /// @throws Closed if it is.
  void require_open();

  /// Takes bytes that have come from the peer.
  void deliver(std::string_view bytes);

 private:
  friend class Switchboard;

  [[nodiscard]] bool has_next() const;
  void end(std::string reason, bool by_this_side);

  std::chrono::seconds patience_;
  std::mutex mutex_;
  std::condition_variable changed_;
  MessageReader inbox_;
  std::string outbox_;
  bool takes_values_ = false;
  std::optional<std::string> ended_;
};

/// Runs a link, and carries the bytes of its channels.
class Switchboard {
 public:
  /// Is called on the switchboard's thread, and must not block.
  using Welcome = std::function<void(const std::shared_ptr<Channel>&)>;

  /// For a link that listens.
  Switchboard(std::unique_ptr<network::Link> link, Welcome welcome);
  /// For a link that connects. The channel can be used at once.
  Switchboard(std::unique_ptr<network::Link> link, std::shared_ptr<Channel> channel);
  /// Closes all channels.
  ~Switchboard();
  Switchboard(const Switchboard&) = delete;
  Switchboard& operator=(const Switchboard&) = delete;

 private:
  void run();
  void handle(const network::LinkEvent& event);
  bool carry(network::PeerId peer, Channel& channel);

  std::unique_ptr<network::Link> link_;
  Welcome welcome_;
  std::shared_ptr<Channel> connecting_;
  std::map<network::PeerId, std::shared_ptr<Channel>> channels_;
  std::atomic<bool> stopped_ = false;
  std::thread thread_;
};

}  // namespace toco::sharing
