// Assets in programs, projects and recordings, as the command line shows them.
#include <filesystem>

#include "compiler/assets/shelf.h"
#include "compiler/assets/stock.h"
#include "runtime/draw/png.h"
#include "tests/cli/command_line.h"
#include "vm/store/store.h"

namespace toco {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

class AssetsOfAProgram : public CommandLine {
 protected:
  AssetsOfAProgram() {
    fs::create_directories(folder / "game/art");
    paint("game/art/a hero.png", 200);
    write("game/art/cast.toco", "let hero = asset(\"a \" ++ \"hero.png\")\n");
    write("game/main.toco",
          "use std.draw\nuse \"art/cast.toco\"\nstate n = 0\nnext n = n + 1\n"
          "out screen = [draw.canvas(vec2(16, 16)), draw.picture(cast.hero, vec2(0, 0), vec2(16, 16))]\n");
  }

  void paint(const std::string& name, std::uint8_t red) const {
    write_png({{1, 1}, {red, 10, 10, 255}}, folder / name);
  }

  /// The screenshot that a command takes.
  [[nodiscard]] std::string picture(const std::string& command) const {
    EXPECT_EQ(result(command + " --headless --print none --screenshot shot.png"), "");
    return read_file(folder / "shot.png");
  }
};

TEST_F(AssetsOfAProgram, AProjectKeepsThemAndFollowsTheirSourcesWhileThoseAreThere) {
  const std::string first = picture("toco run game/main.toco");
  EXPECT_EQ(result("toco import game/main.toco game/main.tocodb; mkdir far; cp game/main.tocodb far"), "");
  EXPECT_THAT(assets::kept_assets(folder / "far/main.tocodb"), ElementsAre("art/a hero.png"));
  paint("game/art/a hero.png", 50);
  const std::string second = picture("toco run game/main.toco");
  EXPECT_NE(second, first);
  EXPECT_EQ(picture("toco run game/main.tocodb"), second);
  EXPECT_EQ(picture("toco run far/main.tocodb"), first);
}

TEST_F(AssetsOfAProgram, ExportGivesBackTheirSourcesAndOverwritesNothing) {
  EXPECT_EQ(result("toco import game/main.toco p.tocodb; mkdir far"), "");
  EXPECT_THAT(shell("toco export p.tocodb far/main.toco").err,
              HasSubstr("wrote the asset 'far/art/a hero.png'"));
  EXPECT_EQ(read_file(folder / "far/art/a hero.png"), read_file(folder / "game/art/a hero.png"));
  write("far/art/a hero.png", "mine");
  EXPECT_THAT(shell("toco export p.tocodb far/main.toco").err, HasSubstr("differs from the project's copy"));
  EXPECT_EQ(read_file(folder / "far/art/a hero.png"), "mine");
}

TEST_F(AssetsOfAProgram, ImportingAgainAddsNothingAndADamagedSourceLeavesTheCopy) {
  const auto records = [&] {
    std::uint64_t count = 0;
    store::Store(folder / "p.tocodb", store::Store::Access::Read).read([&](const store::Transaction& view) {
      count = view.verify().records;
    });
    return count;
  };
  const std::string first = picture("toco import game/main.toco p.tocodb; toco run p.tocodb");
  const std::uint64_t before = records();
  EXPECT_EQ(result("toco import game/main.toco p.tocodb"), "");
  EXPECT_EQ(records(), before);
  write("game/art/a hero.png", "\x89PNG\r\n\x1a\n");
  EXPECT_THAT(shell("toco import game/main.toco p.tocodb").err,
              HasSubstr("'art/a hero.png' was not imported"));
  EXPECT_EQ(picture("toco run p.tocodb"), first);
}

TEST_F(AssetsOfAProgram, ARecordingCarriesThem) {
  const std::string first = picture("toco run game/main.toco --ticks 3 --record play.tocorec");
  fs::remove_all(folder / "game");
  EXPECT_EQ(picture("toco replay play.tocorec"), first);
}

TEST_F(AssetsOfAProgram, AMissingOrDamagedOneIsNamedAndChangesNoHash) {
  const std::string command = "toco run game/main.toco --headless --ticks 3 --hash --screenshot shot.png";
  const std::string hashes = result(command);
  write("game/art/a hero.png", "\x89PNG\r\n\x1a\n");
  const Outcome damaged = shell(command);
  EXPECT_EQ(damaged.out, hashes);
  EXPECT_THAT(damaged.err, HasSubstr("a hero.png"));
  fs::rename(folder / "game/art/a hero.png", folder / "game/art/A hero.png");
  const Outcome missing = shell(command);
  EXPECT_EQ(missing.status, 0);
  EXPECT_EQ(missing.out, hashes);
  EXPECT_THAT(missing.err, HasSubstr("warning[bad-asset]"));
  EXPECT_THAT(missing.err, HasSubstr("did you mean `A hero.png`?"));
}

TEST_F(AssetsOfAProgram, ThePathMustBeAConstant) {
  write("bad.toco", "out a = asset(\"{tick}.png\")\n");
  EXPECT_THAT(failure(1, "toco check bad.toco"), HasSubstr("error[not-constant]"));
}

TEST_F(AssetsOfAProgram, AModelChangesWithItsMaterialFile) {
  write("m.obj", "mtllib m.mtl\nusemtl a\nv 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  write("m.mtl", "newmtl a\nKd 1 0 0\n");
  const std::shared_ptr<const Asset> model = Shelf(folder / "main.toco").find("m.obj");
  const std::uint64_t version = model->version();
  const std::string red = model->read();
  EXPECT_EQ(model->version(), version);
  write("m.mtl", "newmtl a\nKd 0 1 0\n");
  EXPECT_NE(model->version(), version);
  EXPECT_NE(model->read(), red);
}

}  // namespace
}  // namespace toco
