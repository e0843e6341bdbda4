#include "suite/recorded.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <map>
#include <utility>

#include "compiler/assets/shelf.h"
#include "compiler/graph/project_file.h"
#include "suite/failure.h"
#include "suite/spans.h"
#include "vm/convert.h"
#include "vm/headless.h"
#include "vm/store/recording_inputs.h"
#include "vm/store/snapshot.h"
#include "vm/store/typed_value.h"

namespace toco::suite {
namespace {

/// How long both programs run from their beginning, to see which states do the same.
constexpr std::int32_t least_probe_ticks = 60;
constexpr std::int32_t most_probe_ticks = 600;
/// How many ways to pair the states that this does not tell apart are tried.
constexpr int max_attempts = 120;
constexpr std::size_t max_shown_differences = 5;

using InputMap = std::map<const InputSlot*, const InputSlot*>;

/// Inputs match by name. The others are taken to be renamed, and match in order among those of one type.
InputMap match_inputs(const Machine& old, const Machine& now) {
  std::vector<const InputSlot*> unclaimed;
  for (const InputSlot& input : now.info().inputs) {
    if (old.find_input(input.name) == nullptr) unclaimed.push_back(&input);
  }
  InputMap matches;
  for (const InputSlot& input : old.info().inputs) {
    const auto renamed = std::ranges::find_if(unclaimed, [&](const InputSlot* other) {
      return other->event == input.event && other->type->kind == input.type->kind &&
             other->type->leaves == input.type->leaves;
    });
    if (const InputSlot* namesake = now.find_input(input.name)) {
      matches[&input] = namesake;
    } else if (renamed != unclaimed.end()) {
      matches[&input] = *renamed;
      unclaimed.erase(renamed);
    }
  }
  return matches;
}

/// Gives an input the value that an input of another machine has.
void pass_input(const Machine& source, const InputSlot& from, Machine& machine, const InputSlot& to) {
  const Word* leaves = source.read(from);
  if (leaves == nullptr) return;
  const std::vector<Word> copy =
      store::from_value(store::to_value(*from.type, leaves), *from.type, machine.heap());
  StateChanges ignored;
  machine.set_input(to, convert(*from.type, copy.data(), *to.type, {}, machine.heap(), to.name, ignored));
  release(from.type->leaves, copy.data());
}

std::string describe(const Pair& stray, const Machine& old, const Machine& now) {
  const std::string_view role = stray.old->role == Part::Role::Output ? "output" : "state";
  const std::optional<ValueDifference> found =
      stray.now != nullptr ? first_difference(*stray.old, old, *stray.now, now) : std::nullopt;
  if (!found) return fmt::format("{} `{}` is gone, or has another type", role, stray.old->path);
  return fmt::format("{} `{}`{}: expected {}, got {}", role, found->path,
                     stray.old->path == stray.now->path ? "" : fmt::format(" (once `{}`)", stray.old->path),
                     found->left, found->right);
}

std::string describe(const std::vector<Pair>& strays, const Machine& old, const Machine& now) {
  std::vector<std::string> lines;
  for (const Pair& stray : strays) {
    if (lines.size() == max_shown_differences) {
      lines.emplace_back("and more");
      break;
    }
    std::string line = describe(stray, old, now);
    if (lines.empty() || lines.back() != line) lines.push_back(std::move(line));
  }
  return fmt::format("  {}", fmt::join(lines, "\n  "));
}

/// Steps to the next way of handing each group's old values to its new parts. False after the last.
bool next_choice(std::vector<Group>& groups, const std::vector<std::vector<std::uint64_t>>& values,
                 const Machine& start) {
  for (std::size_t g = 0; g < groups.size(); ++g) {
    if (groups[g].now.front()->role == Part::Role::LocalState) continue;  // These are never compared.
    // Equal values make equal starts, so it is the values that are permuted.
    std::vector<const Part*>& old = groups[g].old;
    const auto value_of = [&](const Part* part) { return part != nullptr ? digest(*part, start) : 0; };
    std::ranges::next_permutation(old, {}, value_of);
    if (!std::ranges::equal(old, values[g], {}, value_of)) return true;
  }
  return false;
}

}  // namespace

/// The recorded program and today's, side by side on the span's inputs.
class RecordedTest::Run {
 public:
  /// Both stand at their own beginning, where `take` starts.
  Run(const RecordedTest& test, const Take& take)
      : old(test.old_, test.options_),
        now(std::make_unique<Machine>(test.now_, test.options_)),
        old_scope_(test.interrupter_, old),
        now_scope_(test.interrupter_, *now),
        span_(take),
        feeder_(take),
        inputs_(match_inputs(old, *now)),
        tick_(span_.first) {
    for (Machine* machine : {&old, now.get()}) {
      for (const OutputSlot& output : machine->info().outputs) machine->want(output, is_printed(output));
    }
  }

