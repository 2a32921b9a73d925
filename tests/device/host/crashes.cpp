// Programs that crash. A comment names the line that a test expects to hear of.
#include "tests/support/scenario.h"

VECTOR_KERNEL void store_to(__gm__ int32_t* nowhere) {
  if (aclshmem_my_pe() == 1 && AscendC::GetBlockIdx() == 2) {
    *nowhere = 1;  // store_to
  }
}

void wild_store(const Job& job) { store_to<<<4, nullptr, job.stream>>>(nullptr); }

__aicore__ __attribute__((noinline)) int32_t descend(int32_t depth) {
  volatile int32_t frame[256];
  frame[depth % 256] = AscendC::GetBlockIdx();
  return depth < 0 ? 0 : descend(depth + 1) + frame[0];
}

VECTOR_KERNEL void recurse(__gm__ int32_t* result) { *result = descend(0); }

void stack_overflow(const Job& job) { recurse<<<1, nullptr, job.stream>>>(job.zeros(kLineWords)); }

void host_dereference(const Job& job) {
  const volatile int32_t* word = job.zeros(kLineWords);
  std::printf("read %d\n", *word);  // host_dereference
}

int main(int argc, char** argv) {
  return run_scenario(argc, argv,
                      {{"wild_store", wild_store},
                       {"stack_overflow", stack_overflow},
                       {"host_dereference", host_dereference}});
}
