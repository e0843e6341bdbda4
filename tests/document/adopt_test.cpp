#include "graph-editor/assets/adopt.h"

#include <gtest/gtest.h>

#include "vm/error.h"
#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";

class Adopting : public testing::Test {
 protected:
  void write(const std::string& name, std::string_view bytes) const {
    fs::create_directories((folder / name).parent_path());
    replace_file(folder / name, bytes);
  }
  [[nodiscard]] std::string adopt(const std::string& name) const {
    return adopt_asset(folder / name, folder / "game");
  }

  ScratchFolder folder;
};

TEST_F(Adopting, AFileOfTheProjectStaysAndAnotherIsCopiedOnceOverNothing) {
  write("game/art/a.obj", triangle);
  write("one/a.obj", triangle);
  write("two/a.obj", std::string(triangle) + "# another\n");
  EXPECT_EQ(adopt("game/art/a.obj"), "art/a.obj");
  EXPECT_EQ(adopt("one/a.obj"), "assets/a.obj");
  EXPECT_EQ(adopt("two/a.obj"), "assets/a 2/a.obj");
  EXPECT_EQ(adopt("one/a.obj"), "assets/a.obj");
  EXPECT_EQ(read_file(folder / "game/assets/a.obj"), triangle);
}

TEST_F(Adopting, AModelBringsItsFilesAsTheyLay) {
  write("pack/models/ship.obj", "mtllib ../looks/ship.mtl\nusemtl a\n" + std::string(triangle));
  write("pack/looks/ship.mtl", "newmtl a\nKd 1 0 0\n");
  EXPECT_EQ(adopt("pack/models/ship.obj"), "assets/ship/models/ship.obj");
  EXPECT_TRUE(fs::exists(folder / "game/assets/ship/looks/ship.mtl"));
}

TEST_F(Adopting, WhatIsNoAssetIsNotCopied) {
  write("notes.png", "Remember the milk");
  EXPECT_THROW(static_cast<void>(adopt("notes.png")), Error);
  EXPECT_FALSE(fs::exists(folder / "game"));
}

TEST(AssetDefinition, HasAUsableNameAndAPathFromItsModule) {
  EXPECT_EQ(asset_definition("art/Big Boss (2).png", "main.toco"),
            R"x(let big_boss_2 = asset("art/Big Boss (2).png"))x");
  EXPECT_EQ(asset_definition("8 {x}.png", "lib/a.toco"), R"(let art_8_x = asset("../8 \{x}.png"))");
  EXPECT_EQ(asset_definition("map.png", "main.toco"), R"(let art_map = asset("map.png"))");
  EXPECT_EQ(asset_definition("ж.png", "main.toco"), R"(let art = asset("ж.png"))");
}

}  // namespace
}  // namespace toco::editor
