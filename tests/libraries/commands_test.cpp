// Libraries as a shell sees them, with real git and local repositories.
#include <csignal>
#include <filesystem>

#include "compiler/libraries/library.h"
#include "tests/cli/command_line.h"

namespace toco {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr std::string_view game = R"(use "libraries/shapes/area.toco"

let spare = area.cube(2)

out o = area.square(3)
)";
constexpr std::string_view area =
    "use \"parts/unit.toco\"\n\nfn square(x) = x * x * unit.one\nfn cube(x) = x * x * x\n";
constexpr std::string_view triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

/// The library `shapes`, and the program `g/game.toco` that is to use it.
class Libraries : public CommandLine {
 protected:
  Libraries() {
    for (const char* name : {"g", "shapes/parts"}) std::filesystem::create_directories(folder / name);
    write("g/game.toco", game);
    write("shapes/area.toco", area);
    write("shapes/parts/unit.toco", "let one = 1\n");
    write("shapes/extra.toco", "let mesh = asset(\"parts/flat.obj\")\nlet k = 7\n");
    write("shapes/parts/flat.obj", triangle);
  }

  [[nodiscard]] std::string read(const std::string& name) const { return read_file(folder / name); }
  [[nodiscard]] bool has(const std::string& name) const { return std::filesystem::exists(folder / name); }

  /// Gives all that it prints.
  std::string run(const std::string& line, int status = 0) const {  // NOLINT(modernize-use-nodiscard)
    const Outcome outcome = shell(
        "export GIT_CONFIG_GLOBAL=/dev/null GIT_AUTHOR_NAME=a GIT_COMMITTER_NAME=a EMAIL=a@localhost; " +
        line);
    EXPECT_EQ(outcome.status, status) << line << "\n" << outcome.out << outcome.err;
    return outcome.out + outcome.err;
  }
  /// The value of the output `o`.
  [[nodiscard]] std::string output(const std::string& file) const {
    const std::string line = shell("toco run " + file + " --headless --ticks 1 --backend interp").out;
    const std::size_t start = line.find("\"o\": ");
    return start == std::string::npos ? "none"
                                      : line.substr(start + 5, line.find_first_of(",}", start) - start - 5);
  }
  void set_unit(int one) const { write("shapes/parts/unit.toco", "let one = " + std::to_string(one) + "\n"); }
};

/// The same for a text and for a project alone, whose path is `$F`.
class EitherKind : public Libraries, public testing::WithParamInterface<const char*> {
 protected:
  EitherKind() {
    setenv("F", GetParam(), 1);
    if (std::string_view(GetParam()).ends_with("db")) run("toco import g/game.toco $F && rm g/game.toco");
    run("toco lib add $F shapes");
  }
};

INSTANTIATE_TEST_SUITE_P(Libraries, EitherKind, testing::Values("g/game.toco", "g/game.tocodb"),
                         [](const auto& each) { return each.index == 0 ? "Text" : "Project"; });

TEST_P(EitherKind, WorksWhenTheSourceIsGone) {
  run("rm -r shapes");
  EXPECT_EQ(output("$F"), "9");
  EXPECT_THAT(run("toco lib list $F"),
              AllOf(HasSubstr("../shapes\n"), HasSubstr("shapes/area.toco\"  # in use"),
                    HasSubstr("shapes/extra.toco\"\n"), Not(HasSubstr("edited"))));
  EXPECT_THAT(run("toco lib update $F --yes", 1), HasSubstr("stays as it is: there is no folder or file"));
  run("toco run $F --headless --ticks 1 --record play.tocorec && rm -r g");
  EXPECT_THAT(run("toco replay play.tocorec --headless"), HasSubstr("\"o\": 9"));
}

TEST_P(EitherKind, AnUpdateShowsItsDiffAndWhatItBreaksFirst) {
  EXPECT_THAT(run("toco lib update $F"), HasSubstr("up to date"));
  write("shapes/area.toco", "fn square(x) = x * x * 2\nfn volume(x) = x * x * x\n");
  write("shapes/parts/flat.obj", std::string(triangle) + "f 3 2 1\n");
  EXPECT_THAT(run("toco lib update $F", 1),
              AllOf(HasSubstr("renamed fn cube → volume"), HasSubstr("changed parts/flat.obj"),
                    HasSubstr("1 new error:"), HasSubstr(":3:13: error[unknown-name]"),
                    HasSubstr("Nothing was changed")));
  EXPECT_EQ(output("$F"), "9");
  run("toco lib update $F shapes --yes && sed -i s/volume/cube/ shapes/area.toco && toco check $F", 1);
  EXPECT_THAT(run("toco lib update $F --yes && toco check $F"), HasSubstr("no new error"));
  EXPECT_EQ(output("$F"), "18");
}

