#include <gmock/gmock.h>

#include "tests/devices/rig.h"
#include "vm/text_file.h"

namespace toco {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The score is the tick, up to a limit.
std::string scoring(int limit) {
  return "use std.files\nlet score = min(tick, " + std::to_string(limit) + R"()
    in best: i32
    out files = [files.keep("best", score when score > best)]
    out best)";
}

class Files : public testing::Test, public Rig {
 protected:
  Files() { fs::create_directory(saves); }

  int toco(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), TOCO_BINARY);
    Process process(sandbox, arguments);
    const int status = process.wait();
    output = process.output();
    errors = process.errors();
    return status;
  }

  std::string output;
  std::string errors;
};

TEST_F(Files, ABestScoreIsKeptFromRunToRun) {
  start(scoring(5));
  run(8);
  EXPECT_EQ(out("best"), "5");
  EXPECT_EQ(read_file(saves / "best.json"), "5\n");
  start(scoring(3));
  run(2);
  EXPECT_EQ(out("best"), "5");
  run(8);
  EXPECT_EQ(read_file(saves / "best.json"), "5\n");
  EXPECT_THAT(warnings, IsEmpty());
}

TEST_F(Files, ARewindCannotLowerAKeptScore) {
  start(scoring(9));
  run(12);
  session->seek(2);
  run(1);
  EXPECT_EQ(out("best"), "9");
  EXPECT_EQ(read_file(saves / "best.json"), "9\n");
}

TEST_F(Files, AValueThatComesBeforeTheFileIsReadOnlyMakesANewOne) {
  const auto play = [&](const std::string& score) {
    start("use std.files\nin best: i32\nout files = [files.keep(\"best\", " + score + ") when tick == 0]");
    run(1);
  };
  play("7");
  session->finish_devices();
  EXPECT_EQ(read_file(saves / "best.json"), "7\n");
  play("2");
  run(2);
  EXPECT_EQ(read_file(saves / "best.json"), "7\n");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("give `keep` on every tick")));
}

TEST_F(Files, ADamagedSaveIsNamedAndSetAside) {
  sandbox.write("saves/best.json", "12x");
  start(scoring(2));
  run(4);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("cannot read 'best.json': this is not valid JSON")));
  EXPECT_EQ(read_file(saves / "best.json.damaged"), "12x");
  EXPECT_EQ(read_file(saves / "best.json"), "2\n");
}

TEST_F(Files, AKeptValueOfTheWrongTypeIsNotSaved) {
  start("use std.files\nin best: i32\nout files = [files.keep(\"best\", 1.5)]");
  run(4);
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("cannot write 'best.json': `best` needs a whole number")));
  EXPECT_FALSE(fs::exists(saves / "best.json"));
}

TEST_F(Files, OldSavesOutliveChangesToTheirType) {
  sandbox.write("saves/options.json", R"({"volume": 0.25, "gone": 1})");
  start(R"(use std.files
    in options: {volume: f32, speed: i32} = {volume: 1, speed: 3}
    in slot: event {volume: f32, names: [text]}
    out files = [files.keep("options", options when false), files.load("options.json", "slot") when tick == 0]
    out options
    out slot)");
  run(2);
  EXPECT_EQ(out("options"), R"({"speed": 3, "volume": 0.25})");
  EXPECT_EQ(out("slot"), R"({"names": [], "volume": 0.25})");
}

TEST_F(Files, ValuesComeBackAsTheyWereSaved) {
  struct Case {
    std::string type, value, path;
  };
  const std::string rows =
      R"([{at: vec2(0.1, -1e20), name: " a,\"b\"\n;é", kind: Kind.big(2), tags: [1], on: true},
                               {at: vec2(1.234, 0), name: "", kind: Kind.small, tags: [], on: false}])";
  const std::string table = "[{at: vec2, name: text, kind: Kind, tags: [i64], on: bool}]";
  for (const auto& [type, value, path] :
       std::vector<Case>{{table, rows, R"("a/b/c.json")"},
                         {table, rows, R"("t.csv")"},
                         {table, rows, R"("t.tsv")"},
                         {table, "[]", R"("t.csv")"},
                         {"[i32, 2]", "grid(3, 2, (x, y) => x - y)", R"("g.csv")"},
                         {"[[text]]", R"([["a;b", ""], [""], ["|"]])", R"("r.csv")"},
                         {"[{n: text}]", R"([{n: ""}, {n: "b"}])", R"("n.csv")"},
                         {"[f32]", "[1.5, 2]", R"("f.csv")"},
                         {"text", R"("\"two\"\nlines\n")", R"("n.txt")"},
                         {"text", R"("\"two\"")", R"("n.json")"},
                         {"Kind", "Kind.small", R"("k.sav")"},
                         {"Kind", "Kind.big(1)", R"("k.sav")"},
                         {"u64", "18446744073709551615", R"("u")"},
                         {"[u8]", "[0, 13, 10, 255]", R"("b.bin")"}}) {
    SCOPED_TRACE(path + ": " + type);
    const std::string format = type == "[u8]" ? "files.Format.bytes" : "files.Format.auto";
    start("use std.files\ntype Kind = enum {small, big: i32}\nin back: event " + type +
          "\nlet value: " + type + " = " + value + "\nlet path = " + path + "\nlet format = " + format + R"(
      out files = [files.save(path, value, format), files.load(path, "back", format)] when tick == 0
      out same = back == value)");
    run(2);
    EXPECT_EQ(out("same"), "true");
  }
  EXPECT_THAT(warnings, IsEmpty());
  EXPECT_EQ(read_file(saves / "g.csv"), "0,1,2\n-1,0,1\n");
  EXPECT_EQ(read_file(saves / "b.bin"), std::string("\0\r\n\xff", 4));
}

