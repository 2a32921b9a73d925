// The host's waits and tests: a kernel on the library's stream, for which the host then waits.
#include <cstring>

#include "device/core/core.h"
#include "host/data_plane/shmem_host_p2p_sync.h"
#include "runtime/aclshmem/host/host_call.h"

namespace shmsim::shmem {
namespace {

using Check = std::uint64_t (*)(const Condition&);

// Where the answer goes.
struct Answer {
  Answer() = default;
  template <typename T>
  Answer(T* result) : to(result), bytes(sizeof(T)) {}

  void* to = nullptr;
  std::uint64_t bytes = 0;
};

void queue_check(Host& host, Instance& instance, aclrtStream stream, Check check,
                 const Condition& condition, Answer answer = {}) {
  require_device_pointer(host, condition.words, "word");
  require_device_pointer(host, condition.excluded, "status");
  require_device_pointer(host, condition.wanted_each, "list of values");
  require_device_pointer(host, condition.indices, "list of indices");
  require_device_pointer(host, answer.to, "result");
  run_on_core(host, instance, stream, [=] {
    const std::uint64_t result = check(condition);
    if (answer.bytes != 0) {
      Core::current().store(gm_address(answer.to), &result, answer.bytes);
    }
  });
}

void run(const HostCall& call, Check check, const Condition& condition, Answer answer = {}) {
  tell_instance(call, [&](Host& host, Instance& instance) {
    queue_check(host, instance, nullptr, check, condition, answer);
    synchronize_library_stream(host, instance);
  });
}

template <typename T>
Condition one(T* word, int comparison, T wanted) {
  Condition condition{element_type_of<T>, comparison, word, 0};
  std::memcpy(&condition.wanted, &wanted, sizeof wanted);
  return condition;
}

template <typename T>
Condition one(T* word, int comparison, T* wanted_each) {
  return {element_type_of<T>, comparison, word, 0, wanted_each};
}

Condition widened(Condition condition, size_t count, const int* status, Quorum quorum,
                  size_t* indices) {
  condition.count = count;
  condition.excluded = status;
  condition.quorum = quorum;
  condition.indices = indices;
  return condition;
}

}  // namespace
}  // namespace shmsim::shmem

using namespace shmsim;
using namespace shmsim::shmem;

#define SET(quorum, indices) \
  widened(one(ivars, cmp, wanted), count, status, Quorum::quorum, indices)
#define SEARCHES(stem, check, suffix, T, Wanted)                                                \
  void stem##_any##suffix(T* ivars, size_t count, const int* status, int cmp, Wanted wanted,    \
                          size_t* result) {                                                     \
    run(SHMSIM_HOST_CALL, check, SET(any, nullptr), result);                                    \
  }                                                                                             \
  void stem##_some##suffix(T* ivars, size_t count, size_t* indices, const int* status, int cmp, \
                           Wanted wanted, size_t* result) {                                     \
    run(SHMSIM_HOST_CALL, check, SET(some, indices), result);                                   \
  }
#define SETS(stem, suffix, T, Wanted)                                                    \
  SEARCHES(stem##_wait_until, wait_for, suffix, T, Wanted)                               \
  SEARCHES(stem##_test, test_for, suffix, T, Wanted)                                     \
  void stem##_wait_until_all##suffix(T* ivars, size_t count, const int* status, int cmp, \
                                     Wanted wanted) {                                    \
    run(SHMSIM_HOST_CALL, wait_for, SET(all, nullptr));                                  \
  }
#define SHMSIM_TYPED_WAITS(name, T)                                                          \
  SETS(aclshmem_##name, , T, T)                                                              \
  SETS(aclshmem_##name, _vector, T, T*)                                                      \
  void aclshmem_##name##_wait(T* ivar, T unwanted) {                                         \
    run(SHMSIM_HOST_CALL, wait_for, one(ivar, ACLSHMEM_CMP_NE, unwanted));                   \
  }                                                                                          \
  void aclshmem_##name##_wait_until(T* ivar, int cmp, T wanted) {                            \
    run(SHMSIM_HOST_CALL, wait_for, one(ivar, cmp, wanted));                                 \
  }                                                                                          \
  void aclshmem_##name##_test(T* ivar, int cmp, T wanted, int* result) {                     \
    run(SHMSIM_HOST_CALL, test_for, one(ivar, cmp, wanted), result);                         \
  }                                                                                          \
  void aclshmem_##name##_test_all_vector(T* ivars, size_t count, const int* status, int cmp, \
                                         T* wanted, int* result) {                           \
    run(SHMSIM_HOST_CALL, test_for, SET(all, nullptr), result);                              \
  }

ACLSHMEM_P2P_SYNC_TYPE_FUNC(SHMSIM_TYPED_WAITS)

void aclshmem_signal_wait_until(int32_t* sig_addr, int cmp, int32_t wanted) {
  run(SHMSIM_HOST_CALL, wait_for, one(sig_addr, cmp, wanted));
}

void aclshmemx_signal_wait_until_on_stream(int32_t* sig_addr, int cmp, int32_t wanted,
                                           aclrtStream stream) {
  tell_instance(SHMSIM_HOST_CALL, [&](Host& host, Instance& instance) {
    queue_check(host, instance, stream, wait_for, one(sig_addr, cmp, wanted));
  });
}
