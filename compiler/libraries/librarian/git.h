// Reading a library from a git repository, with the real `git`.
#pragma once

#include <functional>
#include <stop_token>
#include <string>
#include <vector>

#include "compiler/libraries/library.h"

namespace toco::libraries {

struct GitTree {
  std::string commit;
  Files files;
  std::vector<std::string> left_out;  ///< Links, submodules, and paths that a library cannot have.
};

/// The files that `wanted` is true of, at a branch, tag or commit, or at `HEAD` if `ref` is empty. Nothing is
/// checked out, so no hook or filter runs, and git cannot ask the user anything.
/// @throws Error, also once a stop is requested.
GitTree read_git(const std::string& url, const std::string& ref,
                 const std::function<bool(const std::string&)>& wanted, const std::stop_token& stop);

}  // namespace toco::libraries
