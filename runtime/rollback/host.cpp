#include "runtime/rollback/host.h"

#include <fmt/format.h>

#include <algorithm>
#include <utility>

namespace toco::rollback {
namespace {

using namespace std::chrono_literals;
using network::Lane;
using network::LinkEvent;

constexpr Time longest_greeting = 10s;
constexpr Time longest_inquiry = 60s;
constexpr Time longest_farewell = 5s;
/// At the end, how long the host stays for a guest that has yet to compare its last hashes.
constexpr Time longest_check = 2s;
/// How long a seat waits for a player whose line was cut.
constexpr Time seat_kept = 60s;
constexpr std::size_t largest_backlog = std::size_t{4} << 20;
constexpr std::size_t bulk_in_flight = std::size_t{256} << 10;
constexpr int complaints_a_minute = 30;

}  // namespace

Host::Host(Session& session, std::unique_ptr<network::Link> link, PeerOptions options,
           const HostOptions& hosting)
    : Peer(session, std::move(options)),
      link_(std::move(link)),
      hosting_(hosting),
      seats_(hosting.rules.seats, Seat(ports_.players(), hosting.rules)),
      holders_(hosting.rules.seats) {
  rules_ = hosting.rules;
  if (!options_.plays) return;
  seat_ = 0;
  holders_.front().here = true;
}

void Host::exchange(Time patience) {
  polled_at_ = now();
  for (const LinkEvent& event : link_->poll(std::min(patience, longest_wait))) handle(event);
  for (auto& [id, guest] : guests_) watch(id, guest);
  std::erase_if(guests_, [this](const auto& entry) {
    const auto& [id, guest] = entry;
    if (guest.stage != Stage::Leaving || now() - guest.since < longest_farewell) return false;
    link_->close(id, "the host has closed the connection");
    return true;
  });
  if (!ended()) start_guests();
  held_back_ = held_back_ && awaits_players();
  inquire();
  if (playing_) decide();
  dispatch();
}

void Host::handle(const LinkEvent& event) {
  if (event.kind == LinkEvent::Kind::Connected) guests_[event.peer].since = now();
  const auto found = guests_.find(event.peer);
  if (found == guests_.end()) return;
  Guest& guest = found->second;
  if (event.kind == LinkEvent::Kind::Disconnected) {
    if (guest.stage == Stage::Admitted || guest.stage == Stage::Playing)
      complain(fmt::format("the line to {} is cut: {}", guest.name, event.bytes));
    release_seat(guest, true);
    guests_.erase(found);
  } else if (event.kind == LinkEvent::Kind::Message && event.lane == Lane::Inputs) {
    if (guest.stage == Stage::Playing) take_turns(event.peer, guest, event.bytes);
  } else if (event.kind == LinkEvent::Kind::Message) {
    const std::optional<Message> message =
        event.lane == Lane::Control ? read_message(event.bytes) : std::nullopt;
    if (message && std::holds_alternative<Farewell>(*message)) {
      release_seat(guest, false);
      link_->close(event.peer, "the host has closed the connection");
      guests_.erase(found);
    } else if (message) {
      handle(event.peer, guest, *message);
    } else if (guest.stage == Stage::Silent) {
      dismiss(event.peer, guest, Farewell::Kind::Refused, "what came was no request to join a game");
    }
  }
}

void Host::handle(PeerId id, Guest& guest, const Message& message) {
  if (const auto* hello = std::get_if<Hello>(&message); hello != nullptr && guest.stage == Stage::Silent)
    greet(id, guest, *hello);
  if (const auto* desync = std::get_if<Desync>(&message); desync != nullptr && guest.stage == Stage::Playing)
    take_desync(id, guest, desync->tick);
  if (const auto* found = std::get_if<Finding>(&message); found != nullptr && guest.stage == Stage::Differing)
    conclude(id, guest, found->text, true);
}

void Host::take_turns(PeerId id, Guest& guest, std::string_view packet) {
  if (const std::optional<std::int32_t> tick = guest.stream.receive(packet, now())) guest.confirmed = tick;
  try {
    while (const std::optional<Stream::Record> record = guest.stream.pop(largest_player_turn)) {
      if (guest.seat == no_seat || record->kind != 0) throw store::Damaged("it is not for a seat of its own");
      seats_[guest.seat].receive(record->body, confirmed());
    }
  } catch (const store::Damaged& fault) {
    complain(fmt::format("{} is dropped for an input: {}", guest.name, fault.what()));
    dismiss(id, guest, Farewell::Kind::Refused, fmt::format("an input was refused: {}", fault.what()));
  }
}

void Host::watch(PeerId id, Guest& guest) {
  const Time waited = now() - guest.since;
  const auto drop = [&](const std::string& reason) {
    complain(fmt::format("{} is dropped, since {}", guest.name, reason));
    dismiss(id, guest, Farewell::Kind::Dropped, reason);
  };
  if (guest.stage == Stage::Differing) {
    if (waited > longest_inquiry) conclude(id, guest, "the states could not be compared in time", false);
  } else if (guest.stage == Stage::Leaving) {
    return;
  } else if (left_at_) {
    if (has_all_ticks(guest)) dismiss(id, guest, Farewell::Kind::Done, "the host has ended the game");
  } else if (guest.stage == Stage::Silent) {
    if (waited > longest_greeting) dismiss(id, guest, Farewell::Kind::Dropped, "no request to join came");
  } else if (guest.stream.backlog() > largest_backlog) {
    drop("its line is too slow");
  } else if (guest.stage == Stage::Playing && guest.seat != no_seat) {
    const Seat& seat = seats_[guest.seat];
    if (const auto tick = seat.first_missed(); tick && !std::exchange(guest.was_late, true))
      complain(fmt::format("the game has gone on without {}, who was late for tick {}; see --patience",
                           guest.name, *tick));
    if (seat.is_silent()) drop("its inputs have stopped, or come too late");
  }
}

bool Host::has_all_ticks(const Guest& guest) const {
  if (guest.stage != Stage::Playing) return true;
  return guest.stream.backlog() == 0 && guest.upload.done() &&
         (guest.confirmed >= confirmed() || now() - left_at_.value_or(now()) > longest_check);
}

void Host::submit(const Desk::Sample& sample) {
  if (seat_ != no_seat) add_turn(seat_, sample.own);
  add_turn(rules_.seats, sample.hosts);
}

std::int32_t Host::decide() {
  due_at_.resize(head() - confirmed(), now());
  for (std::int32_t seat = seat_ + 1; seat < rules_.seats; ++seat) {
    for (;;) {
      const std::int32_t tick = rows_[seat].end();
      const bool overdue = tick < head() && polled_at_ - due_at_[tick - confirmed()] >= hosting_.patience;
      const SharedTurn turn = seats_[seat].decide(tick, rows_.back().end(), overdue);
      if (turn == nullptr) break;
      add_turn(seat, turn);
    }
  }
  return complete();
}

void Host::add_turn(std::size_t row, const SharedTurn& turn) {
  rows_[row].add(turn);
  for (auto& [id, guest] : guests_) {
    if (guest.stage == Stage::Playing) send_turn(guest, row, turn);
  }
}

void Host::send_turn(Guest& guest, std::size_t row, const SharedTurn& turn) const {
  guest.stream.push(row, form_of(row).write(turn, guest.sent[row]));
  guest.sent[row] = turn;
}

void Host::check(std::uint32_t hash) {
  due_at_.pop_front();
  for (auto& [id, guest] : guests_) {
    if (guest.stage == Stage::Playing)
      guest.stream.push(hash_record, {reinterpret_cast<const char*>(&hash), sizeof hash});
  }
}

void Host::dispatch() {
  for (auto& [id, guest] : guests_) {
    while (!guest.upload.done() && link_->backlog(id, Lane::Bulk) < bulk_in_flight)
      link_->send(id, Lane::Bulk, guest.upload.next());
    // A guest takes no turns before it has its state, from which their repeats would take the line.
    if (guest.stage != Stage::Playing || link_->backlog(id, Lane::Bulk) > 0) continue;
    for (const std::string& packet : guest.stream.packets(now(), head()))
      link_->send(id, Lane::Inputs, packet);
  }
  link_->flush();
}

void Host::dismiss(PeerId id, Guest& guest, Farewell::Kind kind, const std::string& reason) {
  link_->send(id, Lane::Control, write_message(Farewell{kind, reason}));
  enter(guest, Stage::Leaving);
  guest.stream = {};
  guest.upload = {};
  release_seat(guest, kind == Farewell::Kind::Dropped);
}

void Host::release_seat(Guest& guest, bool keep) {
  const std::int32_t seat = std::exchange(guest.seat, no_seat);
  if (seat == no_seat) return;
  if (playing_) decide();  // What it has sent still counts.
  seats_[seat].vacate();
  holders_[seat].here = false;
  holders_[seat].kept_until = keep && started_at_ ? now() + seat_kept : now();
  if (started_at_ || left_at_) return;
  holders_[seat].secret.clear();
  tell(fmt::format("Player {} has gone", seat + 1));
  announce();
}

void Host::enter(Guest& guest, Stage stage) const {
  guest.stage = stage;
  guest.since = now();
}

/// For what a stranger can cause at will.
void Host::complain(const std::string& sentence) {
  if (now() - complaints_since_ > 1min) {
    complaints_since_ = now();
    complaints_ = 0;
  }
  if (complaints_ > complaints_a_minute) return;
  tell(complaints_++ < complaints_a_minute ? sentence : "further warnings of this minute are left out",
       News::Warning);
}

void Host::leave() {
  end("", false);
  if (!left_at_) left_at_ = now();
}

bool Host::gone() const {
  return left_at_ && (guests_.empty() || now() - *left_at_ > longest_farewell + hosting_.patience);
}

std::string Host::waiting_for() const {
  if (!started_at_) return fmt::format("Waiting for {} more player{}", missing(), missing() == 1 ? "" : "s");
  if (!playing_ || !stalled()) return "";
  if (held_back_) return "Starting";
  const auto slowest = std::ranges::min_element(rows_, {}, &Row::end);
  return fmt::format("Waiting for player {}", slowest - rows_.begin() + 1);
}

Time Host::round_trip() const {
  Time longest{};
  for (const auto& [id, guest] : guests_) {
    if (guest.seat != no_seat) longest = std::max(longest, guest.stream.round_trip());
  }
  return longest;
}

}  // namespace toco::rollback
