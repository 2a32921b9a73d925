// Words in GM that a stream writes, or waits for.
#include <cstring>

#include "device/acl/stream.h"
#include "device/core/perform.h"
#include "device/order/waiting.h"

namespace shmsim::acl {
namespace {

GmRange device_word(const void* address) {
  const GmRange word{unaliased(gm_address(address)), sizeof(std::uint64_t)};
  require(window_at(word.start) != nullptr, ACL_ERROR_RT_PARAM_INVALID,
          "{} is not in device memory", address);
  require(raw(word.start) % word.bytes == 0, ACL_ERROR_RT_ADDR_UNALIGNED,
          "{} is not a multiple of 8", address);
  return word;
}

bool holds(std::uint32_t comparison, std::uint64_t word, std::uint64_t value) {
  switch (comparison) {
    case ACL_STREAM_WAIT_VALUE_GEQ:
      return static_cast<std::int64_t>(word - value) >= 0;
    case ACL_STREAM_WAIT_VALUE_EQ:
      return word == value;
    case ACL_STREAM_WAIT_VALUE_AND:
      return (word & value) != 0;
    default:
      return ~(word | value) != 0;
  }
}

}  // namespace

extern "C" {

aclError aclrtValueWrite(void* address, uint64_t value, uint32_t flags, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(flags == 0, ACL_ERROR_INVALID_PARAM, "the flags must be 0");
    const auto write = [word = device_word(address), value, by = host.call](Agent& agent) {
      Operation operation(by.name, Pipe::mte3);
      operation.writes(word).site = by.site;
      operation.signals = true;
      perform(agent, *agent.device(), operation,
              [&](Port& port) { port.write(word.start, &value, word.bytes); });
    };
    stream_for_work(host, stream)->submit(host, {host.call.name, host.call.site, write});
  });
}

aclError aclrtValueWait(void* address, uint64_t value, uint32_t comparison, aclrtStream stream) {
  return call(SHMSIM_HOST_CALL, [&](Host& host) {
    require(comparison <= ACL_STREAM_WAIT_VALUE_NOR, ACL_ERROR_INVALID_PARAM,
            "there is no comparison {}", comparison);
    const Site site = host.call.site;
    const auto wait = [=, word = device_word(address)](Agent& agent) {
      const auto words = [&] { return fmt::format("waiting for a word to match {}", value); };
      wait_for_memory(agent, *agent.device(), word, {site, words},
                      [&](std::span<const std::byte> bytes) {
                        std::uint64_t found = 0;
                        std::memcpy(&found, bytes.data(), sizeof found);
                        return holds(comparison, found, value);
                      });
    };
    stream_for_work(host, stream)->submit(host, {host.call.name, site, wait});
  });
}

}  // extern "C"

}  // namespace shmsim::acl
