#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "graph-editor/live/tweak.h"
#include "graph-editor/model/revision.h"

namespace toco::editor::live {

/// The way from a revision to a program. It remembers its last results, and does only what they leave to do.
/// Copies are cheap, and each is for one thread.
class Recipe {
 public:
  struct Hooks {
    std::function<void(std::shared_ptr<const Analysis>)> analysed;
    std::function<void()> compiling;  ///< Before each start of the compiler.
  };

  /// What should run: the revision with the tweak, or else the last good program, if there is one.
  /// @throws what the compiler does.
  std::optional<Playable> make(const std::shared_ptr<const Revision>& revision, const Tweak& tweak,
                               const Hooks& hooks);

 private:
  void analyse_anew(const std::shared_ptr<const Revision>& revision, const Hooks& hooks);
  void compile_plain(const Hooks& hooks);
  void add_errors(const Diagnostics& diagnostics, const Hooks& hooks);
  std::optional<Playable> compile_tweaked(const Tweak& tweak, const Hooks& hooks);

  std::shared_ptr<const Analysis> analysis_;
  std::shared_ptr<const Project> working_;  ///< What can run of that revision, or null.
  std::optional<Playable> good_;
  std::uint64_t good_code_ = 0;  ///< The meaning of the project that `good_` was compiled from.
  std::optional<Playable> tweakable_;
  std::uint64_t constant_drag_ = 0;  ///< The last drag of a literal that has to be a constant.
};

}  // namespace toco::editor::live