  /// Both stand at the start of the span. The parts at one index of a group have one value.
  Run(const RecordedTest& test, const std::vector<Group>& groups) : Run(test, test.span()) {
    if (span_.snapshot.kind() == store::Kind::None) return;
    store::restore_snapshot(old, span_.snapshot);
    store::restore_snapshot(*now, span_.snapshot);
    if (!groups.empty()) carry_states(groups);
    for (const auto& [from, to] : inputs_) pass_input(old, *from, *now, *to);
  }

  /// The tick of the span that runs next.
  [[nodiscard]] std::int32_t tick() const { return tick_; }

  /// Gives both the inputs of the next tick. With `draws`, the span's last tick computes `screen`.
  void feed(bool draws) {
    feeder_.feed(old);
    for (const InputSlot* input : old.given_inputs()) {
      if (const auto match = inputs_.find(input); match != inputs_.end())
        pass_input(old, *input, *now, *match->second);
    }
    const OutputSlot* screen = draws && tick_ + 1 == span_.end ? now->find_output("screen") : nullptr;
    if (screen != nullptr) now->want(*screen, true);
  }

  void step() {
    old.step();
    now->step();
    ++tick_;
  }

  Machine old;
  std::unique_ptr<Machine> now;

 private:
  void carry_states(const std::vector<Group>& groups) {
    std::map<std::pair<const Slot*, std::size_t>, std::vector<Pair>> by_leaf;
    for (const Group& group : groups) {
      for (std::size_t k = 0; k < group.old.size(); ++k) {
        if (group.old[k] != nullptr && old.read(*group.old[k]->slot) != nullptr)
          by_leaf[{group.now[k]->slot, group.now[k]->columns[0]}].push_back({group.old[k], group.now[k]});
      }
    }
    for (const StateSlot& state : now->info().states) {
      const std::vector<Scalar>& types = state.type->leaves;
      // What no old part gives is as the snapshot left it, or else its constant initial value, or else zero.
      std::vector<Word> leaves = state.initial.value_or(std::vector<Word>(types.size()));
      if (const Word* restored = now->read(state)) leaves.assign(restored, restored + types.size());
      retain(types, leaves.data());
      bool carried = false;
      for (std::size_t k = 0; k < leaves.size(); ++k) {
        const auto pairs = by_leaf.find({&state, k});
        if (pairs == by_leaf.end()) continue;
        release(std::span(types).subspan(k, 1), &leaves[k]);
        leaves[k] = rebuild_leaf(pairs->second, old, now->heap());
        carried = true;
      }
      if (carried) {
        now->set_state(state, leaves);
      } else {
        release(types, leaves.data());
      }
    }
  }