TEST_P(EitherKind, ARemovedLibraryIsOneErrorOnEachNodeAndHealsWhenItReturns) {
  EXPECT_THAT(run("toco lib remove $F shapes", 1), HasSubstr("3 new errors"));
  EXPECT_EQ(output("$F"), "9");
  run("toco commit $F start && toco lib remove $F shapes --yes");
  EXPECT_FALSE(has("g/libraries"));
  EXPECT_EQ(run("toco check $F 2>&1 | grep -o '[0-9:]* error.*\\]'"),
            ":1:5: error[missing-module]\n:3:13: error[missing-module]\n:5:9: error[missing-module]\n");
  EXPECT_THAT(run("toco lib list g/game.tocodb && toco check g/game.tocodb", 1), HasSubstr("no libraries"));
  run("toco lib add $F shapes && toco diff $F --check");
  EXPECT_EQ(output("$F") + output("g/game.tocodb"), "99");
}

TEST_P(EitherKind, PinsGoWithBranchesAndRestores) {
  run("toco commit $F start && toco branch $F ice");
  set_unit(2);
  run("rm shapes/extra.toco && toco lib update $F --yes");
  EXPECT_THAT(run("toco diff $F"), AllOf(HasSubstr("1 → 2"), HasSubstr("libraries\n  changed shapes")));
  const std::string updated = run("toco lib list $F");
  run("toco branch $F main");
  EXPECT_EQ(output("$F"), "9");
  EXPECT_THAT(run("toco lib list $F"), AllOf(HasSubstr("extra.toco"), Not(HasSubstr("edited"))));
  run("toco merge $F ice");
  EXPECT_EQ(output("$F") + run("toco lib list $F"), "18" + updated);
  run("toco restore $F start && toco diff $F start --check && toco verify $F");
  EXPECT_EQ(output("$F"), "9");
}

TEST_P(EitherKind, TwoUpdatesConflictAsWholes) {
  run("toco commit $F start && toco branch $F ice");
  set_unit(2);
  const std::string theirs = run("toco lib update $F --yes >/dev/null && toco lib list $F");
  set_unit(1);
  run("toco branch $F main && sed -i 's/unit.one/unit.one + 100/' shapes/area.toco && toco lib update $F "
      "--yes");
  EXPECT_THAT(run("toco merge $F ice", 1), HasSubstr("libraries/shapes.lock"));
  EXPECT_EQ(output("$F"), "109");
  run("toco resolve $F --theirs");
  EXPECT_EQ(output("$F") + run("toco lib list $F"), "18" + theirs);
}

TEST_P(EitherKind, ARemovalIsMerged) {
  run("toco commit $F start && toco branch $F ice && toco lib remove $F shapes -y && toco branch $F main");
  run("toco lib add $F shapes --as other && toco merge $F ice");
  EXPECT_THAT(run("toco lib list $F"),
              AllOf(HasSubstr("libraries/other/"), Not(HasSubstr("libraries/shapes/"))));
  EXPECT_THAT(run("toco check $F", 1), HasSubstr("missing-module"));
}

TEST_P(EitherKind, ASyntaxErrorInAnUpdateIsANewError) {
  write("shapes/parts/unit.toco", "let one = 1\n\n\nlet two = 2 2\n");
  EXPECT_THAT(run("toco lib update $F", 1),
              AllOf(HasSubstr("1 new error:"), HasSubstr(":4:13: error[syntax]"), HasSubstr("two = 2 2")));
}

TEST_P(EitherKind, ARestoredDefinitionBringsBackTheLibraryThatItNeeds) {
  const std::string pinned = run("toco lib list $F");
  run("toco commit $F start && toco lib remove $F shapes -y && toco restore $F start o");
  EXPECT_EQ(output("$F") + run("toco lib list $F"), "9" + pinned);
}

TEST_F(Libraries, ARestoredDefinitionLeavesThePinsThatItDoesNotNeedOrFindsThere) {
  write("g/game.toco", "use \"libraries/shapes/extra.toco\"\nlet own = 1\nout o = extra.k\n");
  run("toco lib add g/game.toco shapes && toco commit g/game.toco start");
  write("g/game.toco", "let own = 2\nout o = 0\n");
  run("sed -i s/7/8/ shapes/extra.toco && toco lib update g/game.toco -y && toco restore g/game.toco start "
      "o");
  EXPECT_EQ(output("g/game.toco"), "8");
  EXPECT_THAT(run("toco lib list g/game.toco"), Not(HasSubstr("edited")));
  run("toco lib remove g/game.toco shapes -y && toco restore g/game.toco start own");
  EXPECT_FALSE(has("g/libraries"));
}

