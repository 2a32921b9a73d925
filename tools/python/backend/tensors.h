#pragma once

#include <c10/core/Storage.h>

namespace shmsim::pytorch {

void resize_storage(const c10::Storage& storage, std::size_t bytes);

}  // namespace shmsim::pytorch
