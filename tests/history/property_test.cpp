// Any mix of step, seek, branch, edit, save and load gives what a straight run of the same inputs gives.
#include <fmt/core.h>

#include <map>
#include <random>

#include "tests/history/support.h"
#include "vm/history.h"
#include "vm/store/encoding.h"
#include "vm/store/snapshot.h"
#include "vm/watch.h"

namespace toco {
namespace {

/// It changes arrays in every way that code can: by item, whole, by appending, and inside others.
const std::string common = R"(
  in poke: event i32
  in names: [text]
  state world = map(range(6000), i => {a: i, b: u8(i)})
  next world = scatter(world, map(range(3), k => {at: (poke + k * 2003) % 6001, value: {a: tick, b: u8(k)}}))
  state alias = world
  next alias = world when tick % 17 == 3
  state board = grid(70, 70, (x, y) => x)
  next board = map(board, v => v + 1) when tick % 23 == 0 else set(board, tick % 70, 69 - tick % 70, tick)
  state log = [0]
  next log = slice(log, 20, 99) when len(log) > 40 else log ++ [poke]
  state rows = map(range(3), i => {cells: range(1000), name: ""})
  let row = rows[tick % 3]
  next rows = set(rows, tick % 3, {cells: set(row.cells, poke % 1000, tick), name: names[0]})
  let ages = each(names, n => n, n => { state age = 0 next age = age + 1 return age })
  local state seen = 0
  next seen = seen + len(names)
  out shown = {ages, seen, hero, first: alias[0]}
)";
const std::array<std::string, 2> versions{
    common + "state hero = {x: 0} next hero = {x: hero.x + poke}",
    common +
        "state hero = {x: 0.0, hp: tick + len(names)} next hero = {hero with x: hero.x + dt} state extra = "
        "poke else 7",
};

/// All that reaches a machine on one tick.
struct Move {
  int version = -1;
  int poke = -1;
  int names = -1;
};
using Moves = std::vector<Move>;

struct Outcome {
  std::uint64_t hash = 0;
  std::string shown;
};

class Play {
 public:
  Play(const std::array<std::shared_ptr<Program>, 2>& programs, unsigned seed, std::size_t budget)
      : programs_(programs), random_(seed), machine_(programs[0]), history_(machine_, budget) {}

  void act() {
    const int choice = below(100);
    if (choice < 50) {
      step();
    } else if (choice < 65) {
      history_.keep_keyframe();
    } else if (choice < 77) {
      history_.seek(below(2) == 0 ? machine_.tick() - 1 : below(history_.end() + 2));
    } else if (choice < 83) {
      const std::vector<BranchInfo> all = history_.branches();
      const BranchInfo& branch = all[below(all.size())];
      history_.seek(branch.id, below(branch.end + 2));
    } else if (choice < 90) {
      history_.replay_tick();
    } else if (choice < 93) {
      feed(machine_, history_, random_move());  // Never stepped, and so no part of any run.
      history_.seek(machine_.tick());
    } else if (choice < 97) {
      saves_.push_back({store::to_stream(store::take_snapshot(machine_)), machine_.program(), past()});
    } else if (!saves_.empty()) {
      load(saves_[below(saves_.size())]);
    }
    outcomes_.push_back({past(), {hash(machine_), output(machine_, "shown")}});
  }

  /// Compares all that was seen with straight runs, which have no history.
  void check() const {
    for (std::size_t k = 0; k < outcomes_.size(); ++k) {
      const auto& [moves, outcome] = outcomes_[k];
      Machine straight(programs_[0], {.threads = 1});
      for (const Move& move : moves) {
        feed(straight, straight, move);
        straight.step();
      }
      ASSERT_EQ(outcome.hash, hash(straight)) << "after action " << k;
      ASSERT_THAT(outcome.shown, ::testing::AnyOf("absent", output(straight, "shown")))
          << "after action " << k;
    }
  }

  /// It ends the history's use.
  void expect_no_leak() {
    machine_.change_program(build("out nothing = 0"));
    machine_.heap().watches().drop_all();
    EXPECT_EQ(machine_.heap().live_bytes(), 0U);
  }

 private:
  struct Save {
    std::string bytes;
    std::shared_ptr<Program> program;
    Moves moves;
  };

  int below(std::size_t limit) { return static_cast<int>(random_() % limit); }

  Move random_move() {
    return {below(15) == 0 ? below(2) : -1, below(3) != 0 ? below(6000) : -1, below(4) == 0 ? below(9) : -1};
  }

  template <class Runner>
  void feed(Machine& machine, Runner& runner, const Move& move) const {
    if (move.names >= 0)
      give(machine, "names", fmt::format(R"(["{}", "{}"])", move.names / 3, move.names % 3));
    if (move.version >= 0) runner.change_program(programs_.at(move.version));
    if (move.poke >= 0) give(machine, "poke", std::to_string(move.poke));
  }

  /// The moves that lead to where the machine stands.
  Moves past() {
    const Moves& all = branches_[history_.branch().id];
    return {all.begin(), all.begin() + machine_.tick()};
  }

  void step() {
    Moves moves = past();
    feed(machine_, history_, moves.emplace_back(random_move()));
    history_.step();
    branches_[history_.branch().id] = std::move(moves);
  }

  void load(const Save& save) {
    history_.change_program(save.program);
    store::restore_snapshot(machine_, store::from_stream(save.bytes));
    history_.restart();
    branches_[history_.branch().id] = save.moves;
  }

  std::array<std::shared_ptr<Program>, 2> programs_;
  std::mt19937 random_;
  Machine machine_;
  History history_;
  std::map<BranchId, Moves> branches_;
  std::vector<Save> saves_;
  std::vector<std::pair<Moves, Outcome>> outcomes_;
};

void play_at_random(Backend backend, unsigned seeds, int actions) {
  const std::array programs{build(versions[0], backend), build(versions[1], backend)};
  constexpr std::array<std::size_t, 3> budgets{default_history_budget, 4 << 20, 300 << 10};
  for (unsigned seed = 0; seed < seeds; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Play play(programs, seed, budgets.at(seed % budgets.size()));
    for (int k = 0; k < actions; ++k) play.act();
    play.check();
    play.expect_no_leak();
  }
}

TEST(HistoryProperty, HoldsForMachineCode) { play_at_random(Backend::Cpu, 30, 400); }
TEST(HistoryProperty, HoldsForTheInterpreter) { play_at_random(Backend::Interpreter, 3, 60); }

}  // namespace
}  // namespace toco
