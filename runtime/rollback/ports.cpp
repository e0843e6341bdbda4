#include "runtime/rollback/ports.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string_view>
#include <utility>

#include "runtime/value_view.h"
#include "vm/std_ports.h"

namespace toco::rollback {
namespace {

struct PlayerPort {
  std::string_view name;
  bool smooth = false;
};

constexpr std::array<PlayerPort, 8> player_ports{{{"input.keys"},
                                                  {"input.pointers", true},
                                                  {"input.wheels"},
                                                  {"input.motions", true},
                                                  {"input.pads", true},
                                                  {"typing.edits"},
                                                  {"actions.settings"},
                                                  {"actions.actions"}}};

/// The devices of each machine give these.
constexpr std::array<std::string_view, 6> local_ports{"window.pixels", "window.status", "files.ended",
                                                      "mods.sources",  "network.me",    "network.status"};

bool is_list(const Type& type) { return type.kind == TypeKind::Array && type.rank == 1; }

[[noreturn]] void refuse(const InputSlot& input, std::string_view what) {
  throw Error(fmt::format(
      "this program cannot be played over a network: `{}` {}, and reaches state that all machines share\n{}\n"
      "Let it feed only outputs and `local state`",
      input.name, what, input.way_to_shared));
}

/// `fill` gets each seat's number and the leaves of its item, which are zeros.
template <class Fill>
void set_by_seat(Machine& machine, const InputSlot& port, std::size_t seats, const Fill& fill) {
  const std::vector<Scalar>& columns = port.type->item->leaves;
  OwnedArray items(
      machine.heap().allocate(machine.heap().layout(columns), extent_1d(static_cast<std::int32_t>(seats))));
  std::vector<Word> leaves(columns.size());
  for (std::size_t seat = 0; seat < seats; ++seat) {
    std::ranges::fill(leaves, 0);
    fill(seat, leaves);
    for (std::size_t k = 0; k < leaves.size(); ++k) items->put(k, seat, leaves[k]);
  }
  machine.set_input(port, std::array{to_word(items.release())});
}

void set_whole(Machine& machine, const InputSlot& port, std::string_view bytes) {
  std::vector<Word> leaves(port.type->leaves.size());
  unpack(bytes, *port.type, machine.heap(), leaves);
  machine.set_input(port, leaves);
}

}  // namespace

Ports::Ports(std::shared_ptr<Program> program) : program_(std::move(program)) {
  std::vector<Channel> of_players;
  std::vector<Channel> of_host;
  for (const InputSlot& input : inputs()) {
    const auto by_player = std::ranges::find(player_ports, input.name, &PlayerPort::name);
    Source source = Source::Local;
    if (by_player != player_ports.end() && is_list(*input.type)) {
      source = Source::Players;
      of_players.push_back({index_of(input), input.name, input.type->item, input.event, by_player->smooth});
    } else if (input.name == "network.seats" && to_string(*input.type) == "[bool]") {
      source = Source::Seats;
      seats_ = &input;
    } else if (input.name == "actions.keyboards" && to_string(*input.type) == "[i32]") {
      source = Source::Seats;
      keyboards_ = &input;
    } else if (!input.way_to_shared.empty()) {
      if (std::ranges::find(local_ports, input.name) != local_ports.end())
        refuse(input, "differs from machine to machine");
      source = Source::Host;
      of_host.push_back({index_of(input), input.name, input.type, input.event});
    }
    sources_.push_back(source);
  }
  players_ = {std::move(of_players), Origin::Player};
  host_ = {std::move(of_host), Origin::Host};
}

void Ports::give(Machine& machine, const TickInputs& given) const {
  const std::span turns = std::span(given.turns).first(given.turns.size() - 1);
  for (std::size_t k = 0; k < players_.channels().size(); ++k) {
    const Channel& channel = players_.channels()[k];
    const auto lacks_it = [k](const SharedTurn& turn) { return turn->values[k].empty(); };
    if (channel.event && std::ranges::all_of(turns, lacks_it)) continue;
    set_by_seat(machine, inputs()[channel.port], turns.size(), [&](std::size_t seat, std::span<Word> leaves) {
      if (!lacks_it(turns[seat])) unpack(turns[seat]->values[k], *channel.type, machine.heap(), leaves);
    });
  }
  if (seats_ != nullptr) {
    set_by_seat(machine, *seats_, turns.size(),
                [&](std::size_t seat, std::span<Word> leaves) { leaves[0] = to_word(turns[seat]->present); });
  }
  if (keyboards_ != nullptr) {
    set_by_seat(machine, *keyboards_, turns.size(),
                [](std::size_t seat, std::span<Word> leaves) { leaves[0] = seat; });
  }
  for (std::size_t k = 0; k < host_.channels().size(); ++k) {
    const std::string& bytes = given.turns.back()->values[k];
    if (!bytes.empty()) set_whole(machine, inputs()[host_.channels()[k].port], bytes);
  }
  for (const LocalValue& value : given.local) set_whole(machine, inputs()[value.port], value.bytes);
}

void check_file_input(const InputSlot& input) {
  if (!input.way_to_shared.empty()) refuse(input, "comes from a file on each machine");
}

void check_file_requests(const Machine& machine) {
  const OutputSlot* port = find_std_port(machine.info(), "files");
  const Items requests = port != nullptr ? Items(*port->type, machine.read(*port)) : Items();
  for (std::size_t i = 0; i < requests.size(); ++i) {
    if (const InputSlot* input = machine.find_input(requests[i]["into"].text())) check_file_input(*input);
  }
}

void check_program(const std::shared_ptr<Program>& program, const MachineOptions& options) {
  static_cast<void>(Ports(program));
  const OutputSlot* port = find_std_port(program->info(), "files");
  if (port == nullptr) return;
  Machine trial(program, options);
  for (const OutputSlot& output : trial.info().outputs) trial.want(output, &output == port);
  trial.step();
  check_file_requests(trial);
}

}  // namespace toco::rollback
