// A program with a finding. A comment names the line that a test expects to hear of.
#include "tests/support/scenario.h"

using AscendC::HardEvent;

VECTOR_KERNEL void set_twice(bool wait_at_all) {
  AscendC::SetFlag<HardEvent::MTE2_V>(EVENT_ID1);  // first_set
  if (wait_at_all) {
    AscendC::SetFlag<HardEvent::MTE2_V>(EVENT_ID1);  // second_set
    AscendC::WaitFlag<HardEvent::MTE2_V>(EVENT_ID1);
    AscendC::WaitFlag<HardEvent::MTE2_V>(EVENT_ID1);
  }
}

void unpaired_flag(const Job& job) { set_twice<<<4, nullptr, job.stream>>>(job.word == "twice"); }

int main(int argc, char** argv) {
  return run_scenario(argc, argv, {{"unpaired_flag", unpaired_flag}});
}
