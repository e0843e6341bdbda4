// Measures the prelude's float functions against long-double libm, through the real compiler.
// TOCO_PRELUDE_SAMPLES sets the number of random arguments of each kind.
#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>
#include <cstdlib>
#include <limits>
#include <numbers>
#include <random>

#include "tests/prelude/compiled.h"
#include "tests/vm/arrays.h"
#include "vm/machine.h"

namespace toco {
namespace {

using Exact = long double;

struct Function {
  std::string name;
  std::string call;
  Exact (*exact)(Exact, Exact);
  double bound;            ///< In ULP, as docs/prelude.md states it.
  std::uint64_t pinned32;  ///< Digests of the results' bits, which must never change.
  std::uint64_t pinned64;
};

void PrintTo(const Function& function, std::ostream* out) { *out << function.name; }

std::vector<Function> functions() {
  return {
      {"sin", "sin(x)", [](Exact x, Exact) { return std::sin(x); }, 0.9, 0x51091c501311ade4,
       0x0d91aa68c2bd69a7},
      {"cos", "cos(x)", [](Exact x, Exact) { return std::cos(x); }, 0.9, 0x682e042d45d81ce2,
       0x1c79dac36eaf940e},
      {"tan", "tan(x)", [](Exact x, Exact) { return std::tan(x); }, 1.2, 0x3a2fd3a4f6a0c627,
       0xfc69e76883771fa3},
      {"asin", "asin(x)", [](Exact x, Exact) { return std::asin(x); }, 1.3, 0xc8321e6fa5351203,
       0x6676ab812a2fa944},
      {"acos", "acos(x)", [](Exact x, Exact) { return std::acos(x); }, 1.3, 0x13720e0f87ce18fa,
       0xfc6efded99085766},
      {"atan", "atan(x)", [](Exact x, Exact) { return std::atan(x); }, 1.5, 0xa01b24abed69a498,
       0xfbc8ecfe8b5129d6},
      {"atan2", "atan2(x, ys[i])", [](Exact y, Exact x) { return std::atan2(y, x); }, 1.7, 0x9ec8cdc837880380,
       0x4d09e5797fb4c02f},
      {"exp", "exp(x)", [](Exact x, Exact) { return std::exp(x); }, 0.9, 0x25e0af79e3499fd2,
       0x4476f5a04f8d9b90},
      {"log", "log(x)", [](Exact x, Exact) { return std::log(x); }, 0.9, 0x1a7f53e592ebeb78,
       0x314f68eabd5bbb57},
      {"pow", "pow(x, ys[i])", [](Exact x, Exact y) { return std::pow(x, y); }, 1.3, 0x8734625c77693de7,
       0x250242260d640070},
  };
}

template <class T>
struct Arguments {
  std::vector<T> xs;
  std::vector<T> ys;

