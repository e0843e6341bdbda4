// A GPU fails at each of its calls in turn, and the run must not show it.
#include <functional>

#include "runtime/session.h"
#include "tests/gpu/failing_gpu.h"
#include "tests/gpu/programs.h"
#include "tests/gpu/support.h"
#include "tests/history/support.h"
#include "vm/headless.h"
#include "vm/store/snapshot.h"

namespace toco {
namespace {

using Fault = FailingGpu::Fault;
using ::testing::AllOf;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

struct Programs {
  std::shared_ptr<Program> first;
  std::shared_ptr<Program> edited;
};

/// Gives all that it printed.
using Story = std::function<std::string(Machine&, const Programs&)>;

Programs programs_for(Backend backend) {
  return {build(cells_program(), backend), build(cells_program("c * 5") + "state extra = 1\n", backend)};
}

void feed(Machine& machine) {
  if (machine.tick() % 3 == 1) give(machine, "poke", std::to_string(machine.tick() + 100));
  if (machine.tick() == 2) give(machine, "bias", "7");
}

std::string without_history(Machine& machine, const Programs& programs) {
  Session session(machine, {}, false, {});
  TickPrinter printer(machine, true);
  std::string lines;
  while (machine.tick() < 7) {
    if (machine.tick() == 4) session.change_program({programs.edited});
    session.step([&](bool /*jumped*/) {
      feed(machine);
      // With inputs waiting, as a debugger looks.
      if (machine.tick() == 4) lines += std::to_string(hash(machine));
    });
    if (machine.tick() % 3 == 0) lines += printer.line();
  }
  session.restore({programs.first}, store::take_snapshot(machine));
  session.step([](bool /*jumped*/) {});
  session.use_gpu(nullptr);
  return lines + std::string(printer.line());
}

Story with_history(std::size_t budget) {
  return [budget](Machine& machine, const Programs& programs) {
    History history(machine, budget);
    TickPrinter printer(machine, true);
    std::string lines;
    while (machine.tick() < 5) {
      feed(machine);
      if (machine.tick() == 4) history.change_program(programs.edited);
      history.step();
      if (machine.tick() == 2 || budget == 0) history.keep_keyframe();
      if (machine.tick() % 2 == 0) lines += printer.line();
    }
    if (budget == 0) return lines;
    history.seek(3);
    lines += printer.line();
    while (history.replay_tick([&] { lines += std::to_string(hash(machine)); })) lines += printer.line();
    history.seek(1);
    history.step();
    return lines + std::string(printer.line());
  };
}

class Failure : public testing::GpuTest {
 protected:
  void survives(const Story& story, Fault fault) {
    const Programs reference = programs_for(Backend::Interpreter);
    Machine plain(reference.first);
    const std::string expected = story(plain, reference);
    const Programs programs = programs_for(Backend::Gpu);
    for (int n = 0;; ++n) {
      SCOPED_TRACE(n);
      const auto failing = std::make_shared<FailingGpu>(*gpu, fault, n);
      std::vector<std::string> warnings;
      {
        Machine machine(programs.first, {.threads = 1, .gpu = failing, .warn = [&](const std::string& line) {
                                           warnings.push_back(line);
                                         }});
        ASSERT_EQ(story(machine, programs), expected);
      }
      ASSERT_EQ(failing->live_buffers(), 0);
      if (!failing->has_failed()) {
        EXPECT_THAT(warnings, ElementsAre());
        EXPECT_GT(n, 5);
        return;
      }
      ASSERT_THAT(warnings, ElementsAre(AllOf(HasSubstr("the GPU (Brittle 3000)"), HasSubstr("on the CPU"))));
    }
  }
};

TEST_F(Failure, ALostDeviceDoesNotShowWithHistoryOff) { survives(without_history, Fault::Lost); }
TEST_F(Failure, AFullDeviceDoesNotShowWithHistoryOff) { survives(without_history, Fault::Full); }
TEST_F(Failure, ALostDeviceDoesNotShowInRewinding) {
  survives(with_history(default_history_budget), Fault::Lost);
}
TEST_F(Failure, AFullDeviceDoesNotShowInRewinding) {
  survives(with_history(default_history_budget), Fault::Full);
}
TEST_F(Failure, ALostDeviceDoesNotShowWhenHistoryHasNoRoom) { survives(with_history(0), Fault::Lost); }

TEST_F(Failure, AForcedGpuFailsWithAnErrorThatSaysWhatToDo) {
  const Programs programs = programs_for(Backend::Gpu);
  for (const Fault fault : {Fault::Lost, Fault::Full}) {
    for (int n = 0;; ++n) {
      const auto failing = std::make_shared<FailingGpu>(*gpu, fault, n);
      Machine machine(programs.first, {.threads = 1, .gpu = failing, .gpu_forced = true});
      const std::string error = error_of([&] { without_history(machine, programs); });
      if (!failing->has_failed()) break;
      ASSERT_THAT(error,
                  AllOf(HasSubstr("the GPU (Brittle 3000) failed: it"), HasSubstr("leave out --backend gpu")))
          << n;
    }
  }
}

}  // namespace
}  // namespace toco
