// `toco build` and the games that it makes, as a shell sees them.
#include "compiler/build/game.h"

#include "compiler/build/data_files.h"
#include "compiler/build/source.h"
#include "compiler/text/load.h"
#include "tests/cli/command_line.h"
#include "vm/image.h"

namespace toco {
namespace {

namespace fs = std::filesystem;
using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

/// Kernels, enums, texts, a state with no constant start, and inputs.
constexpr std::string_view cloud = R"(type Mood = enum {calm, wild: f32}
in push: event f32
in name: text
state xs = map(range(5000), i => f32(i))
state mood = Mood.calm
next xs = map(xs, x => sqrt(x + (push else 0.5)) + sin(x))
next mood = Mood.wild(push)
out total = sum(xs)
out words = "{name} is {mood}"
)";

constexpr std::string_view triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

class Shipping : public CommandLine {
 protected:
  Shipping() {
    setenv("XDG_DATA_HOME", (folder / "data-home").c_str(), 1);
    write("cloud.toco", cloud);
    write("push.jsonl", R"({"tick": 1, "push": 2.5, "name": "é"})"
                        "\n"
                        R"({"tick": 5, "push": 7})");
  }

  void write_in_folder(const std::string& name, std::string_view bytes) const {
    fs::create_directories((folder / name).parent_path());
    write(name, bytes);
  }

  /// Gives what it said.
  std::string build(const std::string& words) const {
    const Outcome outcome = shell("toco build " + words);
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "");
    return outcome.err;
  }
};

TEST_F(Shipping, AGameGivesTheBitsOfTheJitAtEveryWidth) {
  EXPECT_THAT(build("cloud.toco"), StartsWith("built 'cloud': "));
  const std::string options = " --headless --hash --input push.jsonl --ticks 8";
  const std::string expected = result("toco run cloud.toco" + options);
  EXPECT_THAT(expected, HasSubstr("é is"));
  EXPECT_EQ(result("env -i ./cloud" + options), expected);
  EXPECT_EQ(result("./cloud --threads 3 --backend cpu" + options), expected);
  constexpr const char* levels[] = {"sse2", "avx2", "avx512"};
  for (int level = 0; level < 3; ++level) {
    const std::string line = "./cloud" + options + " --simd " + levels[level];
    if (level <= static_cast<int>(best_vector_level())) {
      EXPECT_EQ(result(line), expected) << line;
    } else {
      EXPECT_THAT(failure(1, line), HasSubstr("this processor has no AVX"));
    }
  }
}

TEST_F(Shipping, AGameNeedsOnlyTheCLibrarySdlAndVulkan) {
  EXPECT_EQ(shell(R"(PATH=/nowhere toco build sum.toco)").status, 0);
  EXPECT_EQ(result(R"(readelf -d sum | sed -n 's/.*NEEDED.*\[\(lib.*\)\]/\1/p' | LC_ALL=C sort | xargs)"),
            "libSDL2-2.0.so.0 libc.so.6 libm.so.6 libvulkan.so.1\n");
  EXPECT_THAT(result("./sum --licenses"),
              AllOf(HasSubstr("MIT License"), HasSubstr("FreeType"), HasSubstr("Inter")));
  EXPECT_THAT(result("./sum --version"), StartsWith("sum (program "));
  EXPECT_THAT(result("./sum --help"),
              AllOf(HasSubstr("rewinding (default: off)"), Not(HasSubstr("--no-cache"))));
  EXPECT_THAT(failure(2, "./sum --tick 3"), HasSubstr("did you mean '--ticks'?"));
  EXPECT_THAT(failure(1, "./sum --headless --save sum"), HasSubstr("would overwrite"));
}

