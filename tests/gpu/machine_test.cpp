// Compiled programs with their state on the device.
#include <cstdlib>
#include <new>

#include "runtime/compute/choice.h"
#include "runtime/session.h"
#include "tests/gpu/programs.h"
#include "tests/gpu/support.h"
#include "tests/history/support.h"
#include "vm/headless.h"
#include "vm/residence.h"

namespace {
thread_local std::size_t allocations = 0;
}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size, const std::nothrow_t& /*tag*/) noexcept {
  ++allocations;
  return std::malloc(size == 0 ? 1 : size);
}
[[gnu::noinline]] void* operator new(std::size_t size) {
  if (void* block = operator new(size, std::nothrow)) return block;
  throw std::bad_alloc();
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }

namespace toco {
namespace {

const std::string ripple = R"(
state cells = map(range(1000), i => i)
next cells = map(cells, (c, i) => c + cells[i + 1] % 7)
state counts = map(range(500), i => 0)
next counts = map(counts, c => c + 1)
)";

class OnDevice : public testing::GpuTest {
 protected:
  [[nodiscard]] MachineOptions options() const { return {.threads = 1, .gpu = gpu, .gpu_forced = true}; }
  [[nodiscard]] std::uint64_t bytes_moved() const {
    return gpu->counts().bytes_uploaded + gpu->counts().bytes_downloaded;
  }
};

const Array* state(const Machine& machine, std::string_view name) {
  return as_array(*machine.read_in_place(*std::ranges::find(machine.info().states, name, &Slot::name)));
}

TEST_F(OnDevice, ASteadyTickIsOneSubmissionThatMovesAndAllocatesNothing) {
  Machine machine(build(ripple, Backend::Gpu), options());
  run(machine, 8);
  const GpuCounts before = gpu->counts();
  const std::uint64_t moved = bytes_moved();
  const std::size_t allocated = allocations;
  run(machine, 10);
  // The validation layer allocates.
  EXPECT_TRUE(allocations == allocated || std::getenv("TOCO_VALIDATE") != nullptr);
  EXPECT_EQ(gpu->counts().submissions - before.submissions, 10);
  EXPECT_EQ(gpu->counts().dispatches - before.dispatches, 20);
  EXPECT_EQ(gpu->counts().bytes_reserved, before.bytes_reserved);
  EXPECT_EQ(bytes_moved(), moved);
  EXPECT_FALSE(is_on_host(state(machine, "cells")));
}

TEST_F(OnDevice, TheHostsWritesReachTheKernelsAndTheirsReachTheOutputs) {
  Machine plain(build(cells_program()));
  Machine machine(build(cells_program(), Backend::Gpu), options());
  for (int tick = 0; tick < 12; ++tick) {
    for (Machine* each : {&plain, &machine}) {
      if (tick % 2 == 1) give(*each, "poke", std::to_string(tick * 5));
      each->step();
    }
    ASSERT_EQ(TickPrinter(machine, true).line(), TickPrinter(plain, true).line());
  }
}

TEST_F(OnDevice, AnEditLeavesOnTheDeviceTheArraysWhoseTypeStays) {
  Machine machine(build(ripple, Backend::Gpu), options());
  Machine plain(build(ripple));
  const std::string edited = R"(
state cells = map(range(1000), i => i)
next cells = map(cells, c => c + 2)
state counts = map(range(500), i => u32(0))
next counts = map(counts, c => c + 1)
)";
  run(machine, 3);
  run(plain, 3);
  const std::uint64_t moved = bytes_moved();
  machine.change_program(build(edited, Backend::Gpu));
  plain.change_program(build(edited));
  EXPECT_FALSE(is_on_host(state(machine, "cells")));
  EXPECT_EQ(bytes_moved() - moved, 500 * 4);
  machine.step();
  plain.step();
  EXPECT_EQ(hash(machine), hash(plain));
}

TEST_F(OnDevice, AnEditMayBringCodeThatDoesNotLookOnTheDevice) {
  const std::string by_hand = R"(
state cells = [0]
next cells = set(cells, tick, cells[tick + 1] + 1000)
state counts = [0]
next counts = counts ++ [counts[3]]
)";
  const std::string partly = by_hand + "out other = map(cells, c => c + tick)\n";
  for (const Backend backend : {Backend::Interpreter, Backend::Cpu, Backend::Gpu}) {
    Machine machine(build(ripple, Backend::Gpu), options());
    Machine plain(build(ripple));
    for (Machine* each : {&machine, &plain}) {
      const auto first = each->program();
      History history(*each);
      run(history, 3);
      history.change_program(build(partly, each == &plain ? Backend::Interpreter : backend));
      run(history, 3);
      history.change_program(first);
      run(history, 2);
      history.seek(5);
      history.seek(8);
    }
    EXPECT_EQ(hash(machine), hash(plain));
  }
}

TEST_F(OnDevice, RewindingFindsEveryTickAgain) {
  Machine machine(build(ripple, Backend::Gpu), options());
  Machine plain(build(ripple));
  History history(machine);
  std::vector<std::uint64_t> hashes;
  for (int tick = 0; tick < 20; ++tick) {
    history.step();
    plain.step();
    hashes.push_back(hash(plain));
    if (tick % 7 == 3) history.keep_keyframe();
  }
  for (const int tick : {19, 4, 5, 11, 1, 20, 12}) {
    history.seek(tick);
    EXPECT_EQ(hash(machine), hashes[tick - 1]) << tick;
  }
}

TEST_F(OnDevice, AGpuIsOpenedOnlyWhenAProgramHasAKernelForIt) {
  Machine machine(build(ripple, Backend::Cpu));
  Session session(machine, {}, false, {});
  int opened = 0;
  session.offer_gpu([&] { return ++opened, gpu; }, false);
  const auto step = [&] { session.step([](bool /*jumped*/) {}); };
  step();
  EXPECT_EQ(opened, 0);
  session.change_program({build(ripple, Backend::Gpu)});
  step();
  step();
  EXPECT_EQ(opened, 1);
  EXPECT_FALSE(is_on_host(state(machine, "cells")));
  EXPECT_EQ(session.history(), nullptr);
}

TEST_F(OnDevice, ASoftwareDeviceCountsOnlyWhenItIsForced) {
  const std::shared_ptr<const vulkan::Device> device(gpu, &gpu->device());
  EXPECT_EQ(open_gpu({.device = device}) == nullptr, device->is_software());
  EXPECT_NE(open_gpu({.forced = true, .device = device}), nullptr);
}

}  // namespace
}  // namespace toco
