#include <gmock/gmock.h>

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

class Prelude : public testing::TestWithParam<Backend> {};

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
