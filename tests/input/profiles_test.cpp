#include <gmock/gmock.h>

#include <filesystem>
#include <string>
#include <vector>

#include "runtime/input/settings_file.h"
#include "tests/runtime/process.h"
#include "vm/text_file.h"

namespace toco {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;

const ControlSettings known{{"Jump", "press"}, {"Walk About", "up"}};

std::string understood(const std::string& text, const ControlSettings& names = known) {
  const SettingsFile file(text, names);
  EXPECT_THAT(file.faults(), IsEmpty()) << text;
  std::string lines;
  for (const ControlSetting& setting : file.settings()) lines += to_line(setting) + "\n";
  return lines;
}

TEST(SettingsFile, ReadsLinesAsPeopleTypeThem) {
  for (const char* line : {"Jump=left_ctrl+digit_1,pad_a", "  JUMP :\tCtrl + 1; Pad A,  # mine",
                           "jump.press\tLeft-Ctrl + 1, padA",
                           "\u201cJump\u201d\u00a0= \u201cleft ctrl + 1\u201d, 'pad_a' // mine"}) {
    EXPECT_EQ(understood(line), "Jump = left_ctrl + digit_1, pad_a\n");
  }
  EXPECT_EQ(understood("walk_about.Up = None\n\n; note\nJump = a THEN b"),
            "Walk About.up = none\nJump = a then b\n");
  for (const char* amount : {"0.25", "0,25", "25 %", ".25", "2.5e-1"})
    EXPECT_EQ(understood(std::string("Jump.Dead Zone = ") + amount), "Jump.dead_zone = 0.25\n");
  EXPECT_EQ(understood("Jump.invert_y = TRUE"), "Jump.invert_y = yes\n");
}

TEST(SettingsFile, AnyNameSurvivesTheTrip) {
  for (const char* name :
       {"", " a", "a.b", "a = b", "#1", "x: y", "two\nlines", "\"q\"", "Ada\u2019s", "跳ぶ"}) {
    const ControlSetting setting{name, "up", {{{"w"}}}};
    EXPECT_THAT(SettingsFile(to_line(setting), {}).settings(), ElementsAre(setting)) << to_line(setting);
  }
}

TEST(SettingsFile, NamesInWindows1252StayApart) {
  EXPECT_EQ(understood("A\x96 = w\nA\x86 = s", {}), "A\u2013 = w\nA\u2020 = s\n");
}

TEST(SettingsFile, NamesEachFaultAndKeepsItsLine) {
  const std::string text =
      "Jump = spase\nJmup = a\nJump.dead_zone = 30\nWalk About = w\nJump space\nJump =\nJump = a +\n"
      "Jump = a\nJump = b # mine\n";
  SettingsFile file(text, known);
  EXPECT_THAT(
      file.faults(),
      ElementsAre(R"(1: the line is passed over: there is no key "spase"; did you mean "space"?)",
                  HasSubstr(R"(no action "Jmup"; did you mean "Jump"?)"),
                  HasSubstr(R"(from 0 to 0.95, and not "30")"), HasSubstr("write Walk About.up"),
                  HasSubstr("as in `Jump = space`"), HasSubstr("write `none`"), HasSubstr("a key is missing"),
                  "8: the line is passed over: line 9 sets the same thing"));
  EXPECT_EQ(file.text(), text);
  EXPECT_TRUE(file.set({"Jump", "press", {{{"c"}}}}));
  EXPECT_EQ(file.text(), text.substr(0, text.rfind("Jump")) + "Jump = c  # mine\n");
}

/// Headless runs of a game that rebinds Jump to the key of tick 1.
class Profiles : public testing::Test {
 protected:
  std::string run(std::vector<std::string> words) {
    words.insert(words.begin(), TOCO_BINARY);
    words.insert(words.end(), {"--headless", "--backend", "interp", "--print", "last"});
    Process process(sandbox, words);
    EXPECT_EQ(process.wait(), 0) << process.errors();
    errors = process.errors();
    return process.output();
  }

  std::string play(const std::vector<std::string>& more) {
    std::vector<std::string> words{"run", game};
    words.insert(words.end(), more.begin(), more.end());
    return run(words);
  }

