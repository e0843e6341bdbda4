#include "runtime/rollback/guest.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <utility>

#include "vm/store/snapshot.h"
#include "vm/store/snapshot_difference.h"

namespace toco::rollback {
namespace {

using namespace std::chrono_literals;
using network::Lane;
using network::LinkEvent;

constexpr Time longest_cut = 30s;
constexpr Time between_tries = 500ms;
constexpr Time longest_farewell = 3s;
/// The memory for turns that wait for this machine to catch up.
constexpr std::size_t most_weight = std::size_t{256} << 20;

std::size_t weight_of(const SharedTurn& turn, const SharedTurn& before) {
  std::size_t bytes = sizeof turn;
  if (turn == before) return bytes;
  for (const std::string& value : turn->values) bytes += sizeof(std::string) + value.size();
  return bytes + sizeof(Turn);
}

}  // namespace

Guest::Guest(Session& session, Connect connect, PeerOptions options, std::string secret)
    : Peer(session, std::move(options)),
      connect_(std::move(connect)),
      line_{.link = connect_()},
      secret_(std::move(secret)) {}

void Guest::exchange(Time patience) {
  for (const LinkEvent& event : line_.link->poll(std::min(patience, longest_wait))) {
    try {
      if (!retry_at_ && !host_ended_) handle(event);
    } catch (const store::Damaged& fault) {
      end(fmt::format("the host has sent something faulty: {}", fault.what()), true);
    }
  }
  if (retry_at_ && !ended() && now() >= *retry_at_) connect_again();
  dispatch();
}

void Guest::connect_again() {
  retry_at_.reset();
  try {
    line_ = {.link = connect_()};
  } catch (const Error& error) {
    // While the network is down, the host's name cannot be looked up.
    lose_line(error.what());
  }
}

void Guest::handle(const LinkEvent& event) {
  if (event.kind == LinkEvent::Kind::Connected) {
    line_.host = event.peer;
    if (!ended()) send(Hello{options_.identity, options_.plays, secret_});
  } else if (event.kind == LinkEvent::Kind::Disconnected) {
    line_.host.reset();
    lose_line(event.bytes);
  } else if (event.lane == Lane::Control) {
    if (const std::optional<Message> message = read_message(event.bytes)) handle(*message);
  } else if (ended()) {
    return;
  } else if (event.lane == Lane::Inputs) {
    if (line_.started && playing_) take_records(event.bytes);
  } else if (!line_.state && (!line_.started || desync_)) {
    line_.state = line_.download.add(event.bytes);
    if (line_.state && desync_) compare_states();
    try_to_start();
  }
}

void Guest::handle(const Message& message) {
  if (const auto* farewell = std::get_if<Farewell>(&message)) return take_farewell(*farewell);
  if (ended()) return;
  if (const auto* found = std::get_if<Finding>(&message); found != nullptr && desync_)
    end_in_desync(found->text);
  if (line_.start) return;
  if (const auto* admitted = std::get_if<Admitted>(&message)) take_admission(*admitted);
  if (const auto* start = std::get_if<Start>(&message); start != nullptr && line_.admitted) {
    line_.start = *start;
    try_to_start();
  }
}

void Guest::take_admission(const Admitted& admitted) {
  line_.admitted = admitted;
  seat_ = admitted.seat;
  const bool is_news = std::exchange(secret_, admitted.secret) != admitted.secret;
  if (std::exchange(was_admitted_, true) && !is_news) return;
  tell(seat_ == no_seat
           ? "You are watching"
           : fmt::format("You are player {}. If you lose the game, --secret {} gets this seat back",
                         seat_ + 1, secret_));
}

void Guest::take_farewell(const Farewell& farewell) {
  hang_up();
  if (farewell.kind == Farewell::Kind::Dropped) {
    lose_line("the host has dropped this machine, since " + farewell.reason);
  } else if (desync_) {
    end_in_desync("the host went before the states were compared");
  } else if (farewell.kind == Farewell::Kind::Refused) {
    end((line_.started ? "the host has dropped this machine: " : "the host refuses: ") + farewell.reason,
        true);
  } else if (playing_) {
    host_ended_ = farewell.reason;
  } else {
    end(farewell.reason, false);
  }
}

void Guest::try_to_start() {
  if (line_.started || !line_.start || (line_.start->tick > 0 && !line_.state)) return;
  const auto [rules, tick] = *line_.start;
  if (seat_ >= rules.seats || tick < confirmed()) throw store::Damaged("it is the start of another game");
  if (tick > 0) {
    try {
      session_->restore(session_->build(), snapshot_with(*line_.state, tick, session_->machine()));
    } catch (const Cancelled&) {
      throw;
    } catch (const Error& error) {
      return end(fmt::format("the host's state cannot be used: {}", error.what()), true);
    }
  }
  line_.state.reset();
  line_.started = true;
  last_submitted_ = ports_.players().nobody();
  hashes_.clear();
  weights_.clear();
  weight_ = new_weight_ = 0;
  start(rules);
  if (std::exchange(cut_at_, std::nullopt)) tell(fmt::format("Back in the game on tick {}", tick));
}

void Guest::take_records(std::string_view packet) {
  if (const std::optional<std::int32_t> head = line_.stream.receive(packet, now()))
    clock_.follow(*head + 0.5 + rules_.ticks_in(round_trip() / 2), now());
  while (const std::optional<Stream::Record> record = line_.stream.pop(largest_host_turn)) {
    if (record->kind == hash_record && record->body.size() == sizeof(std::uint32_t)) {
      if (confirmed() + std::ssize(hashes_) >= complete())
        throw store::Damaged("a hash comes before its tick");
      std::memcpy(&hashes_.emplace_back(), record->body.data(), record->body.size());
      weights_.push_back(std::exchange(new_weight_, 0));
    } else if (record->kind < rows_.size() && rows_[record->kind].end() < max_ticks) {
      Row& row = rows_[record->kind];
      SharedTurn turn = form_of(record->kind).read(record->body, row.last());
      const std::size_t weight = weight_of(turn, row.last());
      new_weight_ += weight;
      weight_ += weight;
      row.add(std::move(turn));
    } else {
      throw store::Damaged("it is for a seat that the game lacks");
    }
    if (weight_ > most_weight) return end("this machine has fallen too far behind the host", true);
  }
}

void Guest::submit(const Desk::Sample& sample) {
  if (sample.hosts->values != ports_.host().nobody()->values && !std::exchange(warned_of_inputs_, true))
    tell("inputs of the program's own that reach shared state are given by the host alone", News::Warning);
  if (seat_ != no_seat)
    line_.stream.push(0, ports_.players().write(sample.own, std::exchange(last_submitted_, sample.own)));
}

// A tick waits for the host's hash, so a difference shows while the state that has it is at hand.
std::int32_t Guest::decide() {
  const std::int32_t decided = confirmed() + static_cast<std::int32_t>(hashes_.size());
  if (host_ended_ && hashes_.empty()) end(fmt::format("{} before tick {}", *host_ended_, decided), false);
  return decided;
}

void Guest::check(std::uint32_t hash) {
  const std::uint32_t hosts = hashes_.front();
  hashes_.pop_front();
  weight_ -= weights_.front();
  weights_.pop_front();
  if (hash == hosts) return;
  playing_ = false;
  desync_ = confirmed() - 1;
  save_evidence(*desync_, seat_ != no_seat ? fmt::format("player-{}", seat_ + 1) : "spectator");
  if (!line_.host) return end_in_desync("the host went before the states were compared");
  send(Desync{*desync_});
}

void Guest::compare_states() {
  std::string finding = "the hashes differ, but no value does";
  try {
    Machine& machine = session_->machine();
    const store::Value hosts = snapshot_with(*line_.state, machine.tick(), machine);
    if (const auto found = store::first_state_difference(store::take_snapshot(machine), hosts)) {
      finding =
          fmt::format("`{}` is {} on the guest and {} on the host", found->path, found->left, found->right);
    }
  } catch (const Error& error) {
    finding = fmt::format("the host's state cannot be read: {}", error.what());
  }
  send(Finding{finding});
  end_in_desync(finding);
}

void Guest::end_in_desync(const std::string& finding) {
  end(fmt::format("desync: this machine has another state than the host, first after tick {}: {}", *desync_,
                  finding),
      true);
}

void Guest::lose_line(const std::string& reason) {
  if (ended()) return;
  if (desync_) return end_in_desync("the line was cut before the states were compared");
  if (!was_admitted_) return end("cannot join the game: " + reason, true);
  playing_ = false;
  // Before the start, a seat is not kept.
  if (rows_.empty() && !line_.start) secret_.clear();
  if (!cut_at_) {
    cut_at_ = now();
    tell(fmt::format("the line to the host is cut: {}; trying to come back", reason), News::Warning);
  }
  if (now() - *cut_at_ > longest_cut) return end("the host has gone: " + reason, true);
  retry_at_ = now() + between_tries;
}

void Guest::dispatch() {
  if (!line_.host) return;
  if (line_.started && !desync_) {
    for (const std::string& packet : line_.stream.packets(now(), confirmed()))
      line_.link->send(*line_.host, Lane::Inputs, packet);
  }
  line_.link->flush();
}

void Guest::send(const Message& message) {
  if (line_.host) line_.link->send(*line_.host, Lane::Control, write_message(message));
}

void Guest::hang_up() {
  if (const auto host = std::exchange(line_.host, std::nullopt))
    line_.link->close(*host, "the guest has closed the connection");
}

void Guest::leave() {
  end("", false);
  if (left_at_) return;
  left_at_ = now();
  send(Farewell{});
}

bool Guest::gone() const { return left_at_ && (!line_.host || now() - *left_at_ > longest_farewell); }

std::string Guest::waiting_for() const {
  if (ended()) return "";
  if (desync_) return "The game differs from the host's. Finding out where";
  if (cut_at_) return "The line is cut. Trying to come back";
  if (!line_.admitted) return "Connecting to the host";
  if (const std::int32_t missing = line_.admitted->missing; missing > 0 && !line_.start)
    return fmt::format("Waiting for {} more player{}", missing, missing == 1 ? "" : "s");
  if (!line_.started) return "Getting the game from the host";
  return stalled() ? "Waiting for the host" : "";
}

}  // namespace toco::rollback
