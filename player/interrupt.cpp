#include "player/interrupt.h"

#include <atomic>
#include <chrono>
#include <csignal>

namespace toco::player {
namespace {

using Clock = std::chrono::steady_clock;

std::atomic<Machine*> running = nullptr;
std::atomic<int> first_signal = 0;
std::atomic<Clock::time_point> first_time = Clock::time_point::max();

void die(int signal) {
  std::signal(signal, SIG_DFL);
  std::raise(signal);
}

void on_signal(int signal) {
  // Tools such as `timeout` send their one signal twice.
  if (first_signal.exchange(signal) == 0) first_time = Clock::now();
  if (Clock::now() - std::chrono::seconds(1) >= first_time.load()) die(signal);
  if (Machine* machine = running) machine->cancel();
}

}  // namespace

Interruptible::Interruptible() {
  std::signal(SIGINT, on_signal);
  std::signal(SIGTERM, on_signal);
}

Interruptible::Interruptible(Machine& machine) : Interruptible() { running = &machine; }

Interruptible::~Interruptible() { running = nullptr; }

bool interrupted() { return first_signal != 0; }

void die_if_interrupted() {
  if (interrupted()) die(first_signal);
}

}  // namespace toco::player
