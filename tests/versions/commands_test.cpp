// The commands for versions as a shell sees them, and with real git.
#include "tests/cli/command_line.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view first = "let speed = 5\nfn jump(v) = v * 2 + speed\nout o = jump(1)\n";

class Versions : public CommandLine {
 protected:
  Versions() { write("game.toco", first); }

  [[nodiscard]] std::string read(const std::string& name = "game.toco") const {
    return read_file(folder / name);
  }
  void run(const std::string& line) const {
    const Outcome outcome = shell(line);
    EXPECT_EQ(outcome.status, 0) << line << "\n" << outcome.out << outcome.err;
  }
  /// The branch `ice` and the current one, `main`, each with one edit.
  void diverge(const std::string& ours, const std::string& theirs) const {
    run("toco commit game.toco start && toco branch game.toco ice && sed -i '" + theirs +
        "' game.toco && toco commit game.toco icy && toco branch game.toco main && sed -i '" + ours +
        "' game.toco");
  }
};

TEST_F(Versions, AreNamedListedComparedAndRestored) {
  run("toco commit game.toco start && sed -i 's/\\* 2/* 3/' game.toco && toco commit game.toco higher");
  run("sed -i 's/jump/leap/; s/= 5/= 6/' game.toco");
  EXPECT_THAT(result("toco log game.toco"), ContainsRegex("higher \\[main\\]\n.*start\n$"));
  EXPECT_EQ(result("toco diff game.toco start higher"), "game.toco: fn jump\n  changed 2 → 3\n");
  EXPECT_THAT(result("toco diff game.toco"), AllOf(HasSubstr("5 → 6"), HasSubstr("renamed fn jump → leap")));
  EXPECT_THAT(
      result("toco log game.toco leap"),
      AllOf(ContainsRegex("jump → leap.*higher.*2 → 3.*start.*added +fn jump"), Not(HasSubstr("5 → 6"))));

  run("toco restore game.toco start leap");
  EXPECT_THAT(read(), testing::StartsWith("let speed = 6\nfn leap(v) = v * 2 + speed\nout o = leap(1)\n"));
  run("toco restore game.toco start");
  EXPECT_EQ(read(), first);
  run("toco restore game.toco main~2");
  EXPECT_THAT(read(), HasSubstr("fn leap(v) = v * 3"));
  EXPECT_THAT(failure(1, "toco restore game.toco highr"), HasSubstr("did you mean 'higher'?"));
}

TEST_F(Versions, KeepUnnamedChangesOnTheirBranchWithLineEnds) {
  write("game.toco", "use \"lib.toco\"\r\nout o = lib.k\r\n");
  write("lib.toco", "let k = 1\n");
  run("toco commit game.toco start && toco branch game.toco ice && sed -i s/1/2/ lib.toco && sed -i s/o\\ "
      "=/p\\ =/ game.toco");
  run("toco branch game.toco main");
  EXPECT_EQ(read() + read("lib.toco"), "use \"lib.toco\"\r\nout o = lib.k\r\nlet k = 1\n");
  run("toco branch game.toco ice");
  EXPECT_EQ(read() + read("lib.toco"), "use \"lib.toco\"\r\nout p = lib.k\r\nlet k = 2\n");
  EXPECT_THAT(result("toco branch game.toco"), ContainsRegex("\\* ice .*\n  main "));

  write("lib.toco", "let k = (\n");
  EXPECT_THAT(failure(1, "toco branch game.toco main"), HasSubstr("lib.toco:"));
  EXPECT_EQ(read("lib.toco"), "let k = (\n");
}

TEST_F(Versions, MergeBranches) {
  diverge("s/speed/pace/", "s/\\* 2/* speed/");
  EXPECT_EQ(result("toco merge game.toco ice"), "Merged 'ice' into 'main'.\n");
  EXPECT_EQ(read(), "let pace = 5\nfn jump(v) = v * pace + pace\nout o = jump(1)\n");
  EXPECT_THAT(result("toco merge game.toco ice"), HasSubstr("already"));
}

TEST_F(Versions, HoldAConflictUntilItIsResolvedOrAborted) {
  diverge("s/= 5/= 6/", "s/= 5/= 7/; s/(1)/(9)/");
  const Outcome merge = shell("toco merge game.toco ice");
  EXPECT_EQ(merge.status, 1);
  EXPECT_THAT(merge.out,
              ContainsRegex("1. game.toco: let speed.*ours +let speed = 6.*theirs +let speed = 7"));
  EXPECT_THAT(failure(1, "toco commit game.toco early"), HasSubstr("not resolved"));
  run("toco check game.toco && toco merge game.toco --abort");
  EXPECT_EQ(read(), "let speed = 6\nfn jump(v) = v * 2 + speed\nout o = jump(1)\n");

  run("! toco merge game.toco ice && toco resolve game.toco speed --theirs");
  EXPECT_EQ(read(), "let speed = 7\nfn jump(v) = v * 2 + speed\nout o = jump(9)\n");
  EXPECT_THAT(result("toco log game.toco"), AllOf(HasSubstr("(Merge 'ice') [main]"), HasSubstr("icy [ice]")));
}

