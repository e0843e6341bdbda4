#include "runtime/log_device.h"

#include <fmt/core.h>

#include <algorithm>
#include <string_view>
#include <utility>

#include "runtime/value_view.h"
#include "vm/machine.h"
#include "vm/std_ports.h"

namespace toco {
namespace {

constexpr std::size_t most_entries = 100;

class LogDevice final : public PortDevice {
 public:
  explicit LogDevice(LogSink sink) : sink_(std::move(sink)) {}

  void feed(Machine& machine, bool /*jumped*/) override {
    if (program_ != machine.program()) {
      program_ = machine.program();
      port_ = find_std_port(machine.info(), "log");
    }
    if (port_ != nullptr) machine.want(*port_, true);
  }

  void take(Machine& machine) override {
    if (port_ == nullptr) return;
    const Items entries(*port_->type, machine.read(*port_));
    const std::int32_t tick = machine.tick() - 1;
    for (std::size_t i = 0; i < std::min(entries.size(), most_entries); ++i) {
      const std::string_view level = entries[i]["std_log"].option();
      using enum LogEntry::Level;
      sink_({level == "error"     ? Error
             : level == "warning" ? Warning
                                  : Info,
             tick, std::string(entries[i]["message"].text())});
    }
    if (entries.size() > most_entries)
      sink_({.tick = tick, .message = fmt::format("and {} more", entries.size() - most_entries)});
  }

 private:
  LogSink sink_;
  std::shared_ptr<Program> program_;
  const OutputSlot* port_ = nullptr;
};

}  // namespace

std::string to_string(const LogEntry& entry) {
  using enum LogEntry::Level;
  const std::string_view level = entry.level == Error ? "error: " : entry.level == Warning ? "warning: " : "";
  return fmt::format("[tick {}] {}{}", entry.tick, level, entry.message);
}

std::shared_ptr<PortDevice> make_log_device(LogSink sink) {
  return std::make_shared<LogDevice>(std::move(sink));
}

}  // namespace toco
