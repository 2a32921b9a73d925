// The name that programs use which expect the Tensor API in a repository of its own.
#pragma once

#include <tensor_api/tensor.h>