TEST_F(Versions, RememberAssets) {
  const auto model = [](int size) {
    return "v 0 0 0\nv " + std::to_string(size) + " 0 0\nv 0 1 0\nf 1 2 3\n";
  };
  write("game.toco", "out o = asset(\"hero.obj\")\n");
  write("hero.obj", model(1));
  run("toco commit game.toco start && toco branch game.toco ice");
  write("hero.obj", model(2));
  EXPECT_EQ(result("toco diff game.toco"), "assets\n  changed hero.obj\n");
  run("toco branch game.toco main");
  EXPECT_EQ(read("hero.obj"), model(1));
  write("hero.obj", model(3));
  run("! toco merge game.toco ice");
  EXPECT_EQ(read("hero.obj"), model(3));
  run("toco resolve game.toco hero.obj --theirs");
  EXPECT_EQ(read("hero.obj"), model(2));
  run("rm hero.obj && toco restore game.toco start");
  EXPECT_EQ(read("hero.obj"), model(1));
}

class Git : public Versions {
 protected:
  /// Commits `ours` on top of one commit and `theirs` beside it, and merges them.
  [[nodiscard]] Outcome merge(const std::string& start, const std::string& ours,
                              const std::string& theirs) const {
    run(git +
        "git init -qb main && git config user.name T && git config user.email t@example.com && toco git "
        "setup && " +
        start + " && git add .gitattributes game.* && git commit -qm start && git checkout -qb other && " +
        theirs + " && git commit -qam theirs && git checkout -q main && " + ours +
        " && git commit -qam ours");
    return shell(git + "git merge --no-edit other");
  }

  /// Leaves out the settings of whoever runs the test.
  const std::string git =
      "export GIT_CONFIG_GLOBAL=/dev/null GIT_CONFIG_NOSYSTEM=1; unset GIT_DIR GIT_INDEX_FILE; ";
};

TEST_F(Git, MergesAndComparesTextsByTheirNodes) {
  EXPECT_EQ(merge("true", "sed -i s/speed/pace/ game.toco", "sed -i 's/\\* 2/* speed/' game.toco").status, 0);
  EXPECT_EQ(read(), "let pace = 5\nfn jump(v) = v * pace + pace\nout o = jump(1)\n");
  EXPECT_THAT(result(git + "git diff HEAD~1"), HasSubstr("game.toco: fn jump\n  rewired 2 → pace\n"));
  run("cp .gitattributes before && toco git setup && cmp before .gitattributes");
}

TEST_F(Git, StopsAtAConflictInAText) {
  EXPECT_EQ(merge("true", "sed -i s/5/6/ game.toco", "sed -i s/5/7/ game.toco").status, 1);
  EXPECT_EQ(result(git + "git diff --name-only --diff-filter=U"), "game.toco\n");
  run("toco resolve game.toco 1 --theirs && test ! -e game.tocodb");
  EXPECT_THAT(read(), testing::StartsWith("let speed = 7\nfn"));
}

TEST_F(Git, MergesByLinesWhereATextCannotBeRead) {
  EXPECT_EQ(merge("true", "sed -i s/5/6/ game.toco", "echo 'let (' >>game.toco").status, 0);
  EXPECT_THAT(read(), AllOf(HasSubstr("speed = 6"), HasSubstr("let (")));
}

TEST_F(Git, MergesProjectsWithTheirVersions) {
  const auto edit = [](const std::string& script, const std::string& name) {
    return "toco export game.tocodb t.toco && sed -i '" + script +
           "' t.toco && toco import t.toco game.tocodb && toco commit game.tocodb " + name;
  };
  EXPECT_EQ(merge("mv game.toco t.toco && toco import t.toco game.tocodb && toco commit game.tocodb start",
                  edit("s/= 5/= 6/", "faster"), edit("s/\\* 2/* 3/", "higher"))
                .status,
            0);
  run("toco export game.tocodb t.toco && toco commit game.tocodb both");
  EXPECT_EQ(read("t.toco"), "let speed = 6\nfn jump(v) = v * 3 + speed\nout o = jump(1)\n");
  EXPECT_THAT(result("toco log game.tocodb"), AllOf(HasSubstr("faster"), HasSubstr("higher [main-theirs]")));
  EXPECT_THAT(result(git + "git diff HEAD~1 HEAD"), HasSubstr("changed 2 → 3"));
  EXPECT_THAT(result(git + "git show other"), HasSubstr("\n+fn jump(v) = v * 3 + speed\n"));
}

}  // namespace
}  // namespace toco
