#include "runtime/network/keep_alive.h"

#include <chrono>
#include <new>
#include <stop_token>

namespace toco::network {

KeepAlive::KeepAlive(Link& link)
    : thread_([&link](const std::stop_token& stop) {
        try {
          while (!stop.stop_requested()) {
            link.flush();
            std::this_thread::sleep_for(std::chrono::milliseconds(2));
          }
        } catch (const std::bad_alloc&) {
          // The owner meets the same lack of memory where it can report it.
        }
      }) {}

}  // namespace toco::network
