// What comes over the network, as messages to a real host and a real guest.
#include <zstd.h>

#include <algorithm>
#include <array>
#include <map>
#include <tuple>
#include <utility>

#include "compiler/compile.h"
#include "compiler/text/load.h"
#include "runtime/rollback/guest.h"
#include "runtime/rollback/host.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/targets/datagrams.h"
#include "tests/fuzz/targets/programs.h"
#include "vm/store/encoding.h"
#include "vm/store/typed_value.h"

namespace toco::fuzz {
namespace {

using namespace std::chrono_literals;
using network::Lane;
using network::LinkEvent;
using network::PeerId;
using rollback::Time;
using Texts = std::vector<std::string>;

/// A tape is a row of steps. Each is a byte with its kind and its peer, a length, and that many bytes.
enum class Step : std::uint8_t {
  Inputs,
  Control,
  Bulk,
  Connected,
  Disconnected,
  Frame,    ///< Time passes, more of it with each byte, and the machine has its turn.
  Records,  ///< They are put in a sound packet, where the last left off.
  State,    ///< It is sealed and compressed, which few changed bytes would survive.
};
constexpr unsigned step_kinds = 8;
constexpr unsigned tape_peers = 4;
constexpr int most_steps = 250;
/// A host may set a pace at which a tape would take minutes.
constexpr int most_predicted_ticks = 4000;

std::string step_of(Step step, PeerId peer, std::string_view bytes) {
  std::string written(
      1, static_cast<char>(static_cast<unsigned>(peer) * step_kinds + static_cast<unsigned>(step)));
  store::append_count(written, bytes.size());
  return written += bytes;
}

std::shared_ptr<Program> game() {
  static const std::shared_ptr<Program> program = [] {
    Diagnostics diagnostics;
    return compile(load_source(source_file("tests/fuzz/seeds/players.toco"), diagnostics),
                   {.backend = Backend::Interpreter}, diagnostics);
  }();
  require(program != nullptr, "the game compiles");
  return program;
}

/// The bulk message that holds a whole state.
std::string state_message(std::string_view unsealed_state) {
  const std::string stream = store::to_stream(from_unsealed(unsealed_state));
  std::string packed(ZSTD_compressBound(stream.size()), '\0');
  packed.resize(ZSTD_compress(packed.data(), packed.size(), stream.data(), stream.size(), 1));
  return '\1' + packed;
}

/// One machine of a game, whose link has no socket.
class Side {
 public:
  explicit Side(bool hosts) {
    const rollback::PeerOptions options{.identity = {.release = "1", .program = "game"},
                                        .now = [this] { return now_; }};
    if (hosts) {
      peer_ = std::make_unique<rollback::Host>(
          session_, std::make_unique<Line>(*this), options,
          rollback::HostOptions{.rules = {.seats = 3, .window = 6}, .start_with = 1, .patience = 50ms});
    } else {
      peer_ = std::make_unique<rollback::Guest>(
          session_, [this] { return std::make_unique<Line>(*this); }, options);
    }
    static const std::string lines = source_file("tests/fuzz/seeds/players.jsonl");
    peer_->script = {lines, "players.jsonl", machine_};
    peer_->attach(predictor_);
  }

  rollback::Peer& peer() { return *peer_; }
  Machine& machine() { return machine_; }
  /// The steps of what it has sent since the last call.
  std::string take_sent() { return std::exchange(sent_, {}); }

  /// It stops at a step that is cut short.
  void play(std::string_view tape) {
    store::Cursor in{tape};
    for (int count = 0; count < most_steps && !in.rest.empty(); ++count) {
      const unsigned head = in.take_byte();
      try {
        const std::string_view bytes = in.take(in.take_count());
        if (const auto step = static_cast<Step>(head % step_kinds); step != Step::Frame) {
          deliver(step, PeerId{head / step_kinds % tape_peers}, bytes);
          continue;
        }
        now_ += 20ms * (1 << std::min<std::size_t>(bytes.size(), 12));
      } catch (const Error&) {
        return;
      }
      if (peer_->ended()) peer_->leave();
      peer_->exchange({});
      peer_->advance();
      peer_->predict([this](const std::function<void()>& run, bool /*last*/) {
        if (++predicted_ticks_ > most_predicted_ticks) throw Error("the game is too long");
        run();
      });
      static_cast<void>(peer_->waiting_for());
    }
  }

 private:
  class Line final : public network::Link {
   public:
    explicit Line(Side& side) : side_(&side) {}

    void send(PeerId peer, Lane lane, std::string_view bytes) override {
      require(bytes.size() <= network::largest_message(lane), "what is sent fits its lane");
      side_->sent_ += step_of(static_cast<Step>(lane), peer, bytes);
    }
    std::vector<LinkEvent> poll(Duration /*patience*/) override { return std::exchange(side_->events_, {}); }
    void flush() override {}
    void close(PeerId /*peer*/, std::string_view /*reason*/) override {}
    [[nodiscard]] Duration round_trip(PeerId /*peer*/) const override { return {}; }
    [[nodiscard]] std::size_t backlog(PeerId /*peer*/, Lane /*lane*/) const override { return 0; }
    [[nodiscard]] network::Address address() const override { return {}; }

