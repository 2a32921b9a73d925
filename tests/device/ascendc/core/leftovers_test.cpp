// What a card leaves undefined is never zeros. Each kernel runs on cores that nothing has used.
#include <sys/resource.h>

#include <algorithm>
#include <cmath>

#include "tests/device/ascendc/cube/product.h"

namespace shmsim::test {
namespace {

using namespace AscendC;

constexpr uint32_t kSeen = 256;

// The status is 0 if each of the `kSeen` words that the kernel shows is a finite float other than
// 0.
void expect_leftovers(void (*launch)(float*)) {
  const Result result =
      Process([&] {
        DeviceArray<float> shown(kSeen);
        launch(shown.data());
        return std::ranges::all_of(shown.read(), [](float word) { return std::isnormal(word); })
                   ? 0
                   : 1;
      }).finish();
  EXPECT_EQ(result.status, 0) << result;
}

__global__ __vector__ void show_fresh_ub(float* shown) {
  DataCopy(global(shown), at<float>(TPosition::VECIN, 100 * 1024), kSeen);
}

__global__ __cube__ void show_fresh_l0c(float* shown) {
  Fixpipe(global(shown), at<float>(TPosition::CO1, 8192), row_major({16, 16, 0}));
}

// Multiplies zeros, and shows the first row that is not a result.
__global__ __cube__ void show_rest_of_fractal(float* shown, uint16_t rows) {
  half* zeros = reinterpret_cast<half*>(shown);
  load_left(zeros, {16, 16, 16});
  load_right(zeros, {16, 16, 16});
  const LocalTensor<float> sums = multiply<half>({rows, 16, 16});
  for (uint32_t row = 0; row < 16; ++row) {
    Fixpipe(global(shown)[16 * row], sums[16 * rows], row_major({1, 16, 0}));
  }
}

TEST(Leftovers, FillFreshBuffers) {
  expect_leftovers([](float* shown) { show_fresh_ub<<<1, 0, nullptr>>>(shown); });
  expect_leftovers([](float* shown) { show_fresh_l0c<<<1, 0, nullptr>>>(shown); });
}

TEST(Leftovers, FillTheRowsThatMmadDoesNotCompute) {
  expect_leftovers([](float* shown) { show_rest_of_fractal<<<1, 0, nullptr>>>(shown, 1); });
  expect_leftovers([](float* shown) { show_rest_of_fractal<<<1, 0, nullptr>>>(shown, 15); });
}

TEST(Leftovers, NeedNoRoomForAFile) {
  expect_leftovers([](float* shown) {
    const rlimit none = {0, 0};
    setrlimit(RLIMIT_FSIZE, &none);
    show_fresh_ub<<<1, 0, nullptr>>>(shown);
  });
}

enum class PadSource { with_nothing, with_value, with_set_value };

// Two rows of 5 words get 1 of padding before them and 2 behind, over zeros.
__global__ __vector__ void read_padded_word(int32_t* gm, PadSource how, uint32_t index) {
  const LocalTensor<int32_t> ub = at<int32_t>(TPosition::VECIN);
  Duplicate(ub, 0, 16);
  drain();
  if (how == PadSource::with_set_value) {
    SetPadValue(0);
  }
  DataCopyPad(ub, global(gm), DataCopyExtParams(2, 20, 0, 0, 0),
              {how == PadSource::with_value, 1, 2, 0});
  drain();
  printf("%d\n", ub.GetValue(index));
}

Result run_padded(PadSource how, uint32_t index, bool check) {
  return run_alone([=](int32_t* gm) { read_padded_word<<<1, 0, nullptr>>>(gm, how, index); },
                   check);
}

TEST(Leftovers, FillPaddingThatHasNoValue) {
  for (const uint32_t index : {0, 7, 8, 14}) {
    const Result plain = run_padded(PadSource::with_nothing, index, false);
    EXPECT_EQ(plain.status, 0) << plain;
    EXPECT_FALSE(contains(plain.out, "] 0\n")) << plain;
    const Result checked = run_padded(PadSource::with_nothing, index, true);
    EXPECT_TRUE(contains(checked.err, "[uninitialized]") && contains(checked.err, "isPad"))
        << checked;
  }
}

TEST(Leftovers, SpareTheDataAndPaddingThatHasAValue) {
  const struct {
    PadSource how;
    uint32_t index;
    const char* word;
  } cases[] = {{PadSource::with_nothing, 5, "] 4\n"},
               {PadSource::with_nothing, 9, "] 5\n"},
               {PadSource::with_value, 7, "] 0\n"},
               {PadSource::with_set_value, 8, "] 0\n"}};
  for (const auto& [how, index, word] : cases) {
    const Result result = run_padded(how, index, true);
    EXPECT_EQ(result.status, 0) << result;
    EXPECT_TRUE(contains(result.out, word)) << result;
  }
}

}  // namespace
}  // namespace shmsim::test
