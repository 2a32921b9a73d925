// One of the vendor's names for a part of the Tensor API.
#pragma once

#include <tensor_api/tensor.h>
