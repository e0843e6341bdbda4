#pragma once

#include <thread>

#include "runtime/network/link.h"

namespace toco::network {

/// Answers a link's peers from another thread while its owner cannot poll for seconds, as when it compiles.
/// Events wait for the next `poll`; once 2 MB of a peer's do, that peer is made to wait. The owner must not
/// use the link until this is destroyed.
class KeepAlive {
 public:
  explicit KeepAlive(Link& link);

 private:
  std::jthread thread_;
};

}  // namespace toco::network
