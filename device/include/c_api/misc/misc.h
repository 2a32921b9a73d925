#pragma once

#include "shmsim/c_api/calls.h"

namespace shmsim::ascendc::c_api::calls {

SHMSIM_C_CALL void asc_init() {
  SHMSIM_C_ON(Both);
  reset_core();
}

}  // namespace shmsim::ascendc::c_api::calls