  Sandbox sandbox;
  std::string errors;
  const fs::path folder = sandbox.folder / "profiles";
  const fs::path game = sandbox.write("game.toco", R"(
    use std.actions
    use std.input
    in who: event text
    let JUMP = actions.button("Jump", [input.Key.space, input.Key.pad_a])
    out controls = [actions.offer([JUMP]), actions.profile(who), actions.rebind(JUMP) when tick == 1]
    out keys = actions.label(JUMP)
    out jumps = counter(actions.pressed(JUMP))
  )");
  const fs::path rebinding = sandbox.write("rebind.jsonl", R"({"tick": 1, "input.keys": [["j"]]}
    {"tick": 2, "input.keys": []}
    {"tick": 3, "input.keys": [["j"]]})");
};

TEST_F(Profiles, MayBeSavedInWindows1252) {
  const fs::path french = sandbox.write("jeu.toco", R"(
    use std.actions
    use std.input
    let RUN = actions.button("Accélérer", [input.Key.r])
    out controls = [actions.offer([RUN])]
    out keys = actions.label(RUN)
  )");
  sandbox.write("player1.conf", "Acc\xe9l\xe9rer = \x93j\x94\r\n");
  EXPECT_EQ(run({"run", french, "--controls", sandbox.folder}), "{\"tick\": 0, \"keys\": \"J\"}\n");
  EXPECT_EQ(errors, "");
}

TEST_F(Profiles, ARebindingTakesEffectAndIsThereOnTheNextRun) {
  EXPECT_EQ(play({"--input", rebinding, "--controls", folder}),
            "{\"tick\": 3, \"keys\": \"J, Pad A\", \"jumps\": 1}\n");
  EXPECT_THAT(read_file(folder / "player1.conf"), EndsWith("#   Jump = space, pad_a\n\nJump = j, pad_a\n"));
  EXPECT_THAT(play({"--controls", folder}), HasSubstr("J, Pad A"));
  EXPECT_THAT(play({}), HasSubstr("Space, Pad A"));
}

TEST_F(Profiles, ARecordingReplaysAlikeWhateverTheFileSaysNow) {
  fs::create_directory(folder);
  sandbox.write("profiles/player1.conf", "\xef\xbb\xbfjump = K\r\n");
  const fs::path recording = sandbox.folder / "play.tocorec";
  const fs::path keys = sandbox.write("k.jsonl", R"({"tick": 3, "input.keys": [["k"]]})");
  const std::string played = play({"--input", keys, "--controls", folder, "--record", recording, "--hash"});
  EXPECT_THAT(played, HasSubstr(R"("jumps": 1)"));
  sandbox.write("profiles/player1.conf", "Jump = none\n");
  EXPECT_EQ(run({"replay", recording, "--hash"}), played);
}

TEST_F(Profiles, WithNoFilesASnapshotKeepsTheBindings) {
  play({"--input", rebinding, "--save", sandbox.folder / "save"});
  EXPECT_THAT(play({"--load", sandbox.folder / "save"}), HasSubstr("J, Pad A"));
}

TEST_F(Profiles, ANameStaysInsideTheFolder) {
  const fs::path keys = sandbox.write("who.jsonl", R"({"tick": 0, "who": "../Zoë"}
    {"tick": 1, "input.keys": [["j"]]})");
  play({"--input", keys, "--controls", folder});
  EXPECT_TRUE(fs::exists(folder / "%2E.%2FZoë.conf"));
  EXPECT_FALSE(fs::exists(folder / "player1.conf"));
}

TEST_F(Profiles, AFileThatCannotBeReadOrWrittenIsNamedAndLeftAlone) {
  fs::create_directory(folder);
  const std::string huge(100000, 'x');
  sandbox.write("profiles/player1.conf", huge);
  EXPECT_THAT(play({"--input", rebinding, "--controls", folder}), HasSubstr("J, Pad A"));
  EXPECT_THAT(errors, HasSubstr("player1.conf' is over 64 KiB"));
  EXPECT_EQ(read_file(folder / "player1.conf"), huge);

  EXPECT_THAT(play({"--input", rebinding, "--controls", game / "below"}), HasSubstr("J, Pad A"));
  EXPECT_THAT(errors, HasSubstr("the controls are not saved"));
}

}  // namespace
}  // namespace toco
