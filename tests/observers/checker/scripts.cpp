// Runs the script in SCRIPT: the number of cores, and then the five numbers of each step.
#include <cstdlib>
#include <sstream>

#include "script.h"
#include "twins/kernel.h"

struct Script {
  int count;
  script::Step steps[script::kMostSteps];
};

// No two puts send the same values.
KERNEL play(Script all, Words slots, Words words, Words data, Words out) {
  for (int number = 0; number < all.count; ++number) {
    const script::Step& step = all.steps[number];
    const int at = step.index * kLine;
    if (step.action == script::kBarrier) {
      barrier();
    } else if (step.agent != me() * AscendC::GetBlockNum() + core()) {
      continue;
    } else if (step.action == script::kPut) {
      aclshmem_int32_put(slots + at, data + number * kLine, kLine, step.pe);
    } else if (step.action == script::kStartPut) {
      aclshmem_int32_put_nbi(slots + at, data + number * kLine, kLine, step.pe);
    } else if (step.action == script::kQuiet) {
      aclshmem_quiet();
    } else if (step.action == script::kGet) {
      aclshmem_int32_get(out + number * kLine, slots + at, kLine, step.pe);
    } else if (step.action == script::kWait) {
      aclshmem_signal_wait_until(words + at, ACLSHMEM_CMP_GE, step.value);
    } else if (step.action == script::kPoll) {
      for (const int least = step.value; aclshmem_int32_g(words + at, step.pe) < least;) {
      }
    } else {
      aclshmemx_signal_op(words + at, step.value, step.action == script::kAdd ? kAdd : kSet,
                          step.pe);
    }
  }
}

TWIN(script) {
  Job job(run);
  std::istringstream text(std::getenv("SCRIPT"));
  int cores = 0;
  text >> cores;
  Script all{};
  script::Step step{};
  for (int action = 0; text >> step.agent >> action >> step.pe >> step.index >> step.value;) {
    step.action = static_cast<script::Action>(action);
    all.steps[all.count++] = step;
  }
  constexpr int kRoom = script::kMostSteps * kLine;
  play<<<cores, nullptr, job.stream>>>(all, job.zeros(), job.zeros(), job.device_samples(kRoom),
                                       job.device_samples(kRoom));
}
