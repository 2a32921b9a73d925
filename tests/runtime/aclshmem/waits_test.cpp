// Every wait and test, of kernels and of the host, for every type.
//
// PE 1 is late: it writes the words of a step only once PE 0 has said that it is about to wait for
// them. A wait that returned at once would then see zeros, and be a race.
#include <array>
#include <limits>

#include "tests/runtime/aclshmem/kernels.h"

namespace shmsim::test {
namespace {

constexpr std::size_t kWords = 4;
constexpr std::size_t kStepBytes = 64;
constexpr std::size_t kNone = SIZE_MAX;

// The words become 1, 9, 3, 7, and the status leaves the second out.
template <typename T>
struct Stage {
  T* words;
  T* each;   // 5, 9, 3, 7.
  T* least;  // 1, 99, 3, 7.
  int* status;
  size_t* indices;
  size_t* results;
  int32_t* go;
};

// `W(result, call)` is a wait, and `V(call)` one without a result. `Q(before, after, call)` and its
// int form `I` are tests, with their results before and after the words arrive.
// clang-format off
#define CALLS(V, W, Q, I, stem)                                                                    \
  V(stem##_wait, words + 3, 0)                                                                     \
  V(stem##_wait_until, words + 3, ACLSHMEM_CMP_EQ, 7)                                              \
  V(stem##_wait_until_all, words, kWords, nullptr, ACLSHMEM_CMP_GE, 1)                             \
  V(stem##_wait_until_all_vector, words, kWords, status, ACLSHMEM_CMP_GE, least)                   \
  W(2, stem##_wait_until_any, words, kWords, status, ACLSHMEM_CMP_GT, 2)                           \
  W(1, stem##_wait_until_any_vector, words, kWords, nullptr, ACLSHMEM_CMP_EQ, each)                \
  W(3, stem##_wait_until_some, words, kWords, indices, nullptr, ACLSHMEM_CMP_GT, 2)                \
  W(2, stem##_wait_until_some_vector, words, kWords, indices, status, ACLSHMEM_CMP_EQ, each)       \
  I(0, 1, stem##_test, words + 1, ACLSHMEM_CMP_EQ, 9)                                              \
  I(0, 1, stem##_test_all_vector, words, kWords, status, ACLSHMEM_CMP_GE, least)                   \
  Q(kNone, 2, stem##_test_any, words, kWords, status, ACLSHMEM_CMP_GT, 2)                          \
  Q(kNone, 1, stem##_test_any_vector, words, kWords, nullptr, ACLSHMEM_CMP_EQ, each)               \
  Q(0, 3, stem##_test_some, words, kWords, indices, nullptr, ACLSHMEM_CMP_GT, 2)                   \
  Q(0, 2, stem##_test_some_vector, words, kWords, indices, status, ACLSHMEM_CMP_EQ, each)          \
  Q(kNone, kNone, stem##_wait_until_any, words, 0, nullptr, ACLSHMEM_CMP_GT, 2)                    \
  Q(0, 0, stem##_wait_until_some, words + 1, 1, indices, status + 1, ACLSHMEM_CMP_GT, 2)
// clang-format on

// Each step records two results. After a wait, the second is the last word as it then is.
#define EXPECT_VOID(...) 0, 7,
#define EXPECT_WAIT(result, ...) result, 7,
#define EXPECT_TEST(before, after, ...) before, after,
const std::vector<size_t> kExpected = {CALLS(EXPECT_VOID, EXPECT_WAIT, EXPECT_TEST, EXPECT_TEST, )};
const int kSteps = kExpected.size() / 2;

// `RESULT`, `ask` and `RECORD_LAST_WORD` differ between kernels and the host.
#define NEXT_STEP words += kStepBytes / sizeof(*words), results += 2;
#define RUN_VOID(call, ...) \
  ask();                    \
  call(__VA_ARGS__);        \
  RECORD_LAST_WORD;         \
  NEXT_STEP
#define RUN_WAIT(result, ...)     \
  ask();                          \
  RESULT(size_t, 0, __VA_ARGS__); \
  RECORD_LAST_WORD;               \
  NEXT_STEP
#define RUN_TEST(Type, ...)     \
  RESULT(Type, 0, __VA_ARGS__); \
  ask();                        \
  arrive();                     \
  RESULT(Type, 1, __VA_ARGS__); \
  NEXT_STEP
#define RUN_SIZE_TEST(before, after, ...) RUN_TEST(size_t, __VA_ARGS__)
#define RUN_INT_TEST(before, after, ...) RUN_TEST(int, __VA_ARGS__)
#define RUN_STEPS(stem, stage)                                       \
  auto* words = stage.words;                                         \
  auto* results = stage.results;                                     \
  const auto [first, each, least, status, indices, all, go] = stage; \
  const auto arrive = [&] { stem##_wait(words + 3, 0); };            \
  CALLS(RUN_VOID, RUN_WAIT, RUN_SIZE_TEST, RUN_INT_TEST, stem)

ACLSHMEM_GLOBAL_VECTOR void write_when_asked(GM_ADDR words, GM_ADDR values, uint32_t bytes,
                                             __gm__ int32_t* go, int steps) {
  for (int step = 0; step < steps; ++step) {
    aclshmem_signal_wait_until(go, ACLSHMEM_CMP_GT, step);
    aclshmem_putmem(words + step * kStepBytes, values, bytes, 0);
  }
}

void check_results(const Pe& pe, const Buffer<size_t>& results, const Buffer<size_t>& indices) {
  if (pe.id() == 0) {
    EXPECT_EQ(results.read(), kExpected);
    EXPECT_EQ(indices.read(), (std::vector<size_t>{2, 3, 3, 0}));
  }
}

template <typename T>
void check_waits(Pe& pe, void (*wait)(Pe&, const Stage<T>&)) {
  const auto as_bytes = [&](std::array<T, kWords> values) {
    const auto* bytes = reinterpret_cast<const uint8_t*>(&values);
    return pe.device(std::vector<uint8_t>(bytes, bytes + sizeof values)).data();
  };
  uint8_t* words = pe.symmetric<uint8_t>(kSteps * kStepBytes).data();
  const auto indices = pe.device<size_t>(kWords);
  const auto results = pe.device<size_t>(kExpected.size());
  int32_t* go = pe.symmetric<int32_t>(kLineWords).data();
  if (pe.id() == 0) {
    wait(pe, {reinterpret_cast<T*>(words), reinterpret_cast<T*>(as_bytes({5, 9, 3, 7})),
              reinterpret_cast<T*>(as_bytes({1, 99, 3, 7})), pe.device<int>({0, 1, 0, 0}).data(),
              indices.data(), results.data(), go});
  } else {
    write_when_asked<<<1, nullptr, pe.stream()>>>(words, as_bytes({1, 9, 3, 7}), kWords * sizeof(T),
                                                  go, kSteps);
  }
  pe.wait_all();
  check_results(pe, results, indices);
}

#define RESULT(Type, slot, call, ...) results[slot] = call(__VA_ARGS__)
#define KERNEL_TEST(name, T)                                                            \
  ACLSHMEM_GLOBAL_VECTOR void wait_##name(Stage<T> stage) {                             \
    const auto ask = [&] { aclshmemx_signal_op(stage.go, 1, ACLSHMEM_SIGNAL_ADD, 1); }; \
    RUN_STEPS(aclshmem_##name, stage)                                                   \
  }                                                                                     \
  SHMSIM_TEST(KernelWaits, Of_##name, pes(2)) {                                         \
    check_waits<T>(pe, [](Pe& pe, const Stage<T>& stage) {                              \
      wait_##name<<<1, nullptr, pe.stream()>>>(stage);                                  \
    });                                                                                 \
  }
#define RECORD_LAST_WORD results[1] = words[3]
ACLSHMEM_P2P_SYNC_TYPE_FUNC(KERNEL_TEST)
#undef RESULT
#undef RECORD_LAST_WORD

template <typename T>
void record_on_host(size_t* result, T* word) {
  Buffer<size_t>(result, 1).write({static_cast<size_t>(Buffer<T>(word, 1).read()[0])});
}

#define RESULT(Type, slot, call, ...) call(__VA_ARGS__, reinterpret_cast<Type*>(results + slot))
#define RECORD_LAST_WORD record_on_host(results + 1, words + 3)
#define HOST_TEST(name, T)                                                         \
  void wait_on_host_##name(Pe&, const Stage<T>& stage) {                           \
    const auto ask = [&] {                                                         \
      aclshmemx_signal_op_on_stream(stage.go, 1, ACLSHMEM_SIGNAL_ADD, 1, nullptr); \
    };                                                                             \
    RUN_STEPS(aclshmem_##name, stage)                                              \
  }                                                                                \
  SHMSIM_TEST(HostWaits, Of_##name, pes(2)) { check_waits<T>(pe, wait_on_host_##name); }
ACLSHMEM_P2P_SYNC_TYPE_FUNC(HOST_TEST)

// The outcomes of EQ, NE, GT, GE, LT and LE, as digits.
template <typename T>
std::string compare(Pe& pe, void (*test)(T*, int, T, int*), T word, T wanted) {
  T* stored = pe.device<T>(1, word).data();
  const auto results = pe.device<int>(6);
  std::string digits;
  for (int comparison = 0; comparison < 6; ++comparison) {
    test(stored, comparison, wanted, results.data() + comparison);
    digits += std::to_string(results.read()[comparison]);
  }
  return digits;
}

SHMSIM_TEST(Comparisons, FollowTheType, pes(1)) {
  EXPECT_EQ(compare<int8_t>(pe, aclshmem_int8_test, -1, 1), "010011");
  EXPECT_EQ(compare<uint8_t>(pe, aclshmem_uint8_test, 255, 1), "011100");
  EXPECT_EQ(compare<int64_t>(pe, aclshmem_int64_test, INT64_MIN, INT64_MIN), "100101");
  EXPECT_EQ(compare<uint64_t>(pe, aclshmem_uint64_test, UINT64_MAX, UINT64_MAX - 1), "011100");
  EXPECT_EQ(compare<float>(pe, aclshmem_float_test, -2.5F, -1.5F), "010011");
  EXPECT_EQ(compare<float>(pe, aclshmem_float_test, -0.0F, 0.0F), "100101");
  EXPECT_EQ(compare<float>(pe, aclshmem_float_test, std::numeric_limits<float>::quiet_NaN(), 0),
            "010000");
}

}  // namespace
}  // namespace shmsim::test
