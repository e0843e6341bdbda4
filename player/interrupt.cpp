#include "player/interrupt.h"

#include <atomic>
#include <chrono>
#include <csignal>

namespace toco::player {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<const Interruptible*> innermost = nullptr;
std::atomic<int> first_signal = 0;
std::atomic<Clock::time_point> first_time = Clock::time_point::max();

void die(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

}  // namespace

void Interruptible::on_signal(int signal) {
  // Tools such as `timeout` send their one signal twice.
  if (first_signal.exchange(signal) == 0) first_time = Clock::now();
  if (Clock::now() - std::chrono::seconds(1) >= first_time.load()) die(signal);
  for (const Interruptible* each = innermost; each != nullptr; each = each->outer_) {
    if (each->machine_ != nullptr) each->machine_->cancel();
  }
}

Interruptible::Interruptible(Machine* machine) : machine_(machine), outer_(innermost) {
  innermost = this;
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
}

Interruptible::~Interruptible() { innermost = outer_; }

bool interrupted() { return first_signal != 0; }

void die_if_interrupted() {
  if (interrupted()) die(first_signal);
}

}  // namespace toco::player
