// When ENet sends again what was not acknowledged. Left alone, it waits only a millisecond for a near peer,
// doubles the wait without end, and sends all that is overdue at once, before it reads the acknowledgements
// that wait. So its timers are stopped, and set off one by one.
#pragma once

#include <functional>

#include "runtime/network/enet.h"
#include "runtime/network/wire.h"

namespace toco::network {

/// Stops the timers of all that has been sent. To be called before ENet's service.
void hold_resends(ENetPeer& peer);

/// How long an acknowledgement can take.
Seconds resend_time(const ENetPeer& peer);

/// Has ENet's next service resend what was sent `wait` ago, oldest first, and says whether there is any. A
/// packet needs the consent of `allow`.
bool release_resends(ENetPeer& peer, Seconds wait, const std::function<bool(const ENetPacket&)>& allow);

}  // namespace toco::network
