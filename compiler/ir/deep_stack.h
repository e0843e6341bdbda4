// The compiler walks graphs by recursion, and a graph may be one chain of a million nodes.
#pragma once

#include <functional>
#include <stdexcept>

namespace toco::ir {

/// The program is too large or too deep to compile. `what()` states the limit.
class TooLarge : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Runs `work` on a stack of 1 GiB, of which only the part that it uses takes memory. Exceptions pass.
void on_deep_stack(const std::function<void()>& work);

/// @throws TooLarge if that stack is nearly full.
void check_stack();

}  // namespace toco::ir
