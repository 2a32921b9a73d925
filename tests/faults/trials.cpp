// Programs that are large in one way or another: trials NPES PE IPPORT TRIAL [NUMBER]
#include <sys/stat.h>
#include <unistd.h>

#include <string_view>

#include "program.h"
#include "tests/support/c_library.h"

namespace {

using Attributes = aclshmemx_init_attr_t;

constexpr uint64_t kGiB = uint64_t{1} << 30;

bool init(Attributes attributes) {
  return aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) == 0;
}

void pass_a_signal_round(int32_t value) {
  auto* signal = static_cast<int32_t*>(aclshmem_calloc(1, 64));
  pass_on<<<1, nullptr, nullptr>>>(signal, value);
  REQUIRE(aclrtSynchronizeStream(nullptr) == 0);
  aclshmem_free(signal);
}

// ---- Many rounds ----

void print_usage(const char* when) {
  long mapped_pages = 0;
  long resident_pages = 0;
  FILE* file = std::fopen("/proc/self/statm", "r");
  REQUIRE(std::fscanf(file, "%ld %ld", &mapped_pages, &resident_pages) == 2);
  std::fclose(file);
  struct stat tasks{};
  REQUIRE(::stat("/proc/self/task", &tasks) == 0);
  std::printf("%s %d %d %zu %ld %ld\n", when, count_descriptors(),
              static_cast<int>(tasks.st_nlink) - 2, shmsim::test::heap_use().in_arenas,
              resident_pages * ::getpagesize(), mapped_pages * ::getpagesize());
}

VECTOR_KERNEL void take_a_fiber() {}

void rounds(Attributes attributes, int count) {
  for (int round = 1; round <= count; ++round) {
    REQUIRE(init(attributes));
    // A fiber keeps its stack, and how many a round needs at once depends on the order of events.
    if (round == 1) {
      take_a_fiber<<<4, nullptr, nullptr>>>();
      REQUIRE(aclrtSynchronizeDevice() == 0);
    }
    pass_a_signal_round(round);
    REQUIRE(aclshmem_finalize() == 0);
    if (round == count / 5 || round == count) {
      print_usage(round == count ? "last" : "early");
    }
  }
}

// ---- Far offsets ----

constexpr uint64_t kFar = (4 * kGiB + 4096) / sizeof(int32_t);
constexpr uint64_t kFarIn32Bits = 4096 / sizeof(int32_t);
constexpr int kBlockWords = 64;

VECTOR_KERNEL void send_far(__gm__ int32_t* heap, __gm__ int32_t* own) {
  const int right = (aclshmem_my_pe() + 1) % aclshmem_n_pes();
  const AscendC::LocalTensor<int32_t> tile(AscendC::TPosition::VECIN, 0, kBlockWords);
  AscendC::GlobalTensor<int32_t> whole;
  whole.SetGlobalBuffer(own, kFar + 2 * kBlockWords);
  AscendC::Duplicate(tile, 100 + aclshmem_my_pe(), kBlockWords);
  AscendC::PipeBarrier<PIPE_ALL>();
  AscendC::DataCopy(whole[kFar], tile, kBlockWords);
  AscendC::PipeBarrier<PIPE_ALL>();
  aclshmem_int32_put(heap + kFar, own + kFar, kBlockWords, right);
  aclshmem_quiet();
  aclshmemx_signal_op(heap + kFar + kBlockWords, 1, ACLSHMEM_SIGNAL_SET, right);
  aclshmem_signal_wait_until(heap + kFar + kBlockWords, ACLSHMEM_CMP_EQ, 1);
  aclshmem_int32_get(own + kFar + kBlockWords, heap + kFar, kBlockWords, aclshmem_my_pe());
  aclshmem_quiet();
}

int32_t word_at(const int32_t* address) {
  int32_t word = 0;
  REQUIRE(aclrtMemcpy(&word, sizeof word, address, sizeof word, ACL_MEMCPY_DEVICE_TO_HOST) == 0);
  return word;
}

void far_offsets(Attributes attributes, int) {
  attributes.local_mem_size = 5 * kGiB;
  REQUIRE(init(attributes));
  auto* heap = static_cast<int32_t*>(aclshmem_malloc(5 * kGiB));
  int32_t* own = nullptr;
  REQUIRE(aclrtMalloc(reinterpret_cast<void**>(&own), 5 * kGiB, ACL_MEM_MALLOC_HUGE_FIRST) == 0);
  for (int32_t* start : {heap + kFarIn32Bits, heap + kFar, own + kFarIn32Bits}) {
    REQUIRE(aclrtMemset(start, 512, 0, 512) == 0);
  }
  aclshmem_barrier_all();
  send_far<<<1, nullptr, nullptr>>>(heap, own);
  REQUIRE(aclrtSynchronizeStream(nullptr) == 0);
  aclshmem_barrier_all();
  const int left = (attributes.my_pe + attributes.n_pes - 1) % attributes.n_pes;
  REQUIRE(word_at(own + kFar + 2 * kBlockWords - 1) == 100 + left);
  REQUIRE(aclshmem_int32_g(heap + kFar, (attributes.my_pe + 1) % attributes.n_pes) ==
          100 + attributes.my_pe);
  REQUIRE(word_at(heap + kFarIn32Bits) == 0 && word_at(own + kFarIn32Bits) == 0);
  REQUIRE(aclshmem_finalize() == 0);
}

