#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "runtime/network/link.h"
#include "runtime/rollback/inquiry.h"
#include "runtime/rollback/peer.h"
#include "runtime/rollback/seat.h"
#include "runtime/rollback/shared_state.h"

namespace toco::rollback {

constexpr std::size_t most_spectators = 16;
/// What a host's link must have room for, with those who are yet to be let in or turned away.
constexpr std::size_t most_connections = most_seats + most_spectators + 16;

struct HostOptions {
  Rules rules;
  /// The game starts once it has this many players, the host's own among them.
  std::int32_t start_with = 2;
  /// How long after a tick is due it waits for a player's turn, before it goes on without.
  Time patience{400'000};
};

/// The machine that lets guests in, and decides each seat's turn on each tick.
class Host final : public Peer {
 public:
  /// `link` is listening.
  Host(Session& session, std::unique_ptr<network::Link> link, PeerOptions options,
       const HostOptions& hosting);

  void exchange(Time patience) override;
  void leave() override;
  [[nodiscard]] bool gone() const override;
  [[nodiscard]] std::string waiting_for() const override;
  [[nodiscard]] Time round_trip() const override;

 private:
  using PeerId = network::PeerId;

  enum class Stage : std::uint8_t {
    Silent,    ///< It has not said hello.
    Admitted,  ///< It waits for the game to start, or for its state.
    Playing,
    Differing,  ///< It has reported a desync.
    Leaving,    ///< It has been told to go.
  };

  struct Guest {
    Stage stage = Stage::Silent;
    Time since{};
    std::int32_t seat = no_seat;
    std::string name;  ///< For messages.
    Stream stream;
    std::vector<SharedTurn> sent;  ///< The last turn of each row that is in the stream.
    Upload upload;
    std::optional<std::int32_t> confirmed;  ///< As its newest packet says.
    bool was_late = false;
    std::int32_t desync = 0;
  };

  /// Who has a seat, or had it last.
  struct Holder {
    std::string secret;  ///< Empty if nobody has.
    bool here = false;
    Time kept_until{};  ///< Nobody else gets it before then.
  };

  void submit(const Desk::Sample& sample) override;
  std::int32_t decide() override;
  void check(std::uint32_t hash) override;
  void dispatch() override;
  void add_turn(std::size_t row, const SharedTurn& turn);
  void send_turn(Guest& guest, std::size_t row, const SharedTurn& turn) const;

  void handle(const network::LinkEvent& event);
  void handle(PeerId id, Guest& guest, const Message& message);
  void take_turns(PeerId id, Guest& guest, std::string_view packet);
  void watch(PeerId id, Guest& guest);
  [[nodiscard]] bool has_all_ticks(const Guest& guest) const;
  void dismiss(PeerId id, Guest& guest, Farewell::Kind kind, const std::string& reason);
  void release_seat(Guest& guest, bool keep);
  void enter(Guest& guest, Stage stage) const;
  void complain(const std::string& sentence);

  // In host_admission.cpp.
  void greet(PeerId id, Guest& guest, const Hello& hello);
  std::int32_t find_seat(const std::string& secret);
  void announce();
  void start_guests();
  [[nodiscard]] bool awaits_players() const;
  [[nodiscard]] std::int32_t missing() const;

  // In host_desync.cpp.
  void take_desync(PeerId id, Guest& guest, std::int32_t tick);
  void inquire();
  void conclude(PeerId id, Guest& guest, const std::string& finding, bool its_own);

  std::unique_ptr<network::Link> link_;
  HostOptions hosting_;
  std::map<PeerId, Guest> guests_;
  std::vector<Seat> seats_;
  std::vector<Holder> holders_;
  std::deque<Time> due_at_;  ///< When each tick from `confirmed` to `head` became due.
  std::optional<Time> started_at_;
  Time polled_at_{};  ///< All that came before then has been read.
  std::optional<Time> left_at_;
  Time next_state_at_{};
  std::deque<PeerId> differing_;  ///< Those who wait for an inquiry; the first has the one that is running.
  std::optional<Inquiry> inquiry_;
  int recordings_ = 0;
  int complaints_ = 0;
  Time complaints_since_{};
};

}  // namespace toco::rollback
