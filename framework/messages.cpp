// What hosts say to each other past shmsim.
#include "device/host/host.h"
#include "device/os/process.h"
#include "observers/checker/message_order.h"
#include "shmsim/framework.h"

namespace shmsim::framework {

void await_peers(const char* call, Peers peers, const std::function<void()>& wait) {
  using Kind = BlockedOutside::Kind;
  const BlockedOutside blocked({call, SHMSIM_HOST_CALL.site}, peers == Peers::all ? Kind::collective
                                                              : peers == Peers::some
                                                                  ? Kind::point_to_point
                                                                  : Kind::bounded);
  wait();
}

void note_sending(const char* call, Message message) {
  checker::MessageOrder::send({call, SHMSIM_HOST_CALL.site},
                              static_cast<int>(this_pe().value_or(PeId{})),
                              {message.channel, message.number});
}

void note_received(const char* call, Message message) {
  checker::MessageOrder::receive({call, SHMSIM_HOST_CALL.site}, [](int) { return true; },
                                 {message.channel, message.number});
}

}  // namespace shmsim::framework
