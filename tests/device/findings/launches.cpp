// A PE's second launch overwrites what its peer's first may still be reading.
#include "tests/support/scenario.h"

namespace steps {

enum class Side { reader, writer };

template <int kFirst, int kSecond>
struct ATileShapeWithANameOfTheLengthThatLibrariesLike {};

template <Side kSide, typename Tile>
VECTOR_KERNEL void step(__gm__ int32_t* word) {
  if (kSide == Side::reader && aclshmem_my_pe() == 1) {
    AscendC::printf("%d\n", aclshmem_int32_g(word, 1));
  } else if (kSide == Side::writer && aclshmem_my_pe() == 0) {
    aclshmem_int32_p(word, 1, 1);
  }
}

}  // namespace steps

VECTOR_KERNEL void idle() {}

// The word says how many launches come before.
void overtake(const Job& job) {
  using namespace steps;
  using Tile = ATileShapeWithANameOfTheLengthThatLibrariesLike<128, 256>;
  int32_t* word = job.zeros(kLineWords);
  for (int left = std::atoi(job.word.data()); left > 0; --left) {
    idle<<<1, nullptr, job.stream>>>();
  }
  step<Side::reader, int><<<1, nullptr, job.stream>>>(word);                    // reader
  step<Side::writer, std::pair<Tile, Tile>><<<1, nullptr, job.stream>>>(word);  // writer
}

int main(int argc, char** argv) { return run_scenario(argc, argv, {{"overtake", overtake}}); }