TEST_F(Files, FailuresAreValues) {
  sandbox.write("project/bad.json", "{\n  \"n\": 1,\n}");
  sandbox.write("project/other.json", R"({"m": 1})");
  start(R"(use std.files
    in data: event {n: i32}
    out files = [
      [files.read("none.json", "data")], [files.read("../secret", "data")], [files.read("bad.json", "data")],
      [files.read("other.json", "data")], [files.read("bad.json", "date")], [files.write("new.json", 1)],
      [files.watch("bad.json", "data")], [files.save("t.csv", {n: 1})],
    ][tick]
    out result = "{files.results()[0].status}: {files.failure()}")");
  run(1);
  for (const char* expected :
       {"missing: cannot read 'none.json': there is no such file",
        "denied: cannot read '../secret': it is outside",
        ("malformed: cannot read 'bad.json': this is not valid JSON at line 3, column 1: remove the last "
         "comma"),
        "malformed: cannot read 'other.json': `data` lacks its field `n`",
        R"(failed: cannot read 'bad.json': the program has no input "date"; did you mean "data"?)",
        "denied: cannot write 'new.json': a program may only read its project", "remove `event` from `data`",
        "malformed: cannot write 't.csv': a table is made from an array"}) {
    run(1);
    EXPECT_THAT(out("result"), HasSubstr(expected));
  }
  EXPECT_EQ(warnings.size(), 8);
}

TEST_F(Files, ListsAndRemoves) {
  start(R"(use std.files
    in names: event [text]
    out files = [files.save("b", 1), files.save("a/x", 1), files.save("c", 1), files.list("names"), files.remove("b"),
                 files.list("names"), files.list("names", "nowhere")] when tick == 0
    out names)");
  run(1);
  for (const char* expected : {R"(["a/", "b", "c"])", R"(["a/", "c"])", "[]", "absent"}) {
    run(1);
    EXPECT_EQ(out("names"), expected);
  }
}

TEST_F(Files, ReplayedTicksNeitherReadNorWrite) {
  sandbox.write("project/n.txt", "4");
  start(R"(use std.files
    in n: i32
    out files = [files.read("n.txt", "n") when tick == 0, files.save("copy", n) when tick == 2]
    out n)");
  run(4);
  fs::remove(project / "n.txt");
  ASSERT_TRUE(fs::remove(saves / "copy"));
  session->seek(0);
  while (session->replay_tick()) {
  }
  run(1);
  EXPECT_EQ(out("n"), "4");
  EXPECT_FALSE(fs::exists(saves / "copy"));
}

TEST_F(Files, ARewindToBeforeAnAnswerGetsAnother) {
  sandbox.write("project/n.txt", "4");
  start(R"(use std.files
    in n: event i32
    out files = [files.save("x", 1), files.read("n.txt", "n")] when tick == 0
    out n
    out ended = len(files.results()))");
  run(4);
  ASSERT_TRUE(fs::remove(saves / "x"));
  session->seek(1);
  run(1);
  EXPECT_EQ(out("n") + " " + out("ended"), "4 2");
  EXPECT_FALSE(fs::exists(saves / "x"));
  run(3);
  session->seek(2);
  run(1);
  EXPECT_EQ(out("n") + " " + out("ended"), "absent 0");
}

