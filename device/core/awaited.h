// What a wait for memory was waiting for, as an observer may ask.
#pragma once

#include <cstddef>
#include <span>

#include "device/base/function_ref.h"

namespace shmsim {

using AwaitedCondition = FunctionRef<bool(std::span<const std::byte>)>;

// While the read that ends such a wait is announced: whether other contents would have ended it
// too. Null at any other time.
const AwaitedCondition* awaited_condition();

}  // namespace shmsim
