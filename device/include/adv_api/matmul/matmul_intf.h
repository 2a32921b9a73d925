// Matmul, which is one of two classes: with ASCENDC_CUBE_ONLY the cube cores run the program's
// calls themselves, and without it they serve the vector cores.
#pragma once

#include "adv_api/matmul/matmul.h"

namespace AscendC {

template <SHMSIM_MATMUL_PARAMETERS>
#ifdef ASCENDC_CUBE_ONLY
using Matmul = MatmulImpl<A, B, C, Bias, MM_CFG, Calls, MATMUL_POLICY>;
#else
using Matmul = MatmulClient<A, B, C, Bias, MM_CFG, Calls, MATMUL_POLICY>;
#endif

}  // namespace AscendC

#ifdef ASCENDC_CUBE_ONLY
#define REGIST_CUBE_OBJ(...) ::shmsim::ascendc::matmul::register_alone(__VA_ARGS__)
#else
// A cube core that has served its vector cores leaves the function, as on a card.
#define REGIST_CUBE_OBJ(...)                                                      \
  const ::shmsim::ascendc::matmul::Registration shmsim_registration(__VA_ARGS__); \
  if (shmsim_registration.has_served()) return
#endif
#define REGIST_MATMUL_OBJ REGIST_CUBE_OBJ
#define REGIST_MATMUL_OBJ_STATIC REGIST_CUBE_OBJ
