// The collectives, sends and receives that the host puts on a stream.
#include "device/acl/services.h"
#include "hccl/hccl.h"
#include "runtime/hccl/host_call.h"

namespace shmsim::hccl {
namespace {

void require_device_memory(const Exchange& exchange) {
  for (const auto* messages : {&exchange.sent, &exchange.received}) {
    for (const Message& message : *messages) {
      if (message.data.bytes != 0 && window_at(unaliased(message.data.start)) == nullptr) {
        throw Refusal{HCCL_E_PARA, "a buffer is not in device memory"};
      }
    }
  }
}

void put_on(Host& host, aclrtStream stream, std::function<void(Agent&)> work) {
  if (stream == nullptr) {
    throw Refusal{HCCL_E_PTR, "the stream is null"};
  }
  if (const aclError code =
          acl::submit(host, stream, {host.call.name, host.call.site, std::move(work)})) {
    throw Refusal{HCCL_E_RUNTIME, fmt::format("its stream refuses work with {}", code)};
  }
}

HcclResult collect(const HostCall& call, HcclComm comm, aclrtStream stream,
                   const Request& request) {
  return with_communicator(call, comm, [&](Host& host, const auto& communicator) {
    Collective collective = plan_collective(request, communicator->rank(), communicator->ranks());
    std::ranges::for_each(collective.steps, require_device_memory);
    put_on(host, stream, [communicator, call, collective = std::move(collective)](Agent& agent) {
      communicator->run(agent, call, collective);
    });
  });
}

HcclResult send_and_receive(const HostCall& call, HcclComm comm, aclrtStream stream,
                            std::span<const HcclSendRecvItem> items) {
  return with_communicator(call, comm, [&](Host& host, const auto& communicator) {
    Exchange exchange;
    for (const HcclSendRecvItem& item : items) {
      if (item.remoteRank >= communicator->ranks()) {
        throw Refusal{HCCL_E_PARA, fmt::format("the other rank is {}, and there are {}",
                                               item.remoteRank, communicator->ranks())};
      }
      (item.sendRecvType == HCCL_SEND ? exchange.sent : exchange.received)
          .push_back(
              {item.remoteRank, {gm_address(item.buf), item.count * bytes_of_type(item.dataType)}});
    }
    require_own_messages_match(exchange, communicator->rank());
    require_device_memory(exchange);
    put_on(host, stream, [communicator, call, exchange = std::move(exchange)](Agent& agent) {
      communicator->send_and_receive(agent, call, exchange);
    });
  });
}

HcclResult refuse_call(const HostCall& call, HcclResult code, const char* why) {
  return result_of(call, [&] { throw Refusal{code, why}; });
}

Spread spread_of(const void* counts, const void* offsets) {
  return {static_cast<const uint64_t*>(counts), static_cast<const uint64_t*>(offsets)};
}

}  // namespace

extern "C" {

HcclResult HcclBarrier(HcclComm comm, aclrtStream stream) {
  return collect(SHMSIM_HOST_CALL, comm, stream, {Kind::barrier, 0, nullptr, nullptr});
}

HcclResult HcclAllReduce(void* from, void* to, uint64_t count, HcclDataType type, HcclReduceOp op,
                         HcclComm comm, aclrtStream stream) {
  return collect(SHMSIM_HOST_CALL, comm, stream, {Kind::all_reduce, type, from, to, count, 0, op});
}

HcclResult HcclReduce(void* from, void* to, uint64_t count, HcclDataType type, HcclReduceOp op,
                      uint32_t root, HcclComm comm, aclrtStream stream) {
  return collect(SHMSIM_HOST_CALL, comm, stream,
                 {Kind::reduce, type, from, to, count, 0, op, root});
}

HcclResult HcclBroadcast(void* data, uint64_t count, HcclDataType type, uint32_t root,
                         HcclComm comm, aclrtStream stream) {
  return collect(SHMSIM_HOST_CALL, comm, stream,
                 {Kind::broadcast, type, data, data, count, 0, 0, root});
}

HcclResult HcclScatter(void* from, void* to, uint64_t count, HcclDataType type, uint32_t root,
                       HcclComm comm, aclrtStream stream) {
  return collect(SHMSIM_HOST_CALL, comm, stream,
                 {Kind::scatter, type, from, to, count, 0, 0, root});
}

HcclResult HcclAllGather(void* from, void* to, uint64_t count, HcclDataType type, HcclComm comm,
                         aclrtStream stream) {
  return collect(SHMSIM_HOST_CALL, comm, stream, {Kind::all_gather, type, from, to, count});
}

HcclResult HcclReduceScatter(void* from, void* to, uint64_t count, HcclDataType type,
                             HcclReduceOp op, HcclComm comm, aclrtStream stream) {
  return collect(SHMSIM_HOST_CALL, comm, stream,
                 {Kind::reduce_scatter, type, from, to, count, 0, op});
}

HcclResult HcclAlltoAll(const void* from, uint64_t sent_count, HcclDataType sent_type,
                        const void* to, uint64_t received_count, HcclDataType received_type,
                        HcclComm comm, aclrtStream stream) {
  if (sent_count != received_count || sent_type != received_type) {
    return refuse_call(SHMSIM_HOST_CALL, HCCL_E_PARA, "its two counts or types differ");
  }
  return collect(SHMSIM_HOST_CALL, comm, stream,
                 {Kind::all_to_all, sent_type, from, to, sent_count});
}

HcclResult HcclAllGatherV(void* from, uint64_t count, void* to, const void* counts,
                          const void* offsets, HcclDataType type, HcclComm comm,
                          aclrtStream stream) {
  return collect(
      SHMSIM_HOST_CALL, comm, stream,
      {Kind::all_gather_v, type, from, to, count, 0, 0, 0, {}, spread_of(counts, offsets)});
}

HcclResult HcclReduceScatterV(void* from, const void* counts, const void* offsets, void* to,
                              uint64_t count, HcclDataType type, HcclReduceOp op, HcclComm comm,
                              aclrtStream stream) {
  return collect(
      SHMSIM_HOST_CALL, comm, stream,
      {Kind::reduce_scatter_v, type, from, to, count, 0, op, 0, spread_of(counts, offsets)});
}

HcclResult HcclAlltoAllV(const void* from, const void* sent_counts, const void* sent_offsets,
                         HcclDataType sent_type, const void* to, const void* received_counts,
                         const void* received_offsets, HcclDataType received_type, HcclComm comm,
                         aclrtStream stream) {
  if (sent_type != received_type) {
    return refuse_call(SHMSIM_HOST_CALL, HCCL_E_NOT_SUPPORT, "shmsim lacks it for two data types");
  }
  return collect(
      SHMSIM_HOST_CALL, comm, stream,
      {Kind::all_to_all_v, sent_type, from, to, 0, 0, 0, 0, spread_of(sent_counts, sent_offsets),
       spread_of(received_counts, received_offsets)});
}

HcclResult HcclSend(void* from, uint64_t count, HcclDataType type, uint32_t rank, HcclComm comm,
                    aclrtStream stream) {
  const HcclSendRecvItem item{HCCL_SEND, from, count, type, rank};
  return send_and_receive(SHMSIM_HOST_CALL, comm, stream, {&item, 1});
}

HcclResult HcclRecv(void* to, uint64_t count, HcclDataType type, uint32_t rank, HcclComm comm,
                    aclrtStream stream) {
  const HcclSendRecvItem item{HCCL_RECV, to, count, type, rank};
  return send_and_receive(SHMSIM_HOST_CALL, comm, stream, {&item, 1});
}

HcclResult HcclBatchSendRecv(HcclSendRecvItem* items, uint32_t count, HcclComm comm,
                             aclrtStream stream) {
  if (items == nullptr) {
    return refuse_call(SHMSIM_HOST_CALL, HCCL_E_PTR, "its list is null");
  }
  return send_and_receive(SHMSIM_HOST_CALL, comm, stream, {items, count});
}

}  // extern "C"
}  // namespace shmsim::hccl