TEST_F(Libraries, ABuiltGameNeedsNeitherTheSourceNorTheCopy) {
  write("g/game.toco",
        "use \"libraries/shapes/extra.toco\"\nout o = extra.k when extra.mesh != asset(\"\")\n");
  EXPECT_THAT(run("toco lib add g/game.toco shapes && rm -r shapes && toco build g/game.toco -o built"),
              HasSubstr("with 1 asset"));
  EXPECT_THAT(run("rm -r g && ./built --headless --ticks 1"), HasSubstr("\"o\": 7"));
}

TEST_F(Libraries, AnAdditionThatWasCutShortCanBeMadeAgain) {
  run("toco lib add g/game.toco shapes && rm g/libraries/shapes.lock g/libraries/shapes/extra.toco");
  EXPECT_THAT(run("toco lib add g/game.toco shapes"), Not(HasSubstr("edited")));
  run("diff -r shapes g/libraries/shapes");
}

TEST_F(Libraries, AFailureOfSshIsToldWithoutItsWarnings) {
  write("ssh", "#!/bin/sh\nprintf 'Warning: a new host\\r\\nPermission denied.\\r\\n' >&2\nexit 255\n");
  EXPECT_THAT(
      run("chmod +x ssh; GIT_SSH_COMMAND=$PWD/ssh toco lib add g/game.toco ssh://host.invalid/kit.git", 1),
      HasSubstr("kit.git': Permission denied.\n"));
}

TEST_F(Libraries, ASignalEndsGitToo) {
  // This git signals whoever started it, and then hangs.
  run("mkdir bin temporary");
  write("bin/git", "#!/bin/sh\necho $$ >pid\nkill -TERM $PPID\nexec sleep 600\n");
  run("chmod +x bin/git; export PATH=$PWD/bin:$PATH TMPDIR=$PWD/temporary; toco lib add g/game.toco shapes "
      "--ref v1; exit $?",
      128 + SIGTERM);
  EXPECT_FALSE(std::filesystem::exists("/proc/" + std::to_string(std::stoi(read("pid")))));
  EXPECT_TRUE(std::filesystem::is_empty(folder / "temporary"));
}

TEST_F(Libraries, AnUpdateReachesAModuleThatTheOtherSideBeganToUse) {
  run("toco lib add g/game.toco shapes && toco import g/game.toco base.tocodb && cp base.tocodb "
      "theirs.tocodb");
  write("g/game.toco", "use \"libraries/shapes/extra.toco\"\nout o = extra.k\n");
  run("toco import g/game.toco ours.tocodb && sed -i s/7/8/ shapes/extra.toco");
  run("toco lib update theirs.tocodb shapes --from shapes -y && toco merge ours.tocodb theirs.tocodb --base "
      "base.tocodb");
  EXPECT_EQ(output("ours.tocodb"), "8");
  EXPECT_THAT(run("toco lib list ours.tocodb"), Not(HasSubstr("edited")));
}

TEST_F(Libraries, WhatIsUnusedSurvivesImportGcAndExport) {
  run("toco lib add g/game.toco shapes && toco import g/game.toco p.tocodb && rm -r shapes");
  EXPECT_THAT(run("toco gc p.tocodb --undo --remove && toco verify p.tocodb"), Not(HasSubstr("flat.obj")));
  run("mkdir h && toco export p.tocodb h/game.toco && diff -r g h");
  // The project's own library serves a text that has none beside it.
  write("more.toco", "use \"libraries/shapes/extra.toco\"\nout o = extra.k when extra.mesh != asset(\"\")\n");
  EXPECT_EQ(run("toco import more.toco p.tocodb && toco check p.tocodb"), "");
  EXPECT_EQ(output("p.tocodb"), "7");
  EXPECT_THAT(run("toco lib remove p.tocodb shapes -y >/dev/null && toco gc p.tocodb"),
              HasSubstr("shapes.lock"));
}

TEST_F(Libraries, WhatDanglesKeepsItsPlaceAndTheRestOfAProjectRuns) {
  const std::string text =
      std::string(game.substr(0, game.find("out o"))) +
      "let later = spare + 1\n\nout o = 4\n\n#@ toco graph 1: ids and layout, kept by the editor\n"
      "#@ let:spare at=40,80\n";
  write("g/game.toco", text);
  run("toco fmt g/game.toco && toco import g/game.toco p.tocodb && toco export p.tocodb back.toco && cmp "
      "back.toco g/game.toco");
  EXPECT_THAT(read("back.toco"), HasSubstr("at=40,80"));
  EXPECT_EQ(output("p.tocodb"), "4");
  write("shapes/area.toco", "fn square(x) = x * x\n");
  EXPECT_THAT(run("toco lib add p.tocodb shapes"), HasSubstr("has errors with this library"));
  EXPECT_EQ(run("toco check p.tocodb 2>&1 | grep -c 'error\\['"), "1\n");
  EXPECT_EQ(output("p.tocodb"), "4");
}

