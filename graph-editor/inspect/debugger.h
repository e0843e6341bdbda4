#pragma once

#include <filesystem>
#include <functional>
#include <memory>

#include "graph-editor/inspect/findings.h"
#include "graph-editor/live/runner.h"

namespace toco::editor::inspect {

class Exchange;

/// Inspects the game of a runner, on its thread and on threads of its own. No call waits for either.
class Debugger {
 public:
  /// `runner` must outlive it. `wake` is as for the runner.
  Debugger(Runner& runner, const std::filesystem::path& file, std::function<void()> wake);
  ~Debugger();
  Debugger(const Debugger&) = delete;
  Debugger& operator=(const Debugger&) = delete;

  /// They hold until the next call, and reach the game before whatever the runner is asked next.
  void wish(Wishes wishes);
  [[nodiscard]] Findings findings() const;

 private:
  std::shared_ptr<Exchange> exchange_;
};

}  // namespace toco::editor::inspect
