// Measures the editor's own work in a frame, and the time from an edit to its first tick, beside their
// targets.
#include "graph-editor/panels/editor.h"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <random>
#include <thread>

#include "graph-editor/document/document.h"
#include "graph-editor/live/runner.h"
#include "graph-editor/ui/font_atlas.h"
#include "graph-editor/ui/textures.h"
#include "graph-editor/ui/theme.h"
#include "tests/bench/measure.h"
#include "vm/error.h"
#include "vm/scratch_folder.h"

namespace toco::editor {
namespace {

namespace fs = std::filesystem;
using Samples = std::vector<double>;

constexpr int card_count = 5000;
constexpr Spot window{1920, 1080};

/// A folder for the projects, the settings and a code cache that starts empty.
class Scratch : public ScratchFolder {
 public:
  Scratch() {
    for (const char* variable : {"XDG_CACHE_HOME", "XDG_CONFIG_HOME", "XDG_STATE_HOME"})
      setenv(variable, path().c_str(), 1);
  }
};

/// The target is for the 95th percentile.
void report(std::string_view what, const Samples& samples, double target = 0) {
  const double high = percentile(samples, 95);
  fmt::print("{:<52}{:>9.2f}{:>9.2f}{:>9.2f}", what, median(samples), high, std::ranges::max(samples));
  if (target != 0) fmt::print("   target {:<5}{}", target, high <= target ? "met" : "MISSED");
  fmt::print("\n");
  std::fflush(stdout);
}

/// Formulas, calls, Selects and states, each fed by cards among the last few dozen.
std::string large_program() {
  std::mt19937 random(1);
  std::string text = "in v0: f32\nin on: event bool\n";
  for (int i = 1; i < card_count - 2; ++i) {
    const auto source = [&] {
      return fmt::format("v{}", i - 1 - static_cast<int>(random() % std::min(i, 24)));
    };
    const std::string a = source();
    const std::string b = source();
    switch (random() % 8) {
      case 0: text += fmt::format("state v{0} = 0.0\nnext v{0} = {1}\n", i, a); break;
      case 1: text += fmt::format("let v{} = {} when on else {}\n", i, a, b); break;
      case 2:
      case 3: text += fmt::format("let v{} = clamp({}, -1, {})\n", i, a, b); break;
      case 4:
      case 5: text += fmt::format("let v{} = {} * 0.5 + {} / 3\n", i, a, b); break;
      default: text += fmt::format("let v{} = {} - {}\n", i, a, b);
    }
  }
  return text + fmt::format("out result = v{}\n", card_count - 3);
}

void measure_scene(const fs::path& file) {
  const Document document(file);
  const Analysis analysis = analyse(document.revision());
  Scene scene;
  Samples samples;
  for (int i = 0; i < 7; ++i) {
    samples.push_back(milliseconds_for(
        [&] { scene = build_scene(*document.revision(), {Project::main, {}}, &analysis, theme::measure); }));
  }
  report(fmt::format("laying out {} cards and {} wires", scene.boxes.size(), scene.links.size()), samples);
}

/// The whole window's frames, up to their triangles. The device only holds textures; nothing is drawn.
void measure_frames(const fs::path& file) {
  const vulkan::Instance instance;
  const vulkan::Device device(instance);
  Textures textures(device);
  Settings settings;
  Editor editor(settings, textures, 1.0F, [] {});
  editor.open(file);
  ImGuiIO& io = ImGui::GetIO();
  const auto frame = [&] {
    return milliseconds_for([&] {
      editor.update();
      textures.begin_frame();
      ImGui::NewFrame();
      editor.draw({});
      ImGui::Render();
      FontAtlas::shared().supply(*ImGui::GetDrawData());
    });
  };
  const ImVec2 middle{window.x * 0.45F, window.y * 0.4F};
  io.MousePos = middle;
  for (int i = 0; i < 150; ++i) {  // Meanwhile the program is analysed and compiled.
    frame();
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  }
  const auto zoom = [&](float notches) {
    io.MouseWheel = notches;
    return frame();
  };
  const auto pan = [&](Samples& samples) {
    for (int i = 0; i < 20; ++i) {
      io.MouseDown[ImGuiMouseButton_Middle] = i < 19;
      const auto offset = static_cast<float>(std::max(0, std::min(i, 18 - i)) * 20);
      io.MousePos = {middle.x - offset, middle.y - offset};
      samples.push_back(frame());
    }
  };
  Samples zooming;
  Samples panning;
  Samples worst{0};
  zoom(7);
  for (int notch = 0; notch < 40; ++notch) {
    Samples here;
    pan(here);
    panning.insert(panning.end(), here.begin(), here.end());
    if (median(here) > median(worst)) worst = here;
    for (int part = 0; part < 4; ++part) zooming.push_back(zoom(-0.25F));
  }
  report("a frame while zooming, from 190% to 0.7%", zooming, 8);
  report("a frame while panning, at 40 zooms", panning, 8);
  report("the same, at the slowest zoom", worst, 8);
}

/// Each edit gives a program that has not been compiled before.
void measure_edits(const fs::path& file) {
  Document document(file);
  Runner runner(file, [] {});
  const auto await = [&](const auto& done) {
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
    while (!done(runner.status())) {
      if (std::chrono::steady_clock::now() > deadline) throw Error("the edited game does not run");
      std::this_thread::sleep_for(std::chrono::microseconds(250));
    }
  };
  const auto run_latest = [&] {
    runner.submit(document.revision());
    // A running game changes its program just before a tick, and says so after it.
    await([](const RunStatus& status) { return status.current; });
  };
  run_latest();
  const graph::Graph& graph = document.revision()->project[Project::main].graph;
  const StableId chase = std::ranges::find(graph.nodes, "chase", &graph::Node::name)->id;
  Samples applying;
  Samples whole;
  for (int i = 0; i < 21; ++i) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1000 + 3 * i));
    const SetFormula edit{chase, fmt::format("{}((target - computer.y) * {}, COMPUTER_SPEED)",
                                             i % 2 == 0 ? "min" : "max", 3 + i)};
    whole.push_back(milliseconds_for([&] {
      applying.push_back(milliseconds_for([&] {
        if (const auto refusal = document.apply({"Edit", {Project::main, {}}, {edit}}).refusal)
          throw Error(refusal->reason);
      }));
      run_latest();
    }));
  }
  report("applying and committing an edit of Pong", applying);
  report("from that edit to a tick of the new program", whole, 100);
}

void run() {
  const Scratch scratch;
  const fs::path large = scratch.path() / "large.toco";
  const fs::path pong = scratch.path() / "pong.toco";
  std::ofstream(large) << large_program();
  fs::copy_file(TOCO_SOURCE_DIR "/examples/pong.toco", pong);

  ImGui::CreateContext();
  ImGuiIO& io = ImGui::GetIO();
  io.IniFilename = nullptr;
  io.DisplaySize = {window.x, window.y};
  io.BackendFlags |= ImGuiBackendFlags_RendererHasVtxOffset;
  theme::apply(1);
  fmt::print("{:<52}{:>9}{:>9}{:>9}\n", "Milliseconds", "median", "95%", "worst");
  measure_scene(large);
  measure_frames(large);
  measure_edits(pong);
  ImGui::DestroyContext();
}

}  // namespace
}  // namespace toco::editor

int main() {
  try {
    toco::editor::run();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
  }
}
