#include "tikicpulib.h"

extern "C" __global__ __aicore__ void mark(GM_ADDR out, GM_ADDR tiling);

// The argument is how many lines the output has.
int main(int, char** words) {
  const int lines = std::stoi(words[1]);
  auto* out = static_cast<int*>(AscendC::GmAlloc(64 * lines));
  auto* tiling = static_cast<int*>(AscendC::GmAlloc(4));
  *tiling = 3;
  ICPU_SET_TILING_KEY(7);
  for (const KernelMode mode : {KernelMode::AIV_MODE, KernelMode::AIC_MODE, KernelMode::MIX_MODE}) {
    std::memset(out, 0, 64 * lines);
    AscendC::SetKernelMode(mode);
    ICPU_RUN_KF(mark, 2, reinterpret_cast<uint8_t*>(out), reinterpret_cast<uint8_t*>(tiling));
    for (int line = 0; line < lines; ++line) {
      std::cout << out[16 * line];
    }
    std::cout << '\n';
  }
  AscendC::GmFree(out);
  AscendC::GmFree(tiling);
}
