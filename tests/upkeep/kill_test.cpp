// A writer is killed again and again, in the middle of a script whose every act is one commit.
#include <array>
#include <chrono>
#include <csignal>
#include <set>

#include "tests/upkeep/fixture.h"

namespace toco::upkeep {
namespace {

enum class Act : std::uint8_t {
  Edit,
  Commit,
  Branch,
  Import,
  Switch,
  EditAgain,
  Merge,
  Delete,
  Asset,
  Collect
};
constexpr int acts = static_cast<int>(Act::Collect) + 1;

/// What a user can see of the project.
struct Seen {
  std::string code;
  std::string branch;
  bool has_side = false;
  int named_versions = 0;
  std::string asset;
  friend bool operator==(const Seen&, const Seen&) = default;
};

class Killing : public Upkeep {
 protected:
  static std::string program(int ours, int theirs) {
    return function("ours", ours) + function("theirs", theirs) + "let art = \"hero.png\"\n";
  }
  static store::Value asset(int round) { return noise(round, 6000); }

  void perform(int step) {
    const int round = step / acts + 1;
    const auto edit = [&](int ours) {
      if (!document) open("game.tocodb");
      retype(program(ours, round - 1));
    };
    switch (static_cast<Act>(step % acts)) {
      case Act::Edit: edit(2 * round - 1); break;
      case Act::Commit: repository().commit(std::to_string(round)); break;
      case Act::Branch: repository().start_branch("side"); break;
      case Act::Import: import(program(2 * round - 1, round)); break;
      case Act::Switch: repository().switch_branch("main"); break;
      case Act::EditAgain: edit(2 * round); break;
      case Act::Merge: repository().merge("side"); break;
      case Act::Delete: repository().delete_branch("side"); break;
      case Act::Asset: put_asset("hero.png", asset(round)); break;
      case Act::Collect: remove_garbage(project, Steps::Keep); break;
    }
  }

  static Seen after(int step) {
    const int round = step / acts + 1;
    const auto act = static_cast<Act>(step % acts);
    return {program(act < Act::EditAgain ? 2 * round - 1 : 2 * round,
                    act == Act::Import || act >= Act::Merge ? round : round - 1),
            act == Act::Branch || act == Act::Import ? "side" : "main",
            act >= Act::Branch && act < Act::Delete, act < Act::Commit ? round - 1 : round,
            asset(act < Act::Asset ? round - 1 : round).as_blob()};
  }

  [[nodiscard]] Seen seen() const {
    const auto [head, history] = repository().overview(false);
    return {stored_code(), head.branch, head.branches.contains("side"),
            static_cast<int>(std::ranges::count(history, false, &versions::Version::automatic)),
            form_of("hero.png").as_blob()};
  }
};

TEST_F(Killing, At200MomentsLosesNoAcknowledgedCommit) {
  import(program(0, 0));
  put_asset("hero.png", asset(0));
  // How long each act takes here, so that the kills fall inside them on any machine.
  std::array<double, acts> microseconds{};
  int done = 0;
  for (; done < acts; ++done) {
    const auto start = std::chrono::steady_clock::now();
    perform(done);
    microseconds.at(done) =
        std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
    ASSERT_TRUE(seen() == after(done)) << done;
  }
  document.reset();

  std::mt19937 random(11);
  for (int moment = 0; moment < 200; ++moment) {
    std::array<int, 2> ends{};
    ASSERT_EQ(pipe(ends.data()), 0);
    const int victim = done + static_cast<int>(random() % 3);
    const pid_t writer = spawn([&] {
      // It tells how many acts are done.
      for (int step = done; ::write(ends[1], &step, sizeof step) > 0 && !HasFailure(); ++step) {
        if (step > victim + 1) sleep(60);
        perform(step);
      }
    });
    close(ends[1]);
    while (::read(ends[0], &done, sizeof done) > 0 && done < victim) {
    }
    usleep(static_cast<useconds_t>(microseconds.at(victim % acts) * static_cast<double>(random() % 1500) /
                                   1000));
    kill(writer, SIGKILL);
    ASSERT_EQ(wait_for(writer), SIGKILL) << moment;
    while (::read(ends[0], &done, sizeof done) > 0) {
    }
    close(ends[0]);

    ASSERT_NO_THROW(verify(project)) << moment;
    const Seen found = seen();
    if (found != after(done - 1)) ++done;
    ASSERT_TRUE(found == after(done - 1)) << "moment " << moment << ", act " << done << ":\n" << found.code;
  }

  remove_garbage(project, Steps::Keep);
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(folder / ""), {}), 1);
  open("game.tocodb");
  std::set<std::string> undone{code()};
  while (document->undo()) undone.insert(code());
  for (int step = 0; step < done; step += static_cast<int>(Act::EditAgain))
    EXPECT_TRUE(undone.contains(after(step).code)) << step;
}

}  // namespace
}  // namespace toco::upkeep
