// Watches and breakpoints, as the modules of a program come and go.
#include "graph-editor/inspect/pins.h"

#include <cstdlib>

#include "compiler/text/load.h"
#include "graph-editor/document/project_place.h"
#include "tests/document/support.h"
#include "vm/scratch_folder.h"
#include "vm/text_file.h"

namespace toco::editor::inspect {
namespace {

class Pinning : public testing::Test {
 protected:
  Pinning() {
    setenv("XDG_STATE_HOME", (folder / "state").c_str(), 1);
    replace_file(folder / "first.toco", "fn speed() = 1\n");
    replace_file(folder / "my lib.toco", "fn speed() = 2\n");
  }

  [[nodiscard]] Project load(const std::string& text) const {
    Diagnostics diagnostics;
    Project project = load_source(text, diagnostics, folder / "game.toco");
    EXPECT_THAT(diagnostics, testing::IsEmpty());
    return project;
  }
  static Probe wire_in(std::uint32_t module) {
    const NodeRef node{ModuleId{module}, graph::StableId{7}};
    return {node, "", {.calls = {{node, CallId{9}}}}};
  }

  ScratchFolder folder;
  std::filesystem::path file = folder / "game.tocodb";
  std::string alone = "use \"my lib.toco\" as mine\n";
  std::string second = "use \"first.toco\"\n" + alone;
};

TEST_F(Pinning, PinsFollowTheirModuleThroughANewUseAndARestart) {
  Pins pins{.watches = {wire_in(2), wire_in(1)}, .breakpoints = {wire_in(2)}};
  follow_modules(pins, load(alone));
  save_pins(file, pins);
  Pins later = load_pins(file);
  EXPECT_EQ(later, pins);
  follow_modules(later, load(second));
  EXPECT_THAT(later.watches, testing::ElementsAre(wire_in(3), wire_in(1)));
  EXPECT_THAT(later.breakpoints, testing::ElementsAre(wire_in(3)));
}

TEST_F(Pinning, APinWaitsForAModuleThatIsGone) {
  Pins pins{.watches = {wire_in(2)}};
  follow_modules(pins, load(alone));
  const Project without = load("use \"first.toco\"\n");
  follow_modules(pins, without);
  EXPECT_GE(static_cast<std::size_t>(pins.watches.at(0).node.module), without.modules.size());
  const Pins waiting = pins;
  follow_modules(pins, without);
  EXPECT_EQ(pins, waiting);
  follow_modules(pins, load(second));
  EXPECT_THAT(pins.watches, testing::ElementsAre(wire_in(3)));
}

TEST_F(Pinning, AFileWithNoKeysHasTheNumbersOfTheProgram) {
  save_pins(file, {});
  replace_file(document::stand_in_for(file) += ".pins", "nan\nwatch 2 7 . call 2 7 9\n");
  Pins pins = load_pins(file);
  follow_modules(pins, load(alone));
  EXPECT_TRUE(pins.break_on_nan);
  EXPECT_THAT(pins.watches, testing::ElementsAre(wire_in(2)));
  follow_modules(pins, load(second));
  EXPECT_THAT(pins.watches, testing::ElementsAre(wire_in(3)));
}

}  // namespace
}  // namespace toco::editor::inspect
