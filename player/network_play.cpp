#include "player/network_play.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cmath>
#include <utility>

#include "player/console.h"
#include "player/interrupt.h"
#include "player/playing.h"
#include "runtime/rollback/guest.h"
#include "runtime/rollback/host.h"
#include "runtime/rollback/window_play.h"
#include "runtime/sound/speakers.h"
#include "vm/std_ports.h"

namespace toco::player {
namespace {

using namespace std::chrono_literals;
using rollback::Peer;
using rollback::Predictor;
using rollback::Time;

/// A headless player predicts no more often than a window would draw, and for a part of its time at most.
constexpr Time frame = 16ms;
constexpr int prediction_share = 8;

Time steady_time() {
  return std::chrono::duration_cast<Time>(std::chrono::steady_clock::now().time_since_epoch());
}

MachineOptions like(const Machine& machine, const RunOptions& options) {
  MachineOptions same = options.machine;
  same.dt = machine.dt();
  return same;
}

rollback::HostOptions hosting(const NetworkOptions& options, float dt) {
  rollback::Rules rules{.seats = options.players, .tick_nanoseconds = std::llround(dt * 1e9 / options.speed)};
  const double second = std::clamp<double>(std::round(rules.ticks_in(1s)), 2, rollback::largest_window);
  rules.window = options.prediction.value_or(static_cast<std::int32_t>(second));
  return {rules, options.start_with.value_or(options.players), std::chrono::milliseconds(options.patience)};
}

/// With `predictor`, it guesses and rolls back as a window does, though nobody sees that.
void play_headless(Peer& peer, Predictor* predictor) {
  if (predictor != nullptr) {
    predictor->machine().mute(true);
    peer.attach(*predictor);
  }
  for (Time predict_at{}; !peer.ended() && !interrupted();) {
    peer.exchange(peer.playing() ? std::max<Time>(peer.clock().until_next(peer.now()), 1ms) : frame);
    peer.advance();
    const Time began = peer.now();
    if (predictor == nullptr || began < predict_at || peer.ended()) continue;
    peer.predict([](const std::function<void()>& step, bool /*last*/) { step(); });
    predict_at = began + std::clamp<Time>((peer.now() - began) * prediction_share, frame, 1s);
  }
}

void play_in_window(const RunOptions& options, Peer& peer, Predictor& predictor, const LiveHooks& hooks) {
  TransportOptions tools;
  if (hooks.before_window) hooks.before_window(peer.session(), tools);
  for (const OutputSlot& output : predictor.machine().info().outputs) predictor.machine().want(output, false);
  const std::shared_ptr<PortDevice> speakers = sound::make_predicting_speakers(print_warning);
  rollback::play_in_window(peer, predictor,
                           {.play = {.title = options.name(),
                                     .screenshot = options.screenshot,
                                     .frame_rate = options.frame_rate,
                                     .interrupted = interrupted},
                            .answers_time_keys = options.history != false,
                            .edited = [&] { return tools.next_edit && tools.next_edit(); },
                            .speakers = speakers.get()});
  speakers->finish();
}

void take_leave(Peer& peer) {
  peer.leave();
  while (!peer.gone()) peer.exchange(frame);
}

}  // namespace

std::unique_ptr<Peer> make_peer(const RunOptions& options, Session& session) {
  const NetworkOptions& network = options.network;
  const Machine& machine = session.machine();
  rollback::check_program(machine.program(), like(machine, options));
  rollback::PeerOptions own{
      .identity = rollback::identity_of(machine.info(), options.name(), network.program_hash, machine.dt()),
      .plays = !network.spectate,
      .evidence = options.save_folder.value_or(default_save_folder(options.name())) / "desync",
      .now = steady_time};
  own.delay = network.input_delay.value_or(own.delay);
  if (options.ticks) own.end = machine.tick() + std::min(*options.ticks, max_ticks - machine.tick());

  if (network.join) {
    print_note(fmt::format("Joining {}", to_string(*network.join)));
    return std::make_unique<rollback::Guest>(
        session, [address = *network.join] { return network::connect(address); }, std::move(own),
        network.secret);
  }
  std::unique_ptr<network::Link> link = network::listen(*network.host, rollback::most_connections);
  print_note(fmt::format("Hosting {} on {}", options.name(), to_string(link->address())));
  return std::make_unique<rollback::Host>(session, std::move(link), std::move(own),
                                          hosting(network, machine.dt()));
}

void play_together(const RunOptions& options, Peer& peer, const LiveHooks& hooks) {
  Machine& machine = peer.session().machine();
  const Print print = options.print.value_or(options.headless || options.hash ? Print::All : Print::None);
  const bool shoots = options.headless && options.screenshot;
  want_outputs(machine, print != Print::None, shoots);
  const OutputSlot* window = window_requests.in(machine.info());
  if (window != nullptr) machine.want(*window, true);
  TickPrinter printer(machine, options.hash);
  std::optional<std::int32_t> last_run;
  peer.hooks = {.tell =
                    [](const std::string& sentence, rollback::News news) {
                      (news == rollback::News::Plain ? print_note : print_warning)(sentence);
                    },
                .after_tick =
                    [&] {
                      last_run = machine.tick();
                      if (print == Print::All) {
                        print_result(printer.line());
                        flush_results();
                      }
                      if (options.headless && peer.session().recording_failed())
                        peer.session().finish_recording();
                      if (window != nullptr && asks_to_quit(machine, *window)) peer.leave();
                    }};
  std::optional<Predictor> predictor;
  if (!options.headless || !options.network.spectate)
    predictor.emplace(machine.program(), like(machine, options));
  try {
    const Interruptible guesses(predictor ? predictor->machine() : machine);
    if (options.headless) {
      play_headless(peer, predictor ? &*predictor : nullptr);
    } else {
      play_in_window(options, peer, *predictor, hooks);
    }
  } catch (const Error&) {
    take_leave(peer);
    throw;
  }
  take_leave(peer);
  if (peer.failed()) throw Error(peer.ending());
  if (!peer.ending().empty()) print_note("note: " + peer.ending());
  if (last_run != machine.tick()) return;
  if (predictor) {
    print_note(fmt::format("Played to tick {}, with {} rollbacks of up to {} ticks", machine.tick(),
                           predictor->figures().rollbacks, predictor->figures().deepest));
  }
  if (print == Print::Last) print_result(printer.line());
  if (shoots) save_screenshot(machine, *options.screenshot);
}

}  // namespace toco::player
