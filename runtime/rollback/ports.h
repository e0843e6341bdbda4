// Where each input of a program comes from in a network game.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "runtime/rollback/turns.h"
#include "vm/machine.h"

namespace toco::rollback {

enum class Source : std::uint8_t {
  Players,  ///< An array by player, to which each gives an item.
  Host,     ///< An input of the program's own that reaches shared state.
  Seats,    ///< It follows from who is in the game.
  Local,    ///< Each machine has its own value.
};

/// The inputs of one program, sorted by their source.
class Ports {
 public:
  /// @throws Error, with the wires, if an input that differs from machine to machine reaches shared state.
  explicit Ports(std::shared_ptr<Program> program);

  [[nodiscard]] std::size_t index_of(const InputSlot& input) const { return &input - inputs().data(); }
  [[nodiscard]] Source source_of(std::size_t port) const { return sources_[port]; }
  [[nodiscard]] const TurnForm& players() const { return players_; }
  [[nodiscard]] const TurnForm& host() const { return host_; }

  /// Sets the inputs of the machine's coming tick.
  /// @throws LimitError
  void give(Machine& machine, const TickInputs& given) const;

 private:
  [[nodiscard]] const std::vector<InputSlot>& inputs() const { return program_->info().inputs; }

  std::shared_ptr<Program> program_;
  std::vector<Source> sources_;
  TurnForm players_;
  TurnForm host_;
  const InputSlot* seats_ = nullptr;
  const InputSlot* keyboards_ = nullptr;
};

/// For an input that a file gives.
/// @throws Error, with the wires, if it reaches shared state.
void check_file_input(const InputSlot& input);

/// Does so for the inputs that the machine's last tick asked `files` for.
void check_file_requests(const Machine& machine);

/// Finds what can be known before a game: the faults of `Ports`, and those of the files that a first tick
/// asks for. It runs that tick on a machine of its own.
/// @throws Error
void check_program(const std::shared_ptr<Program>& program, const MachineOptions& options);

}  // namespace toco::rollback
