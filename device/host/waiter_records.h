// This PE's part of the picture of a job.
#pragma once

#include "device/job/board.h"

namespace shmsim {

void record_waiters(Picture& picture);

}  // namespace shmsim
