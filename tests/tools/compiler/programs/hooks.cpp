// Stands in for the machine, and prints what compiled code tells it. The comments say what each
// line must report: the kind of its loads, or whether its loop's state repeats from turn to turn.
#include <stdio.h>

namespace {

[[maybe_unused]] shmsim::abi::CoreRegisters registers;

// Polls end because the word that they read goes up with every load.
int loads = 0;

}  // namespace

// Any call into the simulator may bring a new value.
__aicore__ inline void fetch_anew() { shmsim_hash_bytes(0, nullptr, 0); }

extern "C" {

#ifdef __NPU_HOST__

// Like the declarations that they define.
#pragma clang force_cuda_host_device begin

uint64_t shmsim_generic_load(const void* /*address*/, uint32_t /*bytes*/) {
  const char* const kinds[] = {"plain", "polls", "spins"};
  printf("%u %s\n", registers.site->line, kinds[registers.deciding]);
  return ++loads / 8;
}

void shmsim_generic_store(void* /*address*/, uint64_t /*value*/, uint32_t /*bytes*/) {}

void shmsim_loop_turn(const shmsim::abi::Loop* loop, uint64_t turn, uint64_t state,
                      const void* /*callers*/) {
  static uint64_t states[200];
  uint64_t& before = states[loop->site->line];
  if (turn == 3) {
    printf("%u %s\n", loop->site->line, state == before ? "repeats" : "changes");
  }
  before = state;
}

void shmsim_call_kernel(const shmsim::abi::Kernel* kernel, const void* arguments,
                        size_t /*argument_bytes*/, const void* /*caller*/) {
  constexpr uint64_t kStackBytes = 65536;
  registers.stack_low = reinterpret_cast<uintptr_t>(__builtin_frame_address(0)) - kStackBytes;
  registers.stack_bytes = kStackBytes;
  shmsim_core = &registers;
  loads = 0;
  kernel->vector_entry(arguments);
}

#pragma clang force_cuda_host_device end

#endif

}  // extern "C"

__global__ __vector__ void spin_with_counter(int* word) {
  int spins = 0;
  while (*word != 1) {  // spins repeats
    ++spins;
  }
  *word = spins;
}

__aicore__ inline bool is_ready(const int* word) {
  fetch_anew();
  return *word == 1;  // polls
}

__global__ __vector__ void poll_through_call(int* word) {
  while (!is_ready(word)) {  // repeats
  }
}

__global__ __vector__ void give_up(int* word) {
  for (int spins = 0; spins < 1000; ++spins) {  // changes
    fetch_anew();
    if (*word == 1) {  // polls
      break;
    }
  }
}

__global__ __vector__ void counted_sum(int* words) {
  int sum = 0;
  for (int index = -8; index < words[0] - 2; ++index) {  // plain changes
    sum += words[1];                                     // plain
  }
  *words = sum;
}

__global__ __vector__ void scan(int* flags) {
  bool seen[2] = {};
  int done = 0;
  while (done < 2) {  // repeats
    fetch_anew();
    for (int index = 0; index < 2; ++index) {
      if (!seen[index] && flags[index] >= 1) {  // polls
        seen[index] = true;
        ++done;
      }
    }
  }
}

__global__ __vector__ void progress_in_an_array(int* word) {
  int counts[2] = {};
  while (counts[1] < 5) {   // changes
    ++counts[*word < 100];  // plain
  }
}

int main() {
  void (*const kernels[])(int*) = {
      spin_with_counter, poll_through_call, give_up, counted_sum, scan, progress_in_an_array};
  for (const auto kernel : kernels) {
    kernel(&loads);
  }
}
