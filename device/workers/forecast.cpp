#include "device/workers/forecast.h"

namespace shmsim {

Forecast& Forecast::of_this_thread() {
  thread_local Forecast own;
  return own;
}

}  // namespace shmsim
