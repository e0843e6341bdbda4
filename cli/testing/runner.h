// Finding and running the tests of programs. docs/testing.md describes them.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include "cli/testing/blocks.h"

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
};

struct Settings {
  std::string filter;    ///< Only the tests whose name holds this run.
  bool update = false;   ///< Recordings and pictures that differ are replaced.
  bool picture = false;  ///< Tests that have no golden picture get one.
  int tolerance = 0;
  Engine engine;
};

/// Runs the tests that the paths stand for, and hands over each result as it comes. A program that cannot be
/// read or has errors gives one failed result.
/// @throws Error, before any test runs, if a path is missing.
void run_tests(const std::vector<std::filesystem::path>& paths, const Settings& settings,
               const std::function<void(Result)>& report);

}  // namespace toco::suite