TEST_F(Shipping, TheSameInputBuildsTheSameBytesWhereverItLies) {
  for (const std::string place : {"here/", "there and far/away/"}) {
    write_in_folder(place + "game.toco",
                    "use \"lib/big.toco\"\nout n = big.cells\nout model = asset(\"a.obj\")\n");
    write_in_folder(place + "lib/big.toco",
                    "state g = [0]\nnext g = range(tick * 2000000000)\nlet cells = len(g)\n");
    write_in_folder(place + "a.obj", triangle);
  }
  build("here/game.toco --with-source -o one");
  EXPECT_EQ(
      shell(
          R"(cd /; toco build "$TEST_FOLDER/there and far/away/game.toco" --with-source -o "$TEST_FOLDER/two")")
          .status,
      0);
  const std::string game = read_file(folder / "one");
  EXPECT_TRUE(game == read_file(folder / "two"));
  EXPECT_EQ(game.find((folder / "").string()), std::string::npos);
  EXPECT_EQ(game.find(TOCO_SOURCE_DIR "/"), std::string::npos);
  // The error unwinds through the program's code.
  EXPECT_THAT(failure(1, "./two --headless --ticks 2 --print none"),
              StartsWith("lib/big.toco:2:10: error[limit]"));
}

TEST_F(Shipping, SnapshotsAndRecordingsPassBothWays) {
  build("cloud.toco -o game");
  const std::string play = " --headless --hash --input push.jsonl";
  const std::string all = result("toco run cloud.toco --record jit.rec --ticks 8" + play);
  EXPECT_EQ(result("./game --record game.rec --ticks 8" + play), all);
  EXPECT_EQ(result("./game --ticks 3 --save s" + play + "; toco run cloud.toco --load s --ticks 2 --save s" +
                   play + "; ./game --load s --ticks 3" + play),
            all);

  const std::string replay = " --headless --hash";
  EXPECT_EQ(result("./game --replay jit.rec" + replay), all);
  EXPECT_EQ(result("./game --replay game.rec" + replay), all);
  EXPECT_EQ(read_file(folder / "game.rec").find("xs"), std::string::npos);
  EXPECT_THAT(failure(1, "toco replay game.rec" + replay), HasSubstr("--program cloud.toco"));
  EXPECT_THAT(failure(2, "./game --replay game.rec --ticks 2"),
              HasSubstr("--ticks does not go with --replay"));

  // Neither a name, a comment nor being in a project changes what a program computes.
  write("renamed.toco", "# A remark.\n\n" + std::string(cloud));
  EXPECT_EQ(result("toco replay game.rec --program renamed.toco" + replay), all);
  EXPECT_EQ(result("toco import cloud.toco c.tocodb; toco replay game.rec --program c.tocodb" + replay), all);
  EXPECT_THAT(shell("toco test cloud.toco --add game.rec").out, HasSubstr("1 passed, 0 failed"));
}

TEST_F(Shipping, ARecordingOfAnotherProgramIsPlayedWithAWarning) {
  build("sum.toco");
  write("other.toco",
        "in add: event i32\nstate total = 1\nnext total = total + add\nout total\nout sound = tick\n");
  EXPECT_EQ(result("./sum --headless --input in.jsonl --print none --record sum.rec;"
                   "toco run other.toco --headless --input in.jsonl --print none --record other.rec"),
            "");
  const Outcome here = shell("toco replay sum.rec --program other.toco --headless --print last");
  EXPECT_EQ(here.out, "{\"tick\": 2, \"total\": 3}\n");
  EXPECT_THAT(here.err, AllOf(StartsWith("warning: "), HasSubstr("'other.toco' differs")));
  const Outcome there = shell("./sum --replay other.rec --headless --print last");
  EXPECT_EQ(there.out, "{\"tick\": 2, \"total\": 2}\n");
  EXPECT_THAT(there.err, StartsWith("warning: the recording is of another version"));
}

