// The half of `Machine` that carries values from one program into another.
#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "vm/convert.h"
#include "vm/machine.h"
#include "vm/match_states.h"

namespace toco {
namespace {

using Kind = StateChange::Kind;

/// An old value, and the slot that it goes to.
struct Move {
  const CarriedValue* from = nullptr;
  const Slot* to = nullptr;
  Fallback fallback;
  bool needs_initial = false;
};

Move plan_move(const CarriedValue& from, const Slot& to, StateChanges& changes) {
  const std::size_t before = changes.size();
  list_changes(*from.type, *to.type, to.name, changes);
  const auto needs_initial = [](const StateChange& c) {
    return c.kind == Kind::Added || c.kind == Kind::Reset;
  };
  return {&from, &to, {}, std::ranges::any_of(std::span(changes).subspan(before), needs_initial)};
}

std::vector<Move> plan_moves(const CarriedRun& run, const ProgramInfo& info, StateChanges& changes) {
  std::vector<Move> moves;
  const std::vector<const CarriedValue*> matches = match_states(run.states, info.states);
  std::vector<bool> kept(run.states.size());
  for (std::size_t k = 0; k < matches.size(); ++k) {
    const StateSlot& state = info.states[k];
    if (matches[k] != nullptr) {
      kept[matches[k] - run.states.data()] = true;
      moves.push_back(plan_move(*matches[k], state, changes));
      if (!state.copy_initial.empty())
        moves.back().fallback = {nullptr, state.each_depth, state.copy_initial.data()};
    } else if (run.tick != 0) {
      changes.push_back({Kind::Added, state.name, fmt::format("`{}` is new", state.name)});
    }
  }
  for (std::size_t k = 0; k < kept.size(); ++k) {
    const std::string name(run.states[k].name);
    if (!kept[k]) changes.push_back({Kind::Removed, name, fmt::format("`{}` is gone", name)});
  }
  for (const InputSlot& input : info.inputs) {
    const auto found = std::ranges::find(run.held_inputs, input.name, &CarriedValue::name);
    if (!input.event && found != run.held_inputs.end()) moves.push_back(plan_move(*found, input, changes));
  }
  return moves;
}

/// The slot holds its initial value if the move needs that, and otherwise zeros.
void carry_out(Move move, Heap& heap, std::vector<Word>& memory) {
  Word* flag = &memory[move.to->offset];
  move.fallback.leaves = flag + 1;
  StateChanges known;
  const std::vector<Word> leaves =
      convert(*move.from->type, move.from->leaves, *move.to->type, move.fallback, heap, {}, known);
  release(move.to->type->leaves, flag + 1);
  std::ranges::copy(leaves, flag + 1);
  *flag = 1;
}

/// Clears the slots that got an initial value only for the sake of others. They start on their first tick.
template <class Slots>
void clear_unset(const Slots& slots, std::vector<Word>& memory) {
  for (const Slot& slot : slots) {
    Word* flag = &memory[slot.offset];
    if (*flag != 0) continue;
    release(slot.type->leaves, flag + 1);
    std::fill_n(flag + 1, slot.type->leaves.size(), 0);
  }
}

}  // namespace

StateChanges Machine::change_program(std::shared_ptr<Program> program) {
  require_whole();
  CarriedRun run{tick(), dt()};
  for (const StateSlot& state : info().states) {
    if (const Word* leaves = read_in_place(state))
      run.states.push_back({state.name, state.key, state.type, leaves});
  }
  for (const InputSlot& input : info().inputs) {
    const Word* leaves = input.event ? nullptr : read_in_place(input);
    if (leaves != nullptr) run.held_inputs.push_back({input.name, {}, input.type, leaves});
  }
  const std::shared_ptr<Program> old_program = program_;
  const std::vector<const InputSlot*> given = given_;
  StateChanges changes = adopt(std::move(program), run);
  for (const InputSlot* old : given) {
    const InputSlot* input = find_input(old->name);
    if (input != nullptr && read_in_place(*input) != nullptr) given_.push_back(input);
  }
  return changes;
}

StateChanges Machine::adopt(std::shared_ptr<Program> program, const CarriedRun& run) {
  require_whole();
  Loaded loaded = load(std::move(program));
  const ProgramInfo& info = loaded.program->info();
  StateChanges changes;
  const std::vector<Move> moves = plan_moves(run, info, changes);
  try {
    for (const Move& move : moves) {
      if (!move.needs_initial) carry_out(move, heap_, loaded.memory);
    }
    fit_residence(loaded);
    if (std::ranges::any_of(moves, &Move::needs_initial)) compute_initial_values(loaded, run);
    for (const Move& move : moves) {
      if (move.needs_initial) carry_out(move, heap_, loaded.memory);
    }
    fit_residence(loaded);
  } catch (...) {
    release_all(loaded);
    throw;
  }
  clear_unset(info.states, loaded.memory);
  clear_unset(info.inputs, loaded.memory);
  exchange(loaded);
  release_all(loaded);
  frame_.tick = run.tick;
  frame_.dt = run.dt;
  return changes;
}

/// Fills the leaves of the slots whose flag is 0, and leaves the flags as they are.
void Machine::compute_initial_values(Loaded& loaded, const CarriedRun& run) {
  const ProgramInfo& info = loaded.program->info();
  std::vector<Word*> flags;
  for (const StateSlot& state : info.states) {
    Word* flag = &loaded.memory[state.offset];
    if (!state.initial || *flag != 0) continue;
    std::ranges::copy(*state.initial, flag + 1);
    *flags.emplace_back(flag) = 1;
  }

  // It must run in the machine's own frame, which is where `cancel` looks. It gets no device, so that
  // restoring a snapshot cannot fail for one.
  auto swap_frame = [&, other = Frame{.memory = loaded.memory.data(),
                                      .layouts = loaded.layouts.data(),
                                      .info = &info,
                                      .tick = run.tick,
                                      .dt = run.dt}]() mutable {
    std::swap(frame_.memory, other.memory);
    std::swap(frame_.layouts, other.layouts);
    std::swap(frame_.info, other.info);
    std::swap(frame_.tick, other.tick);
    std::swap(frame_.dt, other.dt);
    std::swap(frame_.gpu, other.gpu);
  };
  swap_frame();
  try {
    try {
      loaded.program->start(frame_);
    } catch (const DeviceFailure&) {
      throw;
    } catch (const Error& error) {
      fail(error.what());
    }
    if (std::atomic_ref(frame_.cancel).load() == Cancel::Obeyed) give_up();
  } catch (...) {
    swap_frame();
    throw;
  }
  swap_frame();
  for (Word* flag : flags) *flag = 0;
}

}  // namespace toco