  Interrupter::Scope old_scope_;
  Interrupter::Scope now_scope_;
  const Take& span_;
  InputFeeder feeder_;
  InputMap inputs_;
  std::int32_t tick_;
};

RecordedTest::RecordedTest(std::filesystem::path file, const Project& project, const Engine& engine)
    : file_(std::move(file)),
      recording_(read_recording(file_)),
      options_(engine.machine),
      interrupter_(engine.interrupter),
      project_value_(program_value(project)) {
  const std::vector<Take>& takes = recording_.takes;
  const bool closed = takes.size() == 2 && takes[1].first == span().end && takes[1].end == span().end;
  if ((takes.size() != 1 && !closed) || span().first == span().end ||
      std::ranges::count(span().events, RecordedEvent::Kind::Program, &RecordedEvent::kind) != 0) {
    throw Error(fmt::format("'{}' is not one span of one program; make a test of it with `toco test --add`",
                            file_.string()));
  }
  options_.dt = recording_.dt;
  now_ = engine.build(project, span().end - span().first);
  old_ = span().program == project_value_
             ? now_
             : build_held(span().program, span().end - span().first, engine.with(shelf_of(project)));
  old_parts_ = parts_of(old_->info(), now_->info());
  now_parts_ = parts_of(now_->info(), old_->info());
}

/// Which new parts may take the values of which old ones. Both sides of a group are equally long, with null
/// for an old part that is missing. None are needed if the span starts afresh, or the program is the same.
std::vector<Group> RecordedTest::pair_states() const {
  if (span().snapshot.kind() == store::Kind::None || old_ == now_) return {};
  Pairing pairing(old_parts_, now_parts_, true);
  std::vector<Group> groups;
  if (!pairing.is_settled()) {
    Take early{.events = span().events};
    for (RecordedEvent& event : early.events) event.tick -= span().first;
    Run probe(*this, early);
    try {
      for (int left = std::clamp(span().end - span().first, least_probe_ticks, most_probe_ticks); left > 0;
           --left) {
        probe.feed(false);
        probe.step();
        for (const Pair& stray : pairing.refine(probe.old, *probe.now))
          groups.push_back({{stray.old}, {stray.now}});
      }
    } catch (
        const Error&) {  // NOLINT(bugprone-empty-catch): out of their place, the inputs may pass a limit.
    }
  }
  std::ranges::move(pairing.groups(), std::back_inserter(groups));
  std::erase_if(groups, [](const Group& group) {
    return group.old[0]->role == Part::Role::Output || group.now.empty() || group.now[0] == nullptr;
  });
  for (Group& group : groups) group.old.resize(group.now.size());
  return groups;
}

void RecordedTest::compare(Run& run, bool draws) const {
  Pairing pairing(old_parts_, now_parts_, false);
  while (run.tick() < span().end) {
    run.feed(draws);
    run.step();
    const std::vector<Pair> strays = pairing.refine(run.old, *run.now);
    if (strays.empty()) continue;
    throw Failure(fmt::format("{}: first differs on tick {}\n{}", file_.string(), run.tick() - 1,
                              describe(strays, run.old, *run.now)),
                  run.tick() - 1);
  }
}

void RecordedTest::check_ending(const Machine& machine) const {
  if (recording_.takes.size() == 1) return;
  Machine ended(old_, options_);
  store::restore_snapshot(ended, recording_.takes.back().snapshot);
  const std::vector<Part> parts = parts_of(old_->info(), old_->info());
  std::vector<Pair> strays;
  for (const Part& part : parts) {
    if (part.role == Part::Role::State && digest(part, ended) != digest(part, machine))
      strays.push_back({&part, &part});
  }
  if (strays.empty()) return;
  throw Failure(
      fmt::format("{}: by tick {}, the recorded program itself has run differently than it once did\n{}",
                  file_.string(), span().end - 1, describe(strays, ended, machine)),
      span().end - 1);
}

std::unique_ptr<Machine> RecordedTest::check(bool draws) const {
  std::vector<Group> groups = pair_states();
  const Run start(*this, std::vector<Group>());
  std::vector<std::vector<std::uint64_t>> first_choice;
  for (const Group& group : groups) {
    std::vector<std::uint64_t>& values = first_choice.emplace_back();
    for (const Part* part : group.old) values.push_back(part != nullptr ? digest(*part, start.old) : 0);
  }
  // The pairing that lasts longest is the likeliest, so its failure is the one to show.
  std::string failure;
  std::int32_t furthest = span().first;
  for (int attempt = 0; attempt < max_attempts; ++attempt) {
    Run run(*this, groups);
    try {
      compare(run, draws);
    } catch (const Failure& found) {
      if (run.tick() > furthest) failure = found.what();
      furthest = std::max(furthest, run.tick());
      if (next_choice(groups, first_choice, start.old)) continue;
      break;
    }
    check_ending(run.old);
    return std::move(run.now);
  }
  throw Failure(failure, furthest - 1);
}

Take RecordedTest::carry(Run& run, bool draws) const {
  Take updated{.program = project_value_, .first = span().first, .end = span().end};
  if (span().snapshot.kind() != store::Kind::None) updated.snapshot = store::take_snapshot(*run.now);
  InputRecorder recorder;
  while (run.tick() < span().end) {
    run.feed(draws);
    recorder.record(*run.now, [&](RecordedEvent event) { updated.events.push_back(std::move(event)); });
    run.step();
  }
  return updated;
}

Take RecordedTest::carried_span() const {
  Run run(*this, pair_states());
  return carry(run, false);
}

std::unique_ptr<Machine> RecordedTest::update(bool draws) const {
  Run run(*this, pair_states());
  write_test(file_, carry(run, draws), *run.now);
  return std::move(run.now);
}

}  // namespace toco::suite