TEST_F(Libraries, AnEditedCopyIsNoticedAndKept) {
  run("toco lib add g/game.toco shapes && sed -i 's/$/\\r/' g/libraries/shapes/*.toco "
      "g/libraries/shapes.lock");
  write("g/libraries/shapes/parts/unit.toco", "let one=5\n");
  EXPECT_THAT(run("toco fmt g && toco check g/game.toco"),
              HasSubstr("differs from its pin in parts/unit.toco\n"));
  EXPECT_THAT(run("toco lib update g/game.toco --yes"), HasSubstr("has been edited"));
  EXPECT_EQ(output("g/game.toco"), "45");
  run("toco import g/game.toco p.tocodb && toco lib update g/game.toco --reset --yes");
  EXPECT_EQ(read("g/libraries/shapes.edited/parts/unit.toco"), "let one=5\n");
  EXPECT_EQ(output("g/game.toco"), "9");
  EXPECT_THAT(run("toco lib list p.tocodb"), HasSubstr("edited: parts/unit.toco"));
  run("toco lib remove p.tocodb shapes --yes");
  EXPECT_EQ(read("libraries/shapes.edited/parts/unit.toco"), "let one=5\n");
}

TEST_F(Libraries, ComeFromProgramsAndProjectsWithTheirOwnLibrariesAndAssets) {
  write("g/game.toco",
        "use \"libraries/shapes/area.toco\"\nlet mesh = asset(\"own.obj\")\nlet big = area.square(5)\n");
  write("g/own.obj", triangle);
  write("top.toco", "use \"libraries/kit/game.toco\"\nout o = game.big when game.mesh != asset(\"\")\n");
  run("toco lib add g/game.toco shapes && mkdir far && toco import g/game.toco far/game.tocodb");
  for (const std::string source : {"g", "g/game.toco", "far/game.tocodb"}) {
    EXPECT_EQ(run("toco lib add top.toco " + source + " --as kit >/dev/null && toco check top.toco"), "");
    EXPECT_EQ(output("top.toco"), "25");
    EXPECT_EQ(read("libraries/kit/own.obj"), triangle);
    run("diff -r g/libraries libraries/kit/libraries && toco lib remove top.toco kit --yes");
  }
}

TEST_F(Libraries, ComeFromGitAtABranchATagOrACommit) {
  run("cd shapes && git init -qb main && git add . && git commit -qm one && git tag -am one v1 && git "
      "rev-parse HEAD >../id");
  const std::string first = read("id").substr(0, 40);
  set_unit(2);
  run("git -C shapes commit -qam two && git clone -q --bare shapes kit.git");
  set_unit(3);
  run("toco lib add g/game.toco \"file://$PWD/kit.git\" --as shapes");
  EXPECT_EQ(output("g/game.toco"), "18");
  for (const std::string& ref : {std::string("v1"), first, first.substr(0, 7)}) {
    run("toco lib update g/game.toco shapes -y --ref " + ref);
    EXPECT_THAT(read("g/libraries/shapes.lock"), HasSubstr("commit " + first));
  }
  EXPECT_THAT(run("toco lib update g/game.toco shapes --ref v9", 1),
              HasSubstr("no branch, tag or commit 'v9'"));
  EXPECT_THAT(run("toco lib add g/game.toco kit.git"), HasSubstr("../kit.git at "));
  run("toco lib update g/game.toco shapes -y --from shapes --ref main");
  run("cd g && git init -q && git add . && git commit -qm game && cd .. && git clone -q -c "
      "core.autocrlf=true g h");
  EXPECT_THAT(run("rm -rf g shapes kit.git && toco lib list h/game.toco"), Not(HasSubstr("edited")));
  EXPECT_EQ(output("h/game.toco"), "18");
}

TEST_F(Libraries, OddUrlsAndRefsAreOnlyWords) {
  run("cd shapes && git init -q && git add . && git commit -qm one");
  for (const std::string words :
       {"'ext::touch ran'", "-- '--upload-pack=touch ran'", "-- '--upload-pack=touch ran:x'",
        "shapes '--ref=--upload-pack=touch ran'", "shapes --ref 'a:b'", "\"file://$PWD/;touch ran\""})
    EXPECT_THAT(run("toco lib add --as x g/game.toco " + words, 1), HasSubstr("error"));
  EXPECT_FALSE(has("ran") || has("g/libraries"));
}

