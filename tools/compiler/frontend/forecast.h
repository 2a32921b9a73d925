// Which device passes a file is likely to need, from a glance at its text and at that of the
// headers that it quotes. They can then start with the host's. A wrong guess costs time and nothing
// else.
#pragma once

#include <clang/Frontend/CompilerInstance.h>

namespace shmsim::compiler {

struct Forecast {
  bool has_kernels = false;
  bool has_cube_code = false;
};

Forecast forecast_for(const clang::CompilerInstance& host);

}  // namespace shmsim::compiler
