#pragma once

#include "vm/machine.h"

namespace toco::player {

/// While one exists, Ctrl+C and SIGTERM cancel the machine in place of ending the process, so that files can
/// be finished. A second signal, a second or more after the first, ends the process at once.
/// They may nest, and a signal then cancels the machine of each.
class Interruptible {
 public:
  /// With no machine, a signal only makes `interrupted` true.
  Interruptible() : Interruptible(nullptr) {}
  explicit Interruptible(Machine& machine) : Interruptible(&machine) {}
  ~Interruptible();
  Interruptible(const Interruptible&) = delete;
  Interruptible& operator=(const Interruptible&) = delete;

 private:
  explicit Interruptible(Machine* machine);
  static void on_signal(int signal);

  Machine* machine_;
  const Interruptible* outer_;
};

/// Whether such a signal has come.
bool interrupted();

/// If one has, ends the process by it, which tells a shell to stop the script too.
void die_if_interrupted();

}  // namespace toco::player
