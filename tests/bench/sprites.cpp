// Times a frame of 100,000 moving sprites from one atlas: the tick, and all that the runtime does before it
// submits. The times are the main thread's, so the driver's own drawing is left out.
#include <fmt/core.h>

#include <array>
#include <ctime>
#include <vector>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "runtime/draw/painter.h"
#include "runtime/screen.h"
#include "tests/bench/backdrop.h"
#include "tests/bench/measure.h"
#include "vm/error.h"

namespace toco {
namespace {

constexpr int frames = 40;
constexpr PixelSize target{1280, 720};

constexpr const char* source = R"(
use std.draw
let SHEET = draw.sheet(asset("assets/meadow.png"), vec2(16, 16))
state all = map(range(100000), i => {
  at: vec2(f32(i * 37 % 1280), f32(i * 101 % 719)),
  velocity: vec2(f32(i % 61) - 30, f32(i % 47) - 23),
})
next all = map(all, one => {one with at: mod(one.at + one.velocity * dt, vec2(1280, 720))})
out screen = [draw.sprites(SHEET, map(all, (one, i) =>
  draw.stamp(one.at, 24 + (i + tick / 6 & 7), vec2(0.25, 0.25), one.at.x / 100)))]
)";

double milliseconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) * 1e3 + static_cast<double>(now.tv_nsec) / 1e6;
}

void measure() {
  Diagnostics diagnostics;
  const Project project = load_source(source, diagnostics, TOCO_SOURCE_DIR "/examples/sprites.toco");
  const std::shared_ptr<Program> program = compile(project, {.backend = Backend::Cpu}, diagnostics);
  if (!diagnostics.empty()) throw Error(render(project, diagnostics));
  Machine machine(program, {.threads = 1});
  const OutputSlot& screen = *machine.find_output("screen");
  machine.want(screen, true);
  const ScreenPort port(*screen.type, machine.info().shaders, machine.info().assets);

  const vulkan::Instance instance;
  const vulkan::Device device(instance);
  Backdrop backdrop(device, target);
  Painter painter;
  Picture picture;

  constexpr std::array stages{"tick", "read", "paint", "record", "frame"};
  std::array<std::vector<double>, stages.size()> times;
  std::size_t draws = 0;
  for (int frame = 0; frame < frames; ++frame) {
    backdrop.wait();
    std::vector marks{milliseconds()};
    machine.step();
    marks.push_back(milliseconds());
    read_screen(machine, screen, port, nullptr, picture);
    marks.push_back(milliseconds());
    const DrawList& list = painter.paint(picture, target);
    marks.push_back(milliseconds());
    backdrop.record(list);
    marks.push_back(milliseconds());
    backdrop.submit();
    for (std::size_t k = 1; k < marks.size(); ++k) times.at(k - 1).push_back(marks[k] - marks[k - 1]);
    times.back().push_back(marks.back() - marks.front());
    draws = list.passes.back().draws.size();
  }
  fmt::print("100,000 sprites in {} draw call, on {}; medians of {} frames\n", draws,
             device.properties().deviceName, frames);
  for (std::size_t k = 0; k < stages.size(); ++k) {
    fmt::print("{:8}{:.2f} ms\n", stages[k], median(times[k]));
  }
}

}  // namespace
}  // namespace toco

int main() {
  try {
    toco::measure();
  } catch (const toco::Error& error) {
    fmt::print(stderr, "{}\n", error.what());
    return 1;
  }
}
