// Finding and running the tests of programs. docs/testing.md describes them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "suite/blocks.h"
#include "suite/files.h"

namespace toco::suite {

enum class Verdict : std::uint8_t {
  Passed,
  Updated,  ///< Its recording or picture was written. It counts as passed.
  Failed,
};

struct Result {
  std::string program;  ///< The file's path.
  std::string name;
  Verdict verdict = Verdict::Passed;
  std::string message;  ///< Why it failed, or what was written. It may have several lines.
  double seconds = 0;
  std::optional<std::int32_t> tick;  ///< On which it failed.
  std::optional<NodeRef> expect;     ///< The first that failed, in a test block.
  bool can_update = false;           ///< It failed for a recording or picture that differs.
};

/// How far a colour channel may be from the golden picture, of 255.
constexpr int default_tolerance = 8;

struct Settings {
  std::string filter;    ///< Only the tests whose name holds this run.
  bool update = false;   ///< Recordings and pictures that differ are replaced.
  bool picture = false;  ///< Tests that have no golden picture get one.
  int tolerance = default_tolerance;
  Engine engine;
  std::optional<std::int32_t> tick_rate;  ///< For test blocks, in place of each program's own.
};

/// Runs the tests that the paths stand for, and hands over each result as it comes. A program that cannot be
/// read or has errors gives one failed result.
/// @throws Error, before any test runs, if a path is missing.
void run_tests(const std::vector<std::filesystem::path>& paths, const Settings& settings,
               const std::function<void(Result)>& report);

/// The same for one program, as `project` has it and not as its file does.
/// @throws Cancelled if the engine's interrupter says so.
void run_tests(const Project& project, const Target& target, const Settings& settings,
               const std::function<void(Result)>& report);

}  // namespace toco::suite