TEST_F(Shipping, AFailedBuildNamesItsCauseAndLeavesTheEarlierGame) {
  write("game", "earlier");
  write("bad.toco", "out x = nothing\n");
  write("art.toco", "out a = asset(\"gone.png\")\nout b = asset(\"torn.png\")\n");
  write("torn.png", "\x89PNG\r\n\x1a\nno more");
  write("linker", "#!/bin/sh\necho 'out of luck' >&2\nexit 1\n");
  const std::pair<std::string, std::string> cases[] = {
      {"toco build bad.toco -o game", "error[unknown-name]"},
      {"toco build art.toco -o game", "the asset 'gone.png' is missing"},
      {"toco build art.toco -o game", "torn.png"},
      {"toco build art.toco -o torn.png", "the build reads that file"},
      {"toco build sum.toco -o sum.toco", "that is the name of a program"},
      {"toco build sum.toco -o linker/deep/game", "'linker' is no folder"},
      {"toco build sum.toco -o .", "it is a folder"},
      {"toco build sum.toco -o /dev/full", "No space left"},
      {"toco build sum.toco -o game --data gone", "there is no such file or folder"},
      {"toco build sum.toco -o game --data ..", "it is not in the folder of the program"},
      {"TOCO_LLD=./gone toco build sum.toco -o game", "the linker './gone' does not start"},
      {"chmod +x linker; TOCO_LLD=./linker toco build sum.toco -o game", "out of luck"},
  };
  for (const auto& [line, cause] : cases) EXPECT_THAT(failure(1, line), HasSubstr(cause)) << line;
  EXPECT_EQ(read_file(folder / "game"), "earlier");
  EXPECT_THAT(failure(1, "toco build bad.toco -o new/deep/game"), HasSubstr("error[unknown-name]"));
  EXPECT_FALSE(std::filesystem::exists(folder / "new"));
  build("sum.toco -o new/deep/game");
  EXPECT_EQ(result("new/deep/game --headless"), "{\"tick\": 0, \"total\": 0}\n");
}

TEST_F(Shipping, AGameCarriesTheDataThatItReads) {
  write_in_folder("project/game.toco", R"(use std.files
in speed: i32
in level: [i32]
in extra: text
in which: text
out files = [
  files.read("speed.json", into: "speed") when tick == 0,
  files.read("levels/{tick + 2}.json", into: "level") when tick == 0,
  files.read("{which}.txt", into: "extra") when tick == 0,
]
out all = "{speed} {level} {extra}"
)");
  write_in_folder("project/levels/2.json", "[4, 5]");
  write("project/speed.json", "3");
  write("project/note.txt", "hello");
  write("project/private.txt", "unnamed");
  write("which.jsonl", R"({"tick": 0, "which": "note"})");
  EXPECT_THAT(build("project/game.toco -o game --data project/note.txt"),
              HasSubstr("its data: levels/2.json, note.txt, speed.json\n"));
  EXPECT_EQ(result("rm -r project; ./game --headless --input which.jsonl --ticks 3 --print last"),
            "{\"tick\": 2, \"all\": \"3 [4, 5] hello\"}\n");
}

TEST_F(Shipping, TextsNameOnlyPlainFilesInsideTheProject) {
  for (const char* name : {"p/a.csv", "p/.secret", "p/maps/one.json", "p/maps/old/two.json", "p/maps/.git/x",
                           "p/maps/code.toco", "p/text/day1.txt", "p/text/night1.txt"})
    write_in_folder(name, "");
  fs::create_symlink("../../sum.toco", folder / "p/maps/out.json");
  const auto named = [&](const std::vector<std::string>& texts) {
    return build::named_files(folder / "p/", texts);
  };
  EXPECT_THAT(named({"./a.csv", "maps/", "text/day"}),
              ElementsAre("a.csv", "maps/old/two.json", "maps/one.json", "text/day1.txt"));
  EXPECT_THAT(named({"", ".", "./", "/", "maps", "maps/../", ".secret", "../in.jsonl", "maps/out.json"}),
              ElementsAre());
}

TEST_F(Shipping, AGameLooksAndSoundsAsUnderTocoRun) {
  fs::copy(fs::path(TOCO_SOURCE_DIR) / "examples", folder / "examples", fs::copy_options::recursive);
  const std::pair<std::string, std::string> cases[] = {
      {"raymarch", "--screenshot"}, {"meadow", "--screenshot"}, {"sounds", "--ticks 30 --wav"}};
  for (const auto& [name, option] : cases) {
    build("examples/" + name + ".toco -o " + name);
    EXPECT_EQ(
        result("toco run examples/" + name + ".toco --headless --print none " + option + " " + name + ".jit"),
        "");
  }
  fs::remove_all(folder / "examples");
  for (const auto& [name, option] : cases)
    EXPECT_EQ(
        result("./" + name + " --headless --print none " + option + " built && cmp built " + name + ".jit"),
        "");
}

TEST_F(Shipping, PongIsUnderEightMegabytes) {
  fs::copy(fs::path(TOCO_SOURCE_DIR) / "examples/pong.toco", folder / "pong.toco");
  build("pong.toco");
  EXPECT_LT(fs::file_size(folder / "pong"), 8'000'000U);
}