TEST_F(Libraries, ASourceCannotReachOutsideItself) {
  write("secret.toco", "let key = 1\n");
  run("ln -s ../secret.toco shapes/link.toco && ln -s .. shapes/up && cd shapes && git init -q && git add . "
      "&& git commit -qm one");
  for (const std::string source : {"shapes", "shapes --ref HEAD"}) {
    EXPECT_THAT(run("toco lib add g/game.toco " + source), HasSubstr("'link.toco' was left out"));
    EXPECT_FALSE(has("g/libraries/shapes/link.toco") || has("g/libraries/shapes/up"));
    run("toco lib remove g/game.toco shapes -y");
  }
  for (const char* text : {"use \"../secret.toco\"\n", "let a = asset(\"parts/../../a.png\")\n"}) {
    write("shapes/extra.toco", text);
    EXPECT_THAT(run("toco lib add g/game.toco shapes", 1), HasSubstr("outside the library"));
  }
  write("shapes/extra.toco", "use \"link.toco\"\n");
  EXPECT_THAT(run("toco lib add g/game.toco shapes/extra.toco", 1), HasSubstr("outside the library"));
}

TEST_F(Libraries, MistakesAreNamedAndChangeNothing) {
  EXPECT_THAT(run("toco lib add g/game.toco .  --as all", 1), HasSubstr("holds the program itself"));
  EXPECT_THAT(run("toco lib add g/game.toco shapes --as ../x", 1), HasSubstr("cannot be a library's name"));
  EXPECT_THAT(run("mkdir none && toco lib add g/game.toco none", 1), HasSubstr("has no .toco file"));
  EXPECT_THAT(run("truncate -s 257M shapes/big.bin && toco lib add g/game.toco shapes", 1),
              HasSubstr("256 MiB"));
  EXPECT_FALSE(has("g/libraries"));
  EXPECT_THAT(run("rm shapes/big.bin && mkdir -p g/libraries/own && touch g/libraries/own/mine.toco && toco "
                  "lib add g/game.toco shapes --as own",
                  1),
              HasSubstr("in the way"));
  EXPECT_THAT(run("toco lib add g/game.toco shapes && toco lib add g/game.toco shapes", 1),
              HasSubstr("already"));
  EXPECT_THAT(run("toco lib remove g/game.toco shaps", 1), HasSubstr("did you mean 'shapes'?"));
  EXPECT_THAT(run("sed -i '$d' g/libraries/shapes.lock && toco lib list g/game.toco", 1),
              HasSubstr("is damaged"));
  EXPECT_EQ(output("g/game.toco"), "9");
}

TEST(StoredLibrary, KeepsItsFilesInsideItsFolder) {
  libraries::Library library{.name = "kit", .files = {{"a/b.toco", "let b = 1\n"}}};
  library.pin = libraries::pin_of({"../kit"}, library.files);
  EXPECT_EQ(libraries::library_from("kit", to_value(library)), library);
  for (const char* path : {"../b.toco", "/b.toco", "a/../../b.toco", ".git/config"}) {
    library.files = {{path, ""}};
    EXPECT_THROW(libraries::library_from("kit", to_value(library)), store::Damaged) << path;
  }
}

TEST_F(Libraries, AModelKeepsItsTexturesOfEveryFormat) {
  // One red pixel.
  const std::string skin("\0\0\2\0\0\0\0\0\0\0\0\0\1\0\1\0\x18\0\0\0\xff", 21);
  write("shapes/parts/flat.obj", "mtllib flat.MTL\nusemtl skin\n" + std::string(triangle));
  write("shapes/parts/flat.MTL", "newmtl skin\nmap_Kd skin.tga\n");
  write("shapes/parts/skin.tga", skin);
  run("toco lib add g/game.toco shapes");
  EXPECT_EQ(read("g/libraries/shapes/parts/skin.tga"), skin);

  write("shapes/game.toco", "out mesh = asset(\"parts/flat.obj\")\n");
  run("toco import shapes/game.toco a.tocodb && toco export a.tocodb text/game.toco");
  EXPECT_EQ(read("text/parts/skin.tga"), skin);

  run("toco commit text/game.toco red");
  write("text/parts/skin.tga", skin.substr(0, 20) + "\x01");
  run("toco restore text/game.toco red");
  EXPECT_EQ(read("text/parts/skin.tga"), skin);
}

}  // namespace
}  // namespace toco
