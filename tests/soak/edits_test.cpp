// Edits a running game faster than its programs can be optimised. History keeps them all.
#include <fmt/core.h>
#include <unistd.h>

#include <filesystem>

#include "graph-editor/document/document.h"
#include "graph-editor/live/recipe.h"
#include "tests/soak/soak.h"
#include "vm/text_file.h"

namespace toco::soak {
namespace {

namespace fs = std::filesystem;

std::ptrdiff_t count_threads() {
  return std::distance(fs::directory_iterator("/proc/self/task"), fs::directory_iterator());
}

TEST(Soak, Edits) {
  const Confinement confinement;
  const fs::path& folder = confinement.sandbox.folder;
  setenv("XDG_CACHE_HOME", folder.c_str(), 1);
  const fs::path examples = TOCO_SOURCE_DIR "/examples";
  fs::copy(examples / "platformer", folder / "platformer");
  const std::string source = read_file(examples / (is_long() ? "platformer.toco" : "pong.toco"));
  editor::live::Recipe recipe;
  const auto edited = [&](int number) {
    const editor::Document document(
        confinement.sandbox.write("game.toco", fmt::format("{}\nout edit = {}\n", source, number)));
    Confinement::report_progress();
    return recipe.make(document.revision(), {}, {[](const auto& /*analysis*/) {}, [] {}}).value().build;
  };
  const std::ptrdiff_t threads = count_threads();
  const Build first = edited(0);
  Machine machine(first.program, {.threads = 1});
  Session session(machine, first.source, false, {.history = true});
  const auto counted = [&] { return static_cast<double>(session.history()->bytes()); };
  const auto comes_to_rest = [&] { return eventually([&] { return count_threads() <= threads; }); };
  ASSERT_TRUE(comes_to_rest());

  const double before = allocated_bytes() - counted();
  constexpr int edits = 5;
  double peak = 0;
  for (int number = 1; number <= edits; ++number) {
    session.change_program(edited(number));
    session.step([](bool /*jumped*/) {});
    peak = std::max(peak, resident_bytes(getpid()));
    // An optimiser has two threads, and one may be ending as the next starts.
    EXPECT_LE(count_threads(), threads + 6) << "optimisers pile up";
  }
  ASSERT_TRUE(comes_to_rest());
  // History asks its programs for their sizes when it is given one.
  session.change_program(first);
  const double held = allocated_bytes() - before;
  fmt::print("{} edits hold {:.1f} MiB, and count as {:.1f}; at most {:.0f} were resident\n", edits,
             held / mebibyte, counted() / mebibyte, peak / mebibyte);
  EXPECT_LE(held, 1.25 * counted());
}

}  // namespace
}  // namespace toco::soak
