#include "device/base/operation.h"

namespace shmsim {

std::string_view name_of(Pipe pipe) {
  constexpr std::array<std::string_view, kPipeCount> kNames = {"S",    "V",    "M",  "MTE1",
                                                               "MTE2", "MTE3", "FIX"};
  return kNames[raw(pipe)];
}

std::string_view name_of(Space space) {
  constexpr std::array<std::string_view, kSpaceCount> kNames = {"GM",
                                                                "UB",
                                                                "L1",
                                                                "L0A",
                                                                "L0B",
                                                                "L0C",
                                                                "bias table",
                                                                "Fixpipe buffer",
                                                                "L0A scale buffer",
                                                                "L0B scale buffer"};
  return kNames[raw(space)];
}

}  // namespace shmsim