TEST_F(Files, AWatchedFileIsFollowedThroughChangesAndEdits) {
  const std::string rest = "\nuse std.files\nout files = [files.watch(\"t.csv\", \"rows\")]\nout rows";
  const auto comes_to = [&](const std::string& rows) {
    return eventually([&] { return run(1), out("rows") == rows; });
  };
  options.live = true;
  start("in rows: [{a: i32}]" + rest);
  ASSERT_TRUE(eventually([&] { return run(1), !warnings.empty(); }));
  replace_file(project / "t.csv", "a,b\n1,2\n");
  EXPECT_TRUE(comes_to(R"([{"a": 1}])"));
  replace_file(project / "t.csv", "a,b\n30,4\n");
  EXPECT_TRUE(comes_to(R"([{"a": 30}])"));
  session->change_program(build("in rows: [{a: i32, b: i32}]" + rest));
  run(1);
  EXPECT_EQ(out("rows"), R"([{"a": 30, "b": 4}])");
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("no such file")));
}

TEST_F(Files, BackgroundWritesAreAllDoneByTheEnd) {
  options.live = true;
  start("use std.files\nout files = [files.save(\"n{tick % 2}\", tick)]");
  run(200);
  session->finish_devices();
  EXPECT_EQ(read_file(saves / "n0") + read_file(saves / "n1"), "198\n199\n");
  EXPECT_EQ(std::distance(fs::directory_iterator(saves), {}), 2);
}

TEST_F(Files, AWriteThatFailsOnTheLastTickFailsTheRun) {
  start("use std.files\nout files = [files.save(\"../x\", 1)]");
  run(1);
  EXPECT_THROW(session->finish_devices(), Error);
}

TEST_F(Files, TheCommandLineGivesTheFoldersAndAReplayTouchesNone) {
  sandbox.environment["XDG_DATA_HOME"] = sandbox.folder / "data";
  const auto game = sandbox.write("project/my game.toco", R"(use std.files
    in note: text
    out files = [files.read("../notes/a.txt", "note") when tick == 0, files.save("n.txt", note) when tick == 1]
    out note)");
  fs::create_directory(sandbox.folder / "notes");
  sandbox.write("notes/a.txt", "hello");
  const std::string recording = sandbox.folder / "play.tocorec";
  const std::string last = "{\"tick\": 2, \"note\": \"hello\"}\n";
  ASSERT_EQ(toco({"run", game, "--headless", "--ticks", "3", "--save-folder", saves}), 0) << errors;
  EXPECT_THAT(errors, HasSubstr("--allow PATH"));
  EXPECT_EQ(read_file(saves / "n.txt"), "");

  ASSERT_EQ(toco({"run", game, "--headless", "--ticks", "3", "--print", "last", "--record", recording,
                  "--allow", sandbox.folder / "notes"}),
            0);
  EXPECT_EQ(output + errors, last);
  EXPECT_EQ(read_file(sandbox.folder / "data/toco/my game/n.txt"), "hello");

  fs::remove_all(sandbox.folder / "notes");
  fs::remove_all(sandbox.folder / "data");
  ASSERT_EQ(toco({"replay", recording, "--headless", "--print", "last"}), 0);
  EXPECT_EQ(output + errors, last);
  EXPECT_FALSE(fs::exists(sandbox.folder / "data"));
}

TEST_F(Files, AProgramsOwnOutputsOfThoseNamesPrint) {
  const auto game = sandbox.write("old.toco", R"(type Level = enum {info}
    out files = ["a"]
    out log = [{level: Level.info, message: "b"}])");
  ASSERT_EQ(toco({"run", game, "--headless"}), 0);
  EXPECT_EQ(output + errors, R"({"tick": 0, "files": ["a"], "log": [{"level": "info", "message": "b"}]})"
                             "\n");
}

TEST_F(Files, TheLogGoesToStandardError) {
  const auto game = sandbox.write("game.toco", R"(use std.log
    out log = [log.value("n", tick) when tick == 0, log.warning("low") when tick == 1])");
  ASSERT_EQ(toco({"run", game, "--headless", "--ticks", "2"}), 0);
  EXPECT_EQ(output, "{\"tick\": 0}\n{\"tick\": 1}\n");
  EXPECT_EQ(errors, "[tick 0] n = 0\n[tick 1] warning: low\n");
}

TEST_F(Files, TheLogIsCutShortAndIsNotRepeated) {
  std::vector<std::string> lines;
  options.log = [&](const LogEntry& entry) { lines.push_back(to_string(entry)); };
  start("use std.log\nout log = map(range(150), i => log.error(i))");
  run(1);
  session->seek(0);
  session->replay_tick();
  ASSERT_EQ(lines.size(), 101);
  EXPECT_EQ(lines[99] + lines[100], "[tick 0] error: 99[tick 0] and 50 more");
}

}  // namespace
}  // namespace toco
