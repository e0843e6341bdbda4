// The part of `Host` that lets guests in.
#include <fmt/core.h>
#include <sodium.h>

#include <algorithm>
#include <array>
#include <tuple>
#include <utility>

#include "runtime/rollback/host.h"

namespace toco::rollback {
namespace {

using namespace std::chrono_literals;
using network::Lane;

/// Packing the state stops the game, so those who come at about one time share one, and it takes no more
/// than a small part of the time.
constexpr Time between_states = 250ms;
constexpr int state_share = 10;
constexpr Time longest_start = 10s;

std::string new_secret() {
  std::array<std::uint64_t, 2> bits{};
  randombytes_buf(bits.data(), sizeof bits);
  return fmt::format("{:016x}{:016x}", bits[0], bits[1]);
}

bool same_secret(const std::string& a, const std::string& b) {
  return a.size() == b.size() && sodium_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace

void Host::greet(PeerId id, Guest& guest, const Hello& hello) {
  std::string refusal = mismatch(options_.identity, hello.identity, session_->machine().info());
  const auto watches = [](const auto& entry) {
    const Guest& other = entry.second;
    return other.seat == no_seat && other.stage != Stage::Silent && other.stage != Stage::Leaving;
  };
  if (refusal.empty() && !hello.plays &&
      std::cmp_greater_equal(std::ranges::count_if(guests_, watches), most_spectators))
    refusal = fmt::format("the game has {} spectators, which is the limit", most_spectators);
  if (refusal.empty() && hello.plays && (guest.seat = find_seat(hello.secret)) == no_seat) {
    refusal = hello.secret.empty()
                  ? fmt::format("the game is full, with {} players; --spectate watches it", rules_.seats)
                  : "no seat has that secret; it may have gone to another player";
  }
  if (!refusal.empty()) {
    complain("a guest is refused: " + refusal);
    return dismiss(id, guest, Farewell::Kind::Refused, refusal);
  }
  guest.name = hello.plays ? fmt::format("player {}", guest.seat + 1) : "a spectator";
  enter(guest, Stage::Admitted);
  if (!started_at_ && hello.plays) tell(fmt::format("Player {} is here", guest.seat + 1));
  announce();
}

/// Takes the seat that has the secret, from a connection that may not be known to be dead yet. With no
/// secret, it takes one that nobody has had, or else the one that has been free for longest.
std::int32_t Host::find_seat(const std::string& secret) {
  auto holder = holders_.end();
  if (secret.empty()) {
    const auto rank = [](const Holder& each) {
      return std::tuple(each.here, !each.secret.empty(), each.kept_until);
    };
    holder = std::ranges::min_element(holders_, {}, rank);
    if (holder->here || holder->kept_until > now()) return no_seat;
  } else {
    holder =
        std::ranges::find_if(holders_, [&](const Holder& each) { return same_secret(each.secret, secret); });
    if (holder == holders_.end()) return no_seat;
  }
  const auto seat = static_cast<std::int32_t>(holder - holders_.begin());
  for (auto& [id, other] : guests_) {
    if (other.seat == seat)
      dismiss(id, other, Farewell::Kind::Refused, "the player has come back from elsewhere");
  }
  *holder = {.secret = secret.empty() ? new_secret() : secret, .here = true};
  return seat;
}

std::int32_t Host::missing() const {
  const auto here = static_cast<std::int32_t>(std::ranges::count(holders_, true, &Holder::here));
  return started_at_ ? 0 : std::max(hosting_.start_with - here, 0);
}

void Host::announce() {
  for (const auto& [id, guest] : guests_) {
    if (guest.stage != Stage::Admitted) continue;
    const std::string secret = guest.seat != no_seat ? holders_[guest.seat].secret : "";
    link_->send(id, Lane::Control, write_message(Admitted{guest.seat, secret, missing()}));
  }
}

/// The first tick waits until each player is known to have started, so that none is late for it.
bool Host::awaits_players() const {
  const auto is_unheard = [](const auto& entry) {
    return entry.second.seat != no_seat && !entry.second.confirmed;
  };
  return now() - started_at_.value_or(now()) < longest_start && std::ranges::any_of(guests_, is_unheard);
}

void Host::start_guests() {
  if (missing() > 0 || now() < next_state_at_) return;
  if (!started_at_) {
    started_at_ = now();
    held_back_ = true;
    start(hosting_.rules);
  }
  std::shared_ptr<const std::string> state;
  for (auto& [id, guest] : guests_) {
    if (guest.stage != Stage::Admitted) continue;
    try {
      if (const Time began = now(); confirmed() > 0 && state == nullptr) {
        next_state_at_ = began + between_states;
        state = std::make_shared<std::string>(pack_shared_state(session_->machine()));
        next_state_at_ += (now() - began) * state_share;
      }
    } catch (const Error& error) {
      complain(fmt::format("{} cannot join: {}", guest.name, error.what()));
      dismiss(id, guest, Farewell::Kind::Refused, error.what());
      return;
    }
    link_->send(id, Lane::Control, write_message(Start{rules_, confirmed()}));
    guest.upload = Upload(state);
    enter(guest, Stage::Playing);
    if (guest.seat != no_seat) seats_[guest.seat].open(confirmed(), held_back_);
    for (std::size_t row = 0; row < rows_.size(); ++row) {
      guest.sent.push_back(form_of(row).nobody());
      for (std::int32_t tick = confirmed(); tick < rows_[row].end(); ++tick)
        send_turn(guest, row, rows_[row].at(tick));
    }
  }
}

}  // namespace toco::rollback
