#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <mutex>

#include "graph-editor/inspect/findings.h"

namespace toco::editor::inspect {

/// Where the debugger's threads meet. Any of them may call it, and none waits long.
class Exchange {
 public:
  /// `wake` tells the views of new findings, and `poke` makes the game's thread run a frame.
  Exchange(std::function<void()> wake, std::function<void()> poke)
      : wake_(std::move(wake)), poke_(std::move(poke)) {}

  /// Neither function runs or starts after it, and nothing is wished for.
  void close();
  void poke();

  /// Equal wishes keep their object.
  void wish(Wishes wishes);
  [[nodiscard]] std::shared_ptr<const Wishes> wishes() const;

  /// `edit` runs under the lock.
  void publish(const std::function<void(Findings&)>& edit);
  void add_strays(const std::vector<Site>& sites, std::int32_t tick);
  void count_inspection() { ++ticks_inspected_; }
  [[nodiscard]] Findings findings() const;

 private:
  std::mutex calling_;
  std::function<void()> wake_;
  std::function<void()> poke_;

  mutable std::mutex mutex_;
  std::shared_ptr<const Wishes> wishes_ = std::make_shared<Wishes>();
  Findings findings_;
  std::atomic<std::uint64_t> ticks_inspected_ = 0;
};

}  // namespace toco::editor::inspect
