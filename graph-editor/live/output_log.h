#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "vm/machine.h"

namespace toco::editor::live {

/// A value as `text(x)` gives it, cut to about a line. The time that it takes does not grow with the value.
std::string brief_text(const Type& type, const Word* leaves);

/// Follows the outputs that are not for devices.
class OutputLog {
 public:
  /// An output gets so many lines at once, and then one for each so many ticks. Its latest value is never
  /// left out.
  static constexpr int burst = 8;
  static constexpr int ticks_per_line = 30;

  /// After a new tick. `log` gets a line for an output that has changed, or has come after being absent.
  void follow(const Machine& machine, const std::function<void(std::int32_t tick, std::string line)>& log);

  /// Those that the machine's program has, each with its value there, or else its last one.
  std::vector<std::pair<std::string, std::string>> values(const Machine& machine);

 private:
  struct Output {
    std::string value;
    bool present = false;
    std::string unlogged;  ///< The line of its last change, until that has been logged.
    std::int32_t changed_on = 0;
    int credit = burst * ticks_per_line;
  };

  std::map<std::string, Output> outputs_;
};

}  // namespace toco::editor::live
