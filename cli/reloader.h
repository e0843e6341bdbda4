#pragma once

#include <filesystem>
#include <functional>
#include <memory>
#include <optional>

#include "compiler/compile.h"
#include "runtime/transport.h"

namespace toco::cli {

/// Compiles a program that was loaded from `file` with these diagnostics. A project is the editor's work in
/// progress, so if it has errors, its `working_part` is compiled. `errors` then holds them, and says so.
Edit build_to_run(const std::filesystem::path& file, const Project& project, Diagnostics diagnostics,
                  const std::function<Build(const Project&, Diagnostics&)>& build);

/// Watches a program's file and its modules, and compiles each edit on a thread of its own.
///
/// It compares what `stat` says of each path, a hundred times a second. Unlike notifications, that sees alike
/// a file that is rewritten, renamed over, relinked or new, in a folder that was replaced or is on a network.
class Reloader {
 public:
  /// `running` was built from `file`. `stuck` is called, on that thread, when a good edit has waited for
  /// seconds, as it does behind a tick that never ends.
  Reloader(std::filesystem::path file, const CompileOptions& options, Build running,
           std::function<void()> stuck);
  /// It does not wait for the compiler.
  ~Reloader();
  Reloader(const Reloader&) = delete;
  Reloader& operator=(const Reloader&) = delete;

  /// The latest edit that has not been taken. `Edit::errors` holds the warnings of a good one.
  std::optional<Edit> take();

 private:
  class Watch;
  std::shared_ptr<Watch> watch_;
};

}  // namespace toco::cli
