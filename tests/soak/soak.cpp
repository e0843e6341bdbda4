#include "tests/soak/soak.h"

#include <fmt/core.h>
#include <malloc.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <span>

#include "vm/error.h"

namespace toco::soak {
namespace {

int variable(const char* name, int otherwise) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stoi(value) : otherwise;
}

double median(std::span<double> samples) {
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

}  // namespace

bool is_long() { return variable("TOCO_SOAK", 0) > 0; }

int length(int full, int brief) {
  return is_long() ? std::max(brief, full * variable("TOCO_SOAK", 0) / 100) : brief;
}

Dice::Dice() : engine_(variable("TOCO_SEED", 1)) {}

Confinement::Confinement() {
  for (const char* name : {"XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"})
    setenv(name, sandbox.folder.c_str(), 1);
  setenv("SDL_AUDIODRIVER", "dummy", 1);
  report_progress();
}

Confinement::~Confinement() { alarm(0); }

void Confinement::report_progress() { alarm(300); }

double resident_bytes(pid_t process) {
  double pages = 0;
  double resident = 0;
  double of_files = 0;
  if (!(std::ifstream(fmt::format("/proc/{}/statm", process)) >> pages >> resident >> of_files))
    throw Error(fmt::format("cannot read the memory of process {}", process));
  return (resident - of_files) * static_cast<double>(sysconf(_SC_PAGESIZE));
}

double allocated_bytes() {
  const struct mallinfo2 counts = mallinfo2();
  return static_cast<double>(counts.uordblks + counts.hblkhd);
}

double rise(std::vector<double> samples) {
  const std::size_t quarter = samples.size() / 4;
  if (quarter == 0) return 0;
  const std::span all(samples);
  return median(all.last(quarter)) - median(all.subspan(quarter, quarter));
}

void expect_level(std::string_view what, const std::vector<double>& samples, double allowed) {
  if (!is_long()) return;
  fmt::print("{}: {:.1f} MiB at the end, a rise of {:.1f} where {:.1f} is allowed\n", what,
             samples.back() / mebibyte, rise(samples) / mebibyte, allowed / mebibyte);
  EXPECT_LE(rise(samples), allowed) << what << " grows";
}

TEST(SoakMeasure, TellsALeakFromWarmingUpAndFromASpike) {
  EXPECT_EQ(rise({0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11}), 6);
  EXPECT_EQ(rise({0, 4, 8, 9, 9, 9, 9, 9, 9, 9, 90, 9}), 0);
}

}  // namespace toco::soak
