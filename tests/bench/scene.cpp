// Times the frames of the 3D examples: the program's tick, our reading, culling and recording, and the
// device.
#include <fmt/core.h>

#include <array>
#include <chrono>
#include <ctime>
#include <exception>
#include <string>
#include <vector>

#include "compiler/compile.h"
#include "compiler/graph/report.h"
#include "compiler/text/load.h"
#include "runtime/draw/painter.h"
#include "runtime/draw/screen_port.h"
#include "tests/bench/backdrop.h"
#include "tests/bench/measure.h"
#include "vm/error.h"
#include "vm/machine.h"

namespace toco {
namespace {

constexpr int frames = 15;

double now() {
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now().time_since_epoch())
      .count();
}

/// Of all threads, a software driver's too.
double cpu_time() { return 1000.0 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

void time_program(const vulkan::Device& device, const std::string& path, PixelSize size) {
  Diagnostics diagnostics;
  const Project project = load_project(path, diagnostics);
  const auto program = compile(project, {}, diagnostics);
  if (program == nullptr) throw Error(render(project, diagnostics));
  Machine machine(program, {.threads = 1});
  const OutputSlot* screen = machine.find_output("screen");
  if (screen == nullptr) throw Error(path + " has no screen");
  const ScreenPort port(*screen->type, machine.info().shaders, machine.info().assets);

  Backdrop backdrop(device, size);
  Painter painter;
  Picture picture;

  std::array<std::vector<double>, 4> times;
  for (int frame = 0; frame < frames; ++frame) {
    const double start = now();
    machine.step();
    const double stepped = now();
    port.read(as_array(*machine.read(*screen)), picture);
    backdrop.record(painter.paint(picture, size));
    const double recorded = now();
    const double cpu_before = cpu_time();
    backdrop.submit();
    backdrop.wait();
    const std::array taken{stepped - start, recorded - stepped, now() - recorded, cpu_time() - cpu_before};
    for (std::size_t k = 0; k < times.size(); ++k) times[k].push_back(taken[k]);
  }
  const double first = times[1].front() + times[2].front();
  const double first_cpu = times[3].front();
  fmt::print("{:20} {:4} x {:<4} {:7.2f} {:7.2f} {:7.1f} {:7.1f} {:7.0f} {:7.0f}\n",
             path.substr(path.rfind('/') + 1), size.width, size.height, median(times[0]), median(times[1]),
             median(times[2]), median(times[3]), first, first_cpu);
}

}  // namespace
}  // namespace toco

/// Programs that are named take the examples' place, and are timed only at the smaller size.
int main(int count, char** arguments) try {
  const toco::vulkan::Instance instance;
  const toco::vulkan::Device device(instance);
  fmt::print("Median milliseconds a frame, on {}\n{:32} {:>7} {:>7} {:>7} {:>7} {:>7} {:>7}\n",
             device.properties().deviceName, "", "tick", "ours", "device", "its CPU", "first", "its CPU");
  for (int k = 1; k < count; ++k) toco::time_program(device, arguments[k], {640, 360});
  if (count > 1) return 0;
  for (const std::string name : {"courtyard", "brushes"}) {
    for (const toco::PixelSize size : {toco::PixelSize{640, 360}, toco::PixelSize{1280, 720}})
      toco::time_program(device, TOCO_SOURCE_DIR "/examples/" + name + ".toco", size);
  }
  return 0;
} catch (const std::exception& error) {
  fmt::print(stderr, "error: {}\n", error.what());
  return 1;
}
