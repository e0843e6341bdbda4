#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "runtime/network/link.h"
#include "runtime/rollback/peer.h"
#include "runtime/rollback/shared_state.h"

namespace toco::rollback {

/// A machine that has joined a host, to play or to watch. If its line is cut, it tries to come back.
class Guest final : public Peer {
 public:
  /// Starts a connection to the host.
  using Connect = std::function<std::unique_ptr<network::Link>()>;

  /// With a `secret`, it asks for the seat that has it.
  /// @throws what `connect` does.
  Guest(Session& session, Connect connect, PeerOptions options, std::string secret = {});

  void exchange(Time patience) override;
  void leave() override;
  [[nodiscard]] bool gone() const override;
  [[nodiscard]] std::string waiting_for() const override;
  [[nodiscard]] Time round_trip() const override { return line_.stream.round_trip(); }

  /// What gets this player's seat back. Empty until the host has given one.
  [[nodiscard]] const std::string& secret() const { return secret_; }

 private:
  /// All that belongs to one connection.
  struct Line {
    std::unique_ptr<network::Link> link;
    std::optional<network::PeerId> host;
    std::optional<Admitted> admitted;
    std::optional<Start> start;
    Download download;
    std::optional<std::string> state;
    bool started = false;
    Stream stream;
  };

  void submit(const Desk::Sample& sample) override;
  std::int32_t decide() override;
  void check(std::uint32_t hash) override;
  void dispatch() override;

  void handle(const network::LinkEvent& event);
  void handle(const Message& message);
  void take_admission(const Admitted& admitted);
  void take_farewell(const Farewell& farewell);
  void take_records(std::string_view packet);
  void try_to_start();
  void compare_states();
  void end_in_desync(const std::string& finding);
  void lose_line(const std::string& reason);
  void connect_again();
  void hang_up();
  void send(const Message& message);

  Connect connect_;
  Line line_;
  std::string secret_;
  SharedTurn last_submitted_;
  std::deque<std::uint32_t> hashes_;  ///< The host's, from the first tick that is not confirmed here.
  std::deque<std::size_t> weights_;   ///< For each of those ticks, the bytes that its turns take.
  std::size_t weight_ = 0;            ///< Of all turns that wait.
  std::size_t new_weight_ = 0;        ///< Of those that have come since the last hash.
  bool was_admitted_ = false;
  bool warned_of_inputs_ = false;
  std::optional<Time> cut_at_;
  std::optional<Time> retry_at_;
  std::optional<Time> left_at_;
  std::optional<std::int32_t> desync_;
  std::optional<std::string> host_ended_;  ///< Why, once it has. The ticks that it confirmed still run.
};

}  // namespace toco::rollback
