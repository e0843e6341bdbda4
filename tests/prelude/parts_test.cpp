#include <gmock/gmock.h>

#include <sstream>

#include "tests/prelude/compiled.h"
#include "vm/headless.h"

namespace toco {
namespace {

std::string run(const std::string& source, std::int32_t ticks, Backend backend) {
  Machine machine(compiled(source, backend));
  InputScript no_inputs;
  std::string lines;
  run_headless(machine, no_inputs, {.ticks = ticks}, [&](std::string_view line) { lines += line; });
  return lines;
}

struct TestBlock {
  std::string heading;
  std::string program;  ///< Its body, with an output in place of each `expect`.
  int expectations = 0;
};

std::vector<TestBlock> prelude_tests() {
  std::vector<TestBlock> blocks;
  std::istringstream prelude{std::string(standard_source("prelude").value_or(""))};
  for (std::string line; std::getline(prelude, line);) {
    if (!line.starts_with("test ")) continue;
    TestBlock& block = blocks.emplace_back(TestBlock{.heading = line});
    while (std::getline(prelude, line) && line != "}") {
      if (line.starts_with("  expect"))
        line.replace(0, 8, "out e" + std::to_string(block.expectations++) + " =");
      block.program += line + "\n";
    }
  }
  return blocks;
}

class Prelude : public testing::TestWithParam<Backend> {};

TEST_P(Prelude, ItsOwnExpectationsHold) {
  const std::vector<TestBlock> blocks = prelude_tests();
  ASSERT_FALSE(blocks.empty());
  for (const TestBlock& block : blocks) {
    const std::size_t count = block.heading.find("\" for ");
    const int ticks = count != std::string::npos ? std::stoi(block.heading.substr(count + 6)) : 1;
    std::string expected;
    for (int tick = 0; tick < ticks; ++tick) {
      expected += "{\"tick\": " + std::to_string(tick);
      for (int i = 0; i < block.expectations; ++i) expected += ", \"e" + std::to_string(i) + "\": true";
      expected += "}\n";
    }
    EXPECT_EQ(run(block.program, ticks, GetParam()), expected) << block.heading;
  }
}

TEST_P(Prelude, AnAbsentArgumentGivesAnAbsentResult) {
  const std::string source = R"(
    in e: event f32
    out results = [sin(e), cos(e), tan(e), asin(e), acos(e), atan(e), exp(e), log(e), sign(e), fract(e),
                   pow(e, 0), pow(1, e), pow(-1, e), atan2(e, 0), atan2(0, e), normalize(vec2(e, 0)).x,
                   restart(true, () => e)])";
  EXPECT_EQ(run(source, 1, GetParam()), "{\"tick\": 0, \"results\": []}\n");
}

TEST_P(Prelude, FloatFunctionsTakeRecordsFieldByField) {
  const std::string source = "out a = exp({narrow: f32(1), wide: f64(1)})  out b = pow(2, vec2(3, -1))";
  EXPECT_EQ(run(source, 1, GetParam()),
            R"({"tick": 0, "a": {"narrow": 2.7182817, "wide": 2.718281828459045}, "b": {"x": 8.0, "y": 0.5}})"
            "\n");
}

TEST_P(Prelude, ATimersCancelMayDependOnItsResult) {
  const std::string source = "let on = timer(9, tick == 1, cancel: on and tick == 2)  out n = counter(on)";
  EXPECT_THAT(run(source, 5, GetParam()), testing::EndsWith("{\"tick\": 4, \"n\": 2}\n"));
}

INSTANTIATE_TEST_SUITE_P(Backends, Prelude, testing::Values(Backend::Interpreter, Backend::Cpu),
                         [](const testing::TestParamInfo<Backend>& which) {
                           return which.param == Backend::Cpu ? "cpu" : "interp";
                         });

}  // namespace
}  // namespace toco
