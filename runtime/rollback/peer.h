// One machine of a network game. docs/network.md tells how it works.
#pragma once

#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "runtime/rollback/desk.h"
#include "runtime/rollback/journal.h"
#include "runtime/rollback/predictor.h"
#include "runtime/rollback/tick_clock.h"
#include "vm/state_hash.h"

namespace toco::rollback {

/// How much a piece of news weighs.
enum class News : std::uint8_t { Plain, Warning };

struct PeerOptions {
  Identity identity;
  bool plays = true;       ///< Otherwise it only watches.
  std::int32_t delay = 2;  ///< The ticks from an input to its effect.
  /// The game ends here once the ticks before this one are confirmed.
  std::int32_t end = max_ticks;
  /// The recording of a desync goes here, with the tick and the side added to the name. With no path,
  /// none is saved.
  std::filesystem::path evidence;
  std::function<Time()> now;
};

/// What a peer calls. Any may be empty.
struct PeerHooks {
  /// Gets a sentence for the user, with no full stop.
  std::function<void(const std::string&, News)> tell;
  /// Sets the inputs of this machine's devices on `Peer::desk`, once for each tick.
  std::function<void()> feed;
  /// Called after each confirmed tick.
  std::function<void()> after_tick;
};

/// What the host and a guest have in common: a session that runs only confirmed ticks, a clock, and a row of
/// turns for each seat. Its owner calls `exchange` and `advance` in turn until it has `ended`, and then
/// `leave`, and `exchange` until it is `gone`.
class Peer {
 public:
  Peer(const Peer&) = delete;
  Peer& operator=(const Peer&) = delete;
  virtual ~Peer() = default;

  PeerHooks hooks;
  /// This machine's own inputs, by tick.
  InputScript script;

  /// Sends and receives, and waits up to `patience`, or a few milliseconds, for something to come.
  virtual void exchange(Time patience) = 0;
  /// Takes the inputs of the ticks that have become due, and runs those that are confirmed.
  /// @throws what a tick does. If that is cancelled before it has begun, the game ends here instead.
  void advance();
  /// From now on, that machine is kept ahead of the confirmed one. It must outlive the peer's use of it.
  void attach(Predictor& predictor);
  /// Brings it up to the clock. If it is cancelled, the game ends here.
  void predict(const Predictor::Stepper& stepper);
  /// Ends the game on this machine, and tells the others.
  virtual void leave() = 0;
  /// Whether they have been told, or there is no use in waiting.
  [[nodiscard]] virtual bool gone() const = 0;

  /// Whether ticks are running.
  [[nodiscard]] bool playing() const { return playing_; }
  [[nodiscard]] bool ended() const { return ended_; }
  /// Why it has ended, unless it came to its own end or left. With `failed` that is a fault.
  [[nodiscard]] const std::string& ending() const { return ending_; }
  [[nodiscard]] bool failed() const { return failed_; }
  /// What it is waiting for, as a sentence; empty if nothing.
  [[nodiscard]] virtual std::string waiting_for() const = 0;

  [[nodiscard]] Session& session() const { return *session_; }
  Machine& desk() { return desk_.machine(); }
  [[nodiscard]] const Rules& rules() const { return rules_; }
  [[nodiscard]] const TickClock& clock() const { return clock_; }
  [[nodiscard]] Time now() const { return options_.now(); }
  /// This machine's player, or `no_seat`.
  [[nodiscard]] std::int32_t seat() const { return seat_; }
  /// The ticks before this one are confirmed, and have run in the session.
  [[nodiscard]] std::int32_t confirmed() const { return session_->machine().tick(); }
  /// The ticks before this one are due.
  [[nodiscard]] std::int32_t head() const { return head_; }
  /// To the host; for the host, the longest to a player.
  [[nodiscard]] virtual Time round_trip() const = 0;
  [[nodiscard]] std::int32_t delay() const { return options_.delay; }
  void set_delay(std::int32_t ticks);

 protected:
  /// `exchange` waits no longer, since streams have packets to send between ticks.
  static constexpr Time longest_wait{4000};

  /// `session` must outlive it, and have no history.
  /// @throws Error if its program cannot be played over a network.
  Peer(Session& session, PeerOptions options);

  /// This machine's inputs of its next tick. They come in order, from the tick of the last `start`.
  virtual void submit(const Desk::Sample& sample) = 0;
  /// The ticks before this one can be confirmed.
  virtual std::int32_t decide() = 0;
  /// A tick has been confirmed, and left a state with that hash.
  virtual void check(std::uint32_t hash) = 0;
  /// Called at the end of `advance`.
  virtual void dispatch() = 0;

  /// Starts the clock and the rows where the session stands.
  void start(const Rules& rules);
  void end(std::string reason, bool failed);
  void tell(const std::string& sentence, News news = News::Plain) const;
  /// Saves the journal and the state for a desync, and says where.
  void save_evidence(std::int32_t tick, const std::string& side) const;
  /// The first tick that some row lacks.
  [[nodiscard]] std::int32_t complete() const;
  [[nodiscard]] const TurnForm& form_of(std::size_t row) const;
  /// Whether the clock has been held back for long enough to be noticed.
  [[nodiscard]] bool stalled() const;

  Session* session_;
  PeerOptions options_;
  Ports ports_;
  Rules rules_;
  TickClock clock_;
  std::vector<Row> rows_;  ///< The host's decisions: each seat's turns, and last its own.
  Journal journal_;
  std::int32_t seat_ = no_seat;
  bool playing_ = false;
  bool held_back_ = false;  ///< No further tick becomes due.

 private:
  void sample();
  void give_status();
  void confirm();
  void confirm_until(std::int32_t tick);
  void note_seats(const TickInputs& inputs);
  [[nodiscard]] TickInputs inputs_of(std::int32_t tick) const;

  Desk desk_;
  StateHasher hasher_;
  Predictor* predictor_ = nullptr;
  Row own_;  ///< The turns that it has submitted, which the host may not have had yet.
  std::map<std::int32_t, std::vector<LocalValue>> local_;
  std::vector<bool> present_;  ///< By seat, on the last confirmed tick.
  std::int32_t head_ = 0;
  std::optional<Time> held_since_;
  std::optional<Time> status_at_;
  bool has_waited_ = false;
  bool ended_ = false;
  bool failed_ = false;
  std::string ending_;
};

}  // namespace toco::rollback