  void add(double x, double y) {
    xs.push_back(static_cast<T>(x));
    ys.push_back(static_cast<T>(y));
  }
};

template <class T>
void add_special_pairs(Arguments<T>& arguments) {
  using Limits = std::numeric_limits<T>;
  const double epsilon = Limits::epsilon();
  // The f32 and the f64 that are closest to a multiple of pi/2.
  const double hardest = sizeof(T) == 4 ? 16367173 * 0x1p72 : 6381956970095103 * 0x1p797;
  const double special[] = {0,
                            0.5,
                            1,
                            1.5,
                            2,
                            3,
                            1e30,
                            hardest,
                            1 + epsilon,
                            1 - epsilon / 2,
                            1 / epsilon + 1,
                            2 / epsilon - 1,
                            Limits::denorm_min(),
                            Limits::min(),
                            Limits::max(),
                            INFINITY,
                            NAN};
  for (const double x : special) {
    for (const double y : special) {
      for (const int signs : {0, 1, 2, 3}) arguments.add(signs % 2 == 0 ? x : -x, signs < 2 ? y : -y);
    }
  }
}

/// These use only exactly rounded arithmetic, so they are the same on every machine.
template <class T>
Arguments<T> make_arguments(int samples) {
  Arguments<T> arguments;
  add_special_pairs(arguments);
  std::mt19937_64 random(1);
  const auto within = [&](double size) { return (static_cast<double>(random() >> 11) * 0x1p-52 - 1) * size; };
  const auto any = [&] { return static_cast<double>(from_word<T>(random())); };
  const double exponents = sizeof(T) == 4 ? 105 : 746;
  const double near_angles = sizeof(T) == 4 ? 6000 : 1e6;
  for (int i = 0; i < samples; ++i) {
    double x = any();
    arguments.add(x, any());
    x = any();
    arguments.add(x, within(1.1));
    x = within(1);
    arguments.add(x, within(2));
    x = within(8);
    arguments.add(x, std::trunc(within(40)));
    x = within(exponents);
    arguments.add(x, x * within(3));
    x = within(2 * near_angles);
    arguments.add(x, within(8));
    arguments.add(i * (std::numbers::pi / 2), within(8));
    // A power near the ends of the range, where an error in the logarithm counts most.
    x = 1 + within(0.45);
    arguments.add(x, within(exponents) * (x + 1) / (2 * (x - 1)));
  }
  return arguments;
}

template <class T>
std::vector<T> evaluate(const std::string& call, const Arguments<T>& arguments, Backend backend,
                        Simd simd = Simd::Native) {
  const Scalar scalar = sizeof(T) == 4 ? Scalar::F32 : Scalar::F64;
  Machine machine(compiled(
      fmt::format("in xs: [{0}] in ys: [{0}] out ys out r = map(xs, (x, i) => {1})", name_of(scalar), call),
      backend, simd));
  for (const auto& [name, items] : {std::pair("xs", &arguments.xs), std::pair("ys", &arguments.ys)}) {
    const Word array = to_word(make_array(machine.heap(), scalar, *items));
    machine.set_input(*machine.find_input(name), {&array, 1});
  }
  machine.step();
  const std::span<T> results = as_array(*machine.read(*machine.find_output("r")))->items<T>(0);
  return {results.begin(), results.end()};
}

/// Infinite for a wrong sign, NaN or infinity.
template <class T>
double ulp_error(T found, Exact exact) {
  using Limits = std::numeric_limits<T>;
  if (std::isnan(found) || std::isnan(exact)) return std::isnan(found) == std::isnan(exact) ? 0 : INFINITY;
  if (std::signbit(found) != std::signbit(exact)) return INFINITY;
  const Exact overflow = std::ldexp(Exact{1}, Limits::max_exponent);
  const Exact size = std::min(std::abs(exact), overflow);
  const int exponent = std::clamp(std::ilogb(size), Limits::min_exponent - 1, Limits::max_exponent - 1);
  if ((size == 0 || std::isinf(exact)) && found != exact) return INFINITY;
  return static_cast<double>(
      std::ldexp(std::abs(std::min<Exact>(std::abs(found), overflow) - size), Limits::digits - 1 - exponent));
}

template <class T>
void expect_accurate(const Function& function) {
  const char* samples = std::getenv("TOCO_PRELUDE_SAMPLES");
  const Arguments<T> arguments = make_arguments<T>(samples != nullptr ? std::stoi(samples) : 20000);
  const std::vector<T> results = evaluate(function.call, arguments, Backend::Cpu);
  ASSERT_EQ(results.size(), arguments.xs.size());
  double worst = 0;
  std::size_t at = 0;
  for (std::size_t i = 0; i < results.size(); ++i) {
    const double error = ulp_error(results[i], function.exact(arguments.xs[i], arguments.ys[i]));
    if (error > worst) std::tie(worst, at) = std::pair(error, i);
  }
  fmt::print("{} f{}: {:.2f} ULP at most, in {} arguments\n", function.name, sizeof(T) * 8, worst,
             results.size());
  EXPECT_LE(worst, function.bound) << fmt::format("({}, {}) gives {}", arguments.xs[at], arguments.ys[at],
                                                  results[at]);
}

template <class T>
std::uint64_t digest(const Function& function, Backend backend, Simd simd = Simd::Native) {
  std::uint64_t hash = 0;
  for (const T result : evaluate(function.call, make_arguments<T>(500), backend, simd)) {
    hash = std::rotl(hash ^ (std::isnan(result) ? 1 : to_word(result)), 23) * 0x9e3779b97f4a7c15;
  }
  return hash;
}

class FloatFunction : public testing::TestWithParam<Function> {};

TEST_P(FloatFunction, IsWithinItsBound) {
  expect_accurate<float>(GetParam());
  expect_accurate<double>(GetParam());
}

TEST_P(FloatFunction, GivesTheFrozenBitsOnEveryPath) {
  std::vector<std::pair<Backend, Simd>> paths = {{Backend::Interpreter, Simd::Native},
                                                 {Backend::Cpu, Simd::Native}};
#ifdef __x86_64__
  paths.emplace_back(Backend::Cpu, Simd::Sse2);
#endif
  for (const auto& [backend, simd] : paths) {
    EXPECT_EQ(digest<float>(GetParam(), backend, simd), GetParam().pinned32);
    EXPECT_EQ(digest<double>(GetParam(), backend, simd), GetParam().pinned64);
  }
}

INSTANTIATE_TEST_SUITE_P(Prelude, FloatFunction, testing::ValuesIn(functions()),
                         [](const testing::TestParamInfo<Function>& which) { return which.param.name; });

template <class T>
void expect_exact_powers() {
  Arguments<T> arguments;
  std::vector<T> expected;
  for (int base = -300; base <= 300; ++base) {
    Exact power = 1;
    for (int exponent = 0; exponent < 100 && static_cast<T>(power) == power && std::abs(power) < 0x1p62;
         ++exponent) {
      arguments.add(base, exponent);
      expected.push_back(static_cast<T>(power));
      power *= base;
    }
    arguments.add(base * base, 0.5);
    expected.push_back(static_cast<T>(std::abs(base)));
  }
  EXPECT_EQ(evaluate("pow(x, ys[i])", arguments, Backend::Cpu), expected);
}

TEST(Pow, WholeResultsAreExact) {
  expect_exact_powers<float>();
  expect_exact_powers<double>();
}

}  // namespace
}  // namespace toco