TEST_F(Shipping, KernelsRunOnADevice) {
  write("ints.toco", "state xs = range(5000)\nnext xs = map(xs, x => x * 3 + tick)\nout total = sum(xs)\n");
  build("ints.toco --backend gpu");
  const std::string expected = result("toco run ints.toco --headless --hash --ticks 3 --backend cpu");
  EXPECT_EQ(result("./ints --headless --hash --ticks 3"), expected);
  const std::string no_driver =
      "VK_ICD_FILENAMES=/dev/null VK_DRIVER_FILES=/dev/null ./ints --headless --hash --ticks 3";
  EXPECT_THAT(failure(1, no_driver), HasSubstr("needs a Vulkan device"));
  EXPECT_EQ(result(no_driver + " --backend cpu"), expected);
}

TEST_F(Shipping, TheSourceComesOutAsAProjectAndOverwritesNothing) {
  write_in_folder("p/game.toco", std::string(cloud) + "out model = asset(\"art/a.obj\")\n");
  write_in_folder("p/art/a.obj", triangle);
  write_in_folder("game-source/mine", "kept");
  Diagnostics diagnostics;
  const Project project = load_project(folder / "p/game.toco", diagnostics);
  std::vector<float> steps;
  build::GameOptions options{.output = folder / "game",
                             .progress = [&](const std::string&, float done) { steps.push_back(done); }};
  ASSERT_TRUE(build::build_game(project, options, diagnostics));
  EXPECT_TRUE(std::ranges::is_sorted(steps) && steps.back() == 1);
  EXPECT_THAT(failure(1, "toco edit ./game"), HasSubstr("it was built without --with-source"));
  options.with_source = true;
  ASSERT_TRUE(build::build_game(project, options, diagnostics));
  fs::remove_all(folder / "p");

  const build::Extracted first = build::extract_source(folder / "game");
  EXPECT_TRUE(first.is_new);
  EXPECT_EQ(first.project, folder / "game-source-2/game.tocodb");
  EXPECT_EQ(read_file(folder / "game-source-2/art/a.obj"), triangle);
  const build::Extracted again = build::extract_source(folder / "game");
  EXPECT_FALSE(again.is_new);
  EXPECT_EQ(again.project, first.project);
  EXPECT_EQ(result("ls game-source"), "mine\n");

  const std::string played = result("./game --headless --hash --input push.jsonl --record r");
  EXPECT_EQ(result("toco replay r --program game-source-2/game.tocodb --headless --hash"), played);
  EXPECT_EQ(result("toco replay r --program game --headless --hash"), played);
  EXPECT_THAT(failure(1, "head -c 100000 game >cut; toco edit cut"), HasSubstr("cut short"));
}

TEST_F(Shipping, AnImageKeepsTypesOnceAndApart) {
  ProgramInfo info{.types = std::make_shared<TypeTable>(), .memory_words = 9};
  const Type* mood = info.types->enumeration("Mood", {{"calm"}, {"wild", info.types->text()}});
  const Type* twin = info.types->enumeration("Mood", {{"calm"}, {"wild", info.types->text()}});
  // Spelled out, this would have 2^40 parts.
  const Type* deep = mood;
  for (int level = 0; level < 40; ++level)
    deep = info.types->array(info.types->record({{"a", deep}, {"b", deep}}), 2);
  info.text_types = {mood, twin, deep, mood};
  info.states.push_back({{"s", mood, 3}, {~std::uint64_t{0}}, true, std::vector<Word>{1, 0}});
  const std::string bytes = flatten_info(info);
  const ProgramInfo read = unflatten_info(bytes);
  EXPECT_EQ(flatten_info(read), bytes);
  EXPECT_EQ(read.text_types[0], read.text_types[3]);
  EXPECT_NE(read.text_types[0], read.text_types[1]);
  EXPECT_EQ(read.states[0].type, read.text_types[0]);
  EXPECT_EQ(read.states[0].key, info.states[0].key);
  EXPECT_EQ(read.states[0].initial, info.states[0].initial);
  EXPECT_THROW(unflatten_info(std::string_view(bytes).substr(0, bytes.size() / 2)), Error);
}

}  // namespace
}  // namespace toco
