#pragma once

#include "opdev/host_number.h"

namespace op {
using bfloat16 = shmsim::HostNumber<shmsim::ElementType::bfloat16>;
}
