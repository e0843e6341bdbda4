#pragma once

#include <cstdint>
#include <memory>

namespace toco {

/// Does the pieces `[from, to)` of some work. It must not throw, allocate arrays or count references.
using Task = void (*)(void* environment, std::int64_t from, std::int64_t to);

/// `Workers` never uses more.
constexpr int max_threads = 256;

/// Threads that share a kernel's work. They start when first needed.
class Workers {
 public:
  /// `threads` counts the calling thread; 0 means one for each processor that this process may use.
  explicit Workers(int threads);
  ~Workers();
  Workers(const Workers&) = delete;
  Workers& operator=(const Workers&) = delete;

  [[nodiscard]] int threads() const;

  /// Calls `task` on disjoint ranges that cover `[0, pieces)`, and returns when all are done.
  /// `piece_cost` estimates one piece in processor cycles; work too small to gain stays on this thread.
  void run(Task task, void* environment, std::int64_t pieces, std::int64_t piece_cost);

 private:
  struct Pool;
  std::unique_ptr<Pool> pool_;
};

}  // namespace toco
