#pragma once

#include <mutex>
#include <set>

#include "vm/machine.h"

namespace toco::suite {

/// Lets another thread end the tests that are running, which then throw `Cancelled`.
class Interrupter {
 public:
  /// Cancels the machines that are watched, and any that follow.
  void interrupt();

  /// While it lives, the machine may be cancelled. `interrupter` may be null.
  class Scope {
   public:
    Scope(Interrupter* interrupter, Machine& machine);
    ~Scope();
    Scope(const Scope&) = delete;
    Scope& operator=(const Scope&) = delete;

   private:
    Interrupter* interrupter_;
    Machine* machine_;
  };

 private:
  std::mutex mutex_;
  std::set<Machine*> machines_;
  bool interrupted_ = false;
};

}  // namespace toco::suite
