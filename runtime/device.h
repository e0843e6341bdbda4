#pragma once

namespace toco {

class Machine;

/// Moves bytes between the world and some of a program's ports. A `Session` calls it for new ticks alone, so
/// what it feeds is recorded, and what it takes is sent once. The machine may have another program on any
/// call, so whoever keeps slots must compare `Machine::program`.
class PortDevice {
 public:
  PortDevice() = default;
  PortDevice(const PortDevice&) = delete;
  PortDevice& operator=(const PortDevice&) = delete;
  virtual ~PortDevice() = default;

  /// Before a tick: sets its inputs, and wants its outputs. `jumped` says that this tick does not follow the
  /// last one that it saw. If the tick fails, `take` is not called.
  virtual void feed(Machine& machine, bool jumped) = 0;
  /// After the tick: reads its outputs.
  virtual void take(Machine& machine) = 0;
  /// The game is paused, or is moving through its past. It may be called many times before the next `feed`.
  virtual void rest() {}
  /// The run has ended.
  /// @throws Error if what it was to write could not be written.
  virtual void finish() {}
};

}  // namespace toco