// ---- Too much ----

void too_much_memory(Attributes attributes, int) {
  size_t free = 0;
  size_t total = 0;
  void* block = nullptr;
  REQUIRE(aclrtGetMemInfo(ACL_HBM_MEM, &free, &total) == 0);
  for (const size_t bytes : {total + 1, SIZE_MAX}) {
    REQUIRE(aclrtMalloc(&block, bytes, ACL_MEM_MALLOC_HUGE_FIRST) ==
            ACL_ERROR_RT_MEMORY_ALLOCATION);
    std::fprintf(stderr, "%s\n", aclGetRecentErrMsg());
  }
  // One PE has no room for its heap, and then makes some.
  const size_t taken = attributes.my_pe == 1 ? free - (1 << 20) : 1;
  REQUIRE(aclrtMalloc(&block, taken, ACL_MEM_MALLOC_HUGE_FIRST) == 0);
  REQUIRE(!init(attributes));
  REQUIRE(aclrtFree(block) == 0);
  REQUIRE(init(attributes));
  REQUIRE(aclshmem_malloc(total) == nullptr);
  pass_a_signal_round(1);
  REQUIRE(aclshmem_finalize() == 0);
}

// An instance of this PE alone.
bool init_own_instance(uint64_t id, uint64_t heap_bytes) {
  aclshmemx_uniqueid_t unique_id{};
  Attributes attributes{};
  attributes.instance_id = id;
  return aclshmemx_get_uniqueid(&unique_id) == 0 &&
         aclshmemx_set_attr_uniqueid_args(0, 1, heap_bytes, &unique_id, &attributes) == 0 &&
         aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_UNIQUEID, &attributes) == 0;
}

void too_many_instances(Attributes, int) {
  uint64_t made = 0;
  while (init_own_instance(made, 2 << 20)) {
    ++made;
  }
  std::printf("%lu instances\n", made);
  while (made > 0) {
    REQUIRE(aclshmemx_finalize(--made) == 0);
  }
}

void heaps(Attributes attributes, int gibibytes) {
  attributes.local_mem_size = gibibytes * kGiB;
  REQUIRE(init(attributes));
  REQUIRE(aclshmem_finalize() == 0);
}

void pes(Attributes attributes, int count) {
  attributes.n_pes = count;
  attributes.local_mem_size = 40 * kGiB;
  REQUIRE(init(attributes));
}

VECTOR_KERNEL void do_nothing() {}

void blocks(Attributes, int count) {
  do_nothing<<<count, nullptr, nullptr>>>();
  REQUIRE(aclrtSynchronizeStream(nullptr) == 0);
}

// All are at work at one time, as each waits for the event that ends the first one's work.
void streams(Attributes, int count) {
  aclrtNotify go = nullptr;
  aclrtEvent gone = nullptr;
  REQUIRE(aclrtCreateNotify(&go, 0) == 0 && aclrtCreateEvent(&gone) == 0);
  REQUIRE(aclrtWaitAndResetNotify(go, nullptr, 0) == 0 && aclrtRecordEvent(gone, nullptr) == 0);
  aclrtStream starter = nullptr;
  REQUIRE(aclrtCreateStream(&starter) == 0);
  constexpr int kOnEachDevice = 1000;
  for (int made = 0; made < count; ++made) {
    aclrtStream stream = nullptr;
    REQUIRE(aclrtSetDevice(made / kOnEachDevice) == 0);
    REQUIRE(aclrtCreateStream(&stream) == 0 && aclrtStreamWaitEvent(stream, gone) == 0);
  }
  REQUIRE(aclrtSetDevice(0) == 0 && aclrtRecordNotify(go, starter) == 0);
  for (int made = 0; made < count; made += kOnEachDevice) {
    REQUIRE(aclrtSetDevice(made / kOnEachDevice) == 0 && aclrtSynchronizeDevice() == 0);
  }
}

void device(Attributes, int number) { use_device(number); }

// ---- A long wait ----

// PE 1 waits for PE 0, which is at work all the while. Each has first joined a job of its own.
void wait_in_second_instance(Attributes attributes, int seconds) {
  REQUIRE(init_own_instance(1, 2 << 20));
  REQUIRE(init(attributes));
  for (int turn = 0; attributes.my_pe == 0 && turn < 10 * seconds; ++turn) {
    blocks(attributes, 1);
    ::usleep(100'000);
  }
  pass_a_signal_round(1);
  REQUIRE(aclshmemx_finalize(0) == 0 && aclshmemx_finalize(1) == 0);
}

#define TRIAL(function) {#function, function}

constexpr struct {
  std::string_view name;
  void (*run)(Attributes, int number);
} kTrials[] = {TRIAL(rounds),          TRIAL(far_offsets),
               TRIAL(too_much_memory), TRIAL(too_many_instances),
               TRIAL(heaps),           TRIAL(pes),
               TRIAL(blocks),          TRIAL(streams),
               TRIAL(device),          TRIAL(wait_in_second_instance)};

}  // namespace

int main(int count, char** arguments) {
  const Attributes attributes = attributes_from(arguments);
  use_device(attributes.my_pe);
  for (const auto& trial : kTrials) {
    if (trial.name == arguments[4]) {
      trial.run(attributes, count > 5 ? std::atoi(arguments[5]) : 0);
      return 0;
    }
  }
  return kWrongResult;
}