   private:
    Side* side_;
  };

  void deliver(Step step, PeerId peer, std::string_view bytes) {
    LinkEvent event{.peer = peer, .bytes = std::string(bytes)};
    if (step == Step::Connected || step == Step::Disconnected) {
      event.kind = step == Step::Connected ? LinkEvent::Kind::Connected : LinkEvent::Kind::Disconnected;
    } else if (step == Step::Records) {
      event.lane = Lane::Inputs;
      event.bytes = rollback::write_packet(
          {.offset = std::exchange(offsets_[peer], offsets_[peer] + std::ssize(bytes)), .bytes = bytes});
    } else if (step == Step::State) {
      event.lane = Lane::Bulk;
      event.bytes = state_message(bytes);
    } else {
      event.lane = static_cast<Lane>(step);
    }
    events_.push_back(std::move(event));
  }

  Time now_ = 1s;
  int predicted_ticks_ = 0;
  std::vector<LinkEvent> events_;
  std::string sent_;
  std::map<PeerId, std::int64_t> offsets_;
  Machine machine_{game(), small_machine};
  Session session_{machine_, {}, false, {}};
  rollback::Predictor predictor_{game(), small_machine};
  std::unique_ptr<rollback::Peer> peer_;
};

void take_as_host(std::string_view tape) {
  Side host(true);
  bool had_a_guest = false;
  host.peer().hooks.tell = [&](const std::string& sentence, rollback::News /*news*/) {
    had_a_guest = had_a_guest || sentence.starts_with("Player 2 joined");
  };
  try {
    host.play(tape);
  } catch (const Error& error) {
    require(false, std::string("no guest ends the host's game: ") + error.what());
  }
  require(!host.peer().ended(), "no guest ends the host's game");
  if (!had_a_guest) throw Error("nobody came into the game");
}

void take_as_guest(std::string_view tape) {
  Side guest(false);
  guest.play(tape);
  if (guest.peer().confirmed() == 0) throw Error("the game did not start: " + guest.peer().ending());
}

const std::string frame = step_of(Step::Frame, {}, {});
const std::string connected = step_of(Step::Connected, {}, {});

std::string control(const rollback::Message& message) {
  return step_of(Step::Control, {}, rollback::write_message(message));
}

/// What the host and the guest of a real game are given. The guest comes after `wait` frames.
std::array<std::string, 2> tapes_of_a_game(int wait, bool differs) {
  Side host(true);
  Side guest(false);
  std::array<std::string, 2> tapes;
  for (int count = 0; count < wait + 20; ++count) {
    if (differs && count == 12) {
      const auto at = std::ranges::find(guest.machine().info().states, "board", &StateSlot::name);
      guest.machine().set_state(*at, std::array{Word{0}});
    }
    const std::string news = count == wait ? connected : "";
    for (const auto& [side, other, tape] :
         {std::tuple(&host, &guest, &tapes[0]), std::tuple(&guest, &host, &tapes[1])}) {
      const std::string steps = news + other->take_sent() + frame;
      side->play(steps);
      *tape += steps;
    }
  }
  require(guest.peer().failed() == differs, "the game of the seeds goes as planned");
  return tapes;
}

Texts host_seeds() {
  const std::string hello = control(rollback::Hello{.identity = {.release = "1", .program = "game"}});
  const std::string frames = frame + frame + frame + frame + frame + frame;
  return {tapes_of_a_game(5, false)[0], tapes_of_a_game(3, true)[0],
          frames + connected + hello + frame + step_of(Step::Records, {}, std::string("\x10\1\0\0", 4)) +
              frames + control(rollback::Farewell{}) + frame};
}

Texts guest_seeds() {
  Machine machine(game(), small_machine);
  machine.step();
  std::vector<store::Item> states;
  for (const StateSlot& state : machine.info().states) {
    if (!state.local) states.push_back({{}, store::to_value(*state.type, machine.read(state))});
  }
  return {tapes_of_a_game(0, false)[1], tapes_of_a_game(5, false)[1], tapes_of_a_game(3, true)[1],
          connected + control(rollback::Admitted{.seat = 1}) + control(rollback::Start{.tick = 1}) +
              step_of(Step::State, {}, unsealed(store::Value::cell(std::move(states)))) + frame +
              step_of(Step::Records, {}, std::string("\x10\1\x11\1\2", 5)) + frame};
}

}  // namespace

std::span<const Entry> packet_entries() {
  static const std::array entries{Entry{take_as_host, host_seeds}, Entry{take_as_guest, guest_seeds},
                                  datagram_entry()};
  return entries;
}

}  // namespace toco::fuzz
