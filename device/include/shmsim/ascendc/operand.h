// Where types end: how the Ascend C headers name an operand to the compiled engines.
#pragma once

#include <stdint.h>

namespace AscendC {

enum class TPosition : uint8_t {
  GM,
  A1,
  A2,
  B1,
  B2,
  C1,
  C2,
  CO1,
  CO2,
  VECIN,
  VECOUT,
  VECCALC,
  LCM = VECCALC,
  SPM,
  SHM = SPM,
  TSCM,
  C2PIPE2GM,
  C2PIPE2LOCAL,
  MAX,
};
using QuePosition = TPosition;

enum class Hardware : uint8_t { GM, UB, L1, L0A, L0B, L0C, BIAS, FIXBUF, MAX };

}  // namespace AscendC

namespace shmsim::ascendc {

// The start of a tensor. It fits two registers.
struct Operand {
  uint64_t address;     // A pointer into GM, or bytes from the start of one of a core's buffers.
  uint32_t buffer_end;  // Of the TQue or TBuf buffer that holds the tensor; 0 if none does.
  AscendC::TPosition position;
  bool uncached;  // A GM tensor that the program keeps out of L2.
};

// The memory behind a position. CO2 is UB on a chip whose one core owns every buffer.
constexpr AscendC::Hardware hardware_of(AscendC::TPosition position, bool unified_core) {
  using AscendC::Hardware;
  using AscendC::TPosition;
  switch (position) {
    case TPosition::GM:
      return Hardware::GM;
    case TPosition::A1:
    case TPosition::B1:
    case TPosition::SPM:
    case TPosition::TSCM:
      return Hardware::L1;
    case TPosition::C1:
      return unified_core ? Hardware::UB : Hardware::L1;
    case TPosition::A2:
      return Hardware::L0A;
    case TPosition::B2:
      return Hardware::L0B;
    case TPosition::C2:
      return unified_core ? Hardware::L0C : Hardware::BIAS;
    case TPosition::CO1:
      return Hardware::L0C;
    case TPosition::CO2:
      return unified_core ? Hardware::UB : Hardware::GM;
    case TPosition::C2PIPE2GM:
    case TPosition::C2PIPE2LOCAL:
      return Hardware::FIXBUF;
    default:
      return Hardware::UB;
  }
}

}  // namespace shmsim::ascendc
