#pragma once

#include "opdev/host_number.h"

namespace op {
using fp16_t = shmsim::HostNumber<shmsim::ElementType::float16>;
}
