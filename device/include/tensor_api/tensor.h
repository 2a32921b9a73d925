// The Tensor API, AscendC::Te: tensors that carry their layout, and copies and products of them.
#pragma once

#include "c_api/asc_simd.h"
#include "kernel_operator.h"
#include "shmsim/tensor_api/copy.h"
#include "shmsim/tensor_api/extras.h"
#include "shmsim/tensor_api/frame.h"
#include "shmsim/tensor_api/mmad.h"
#include "shmsim/tensor_api/squeeze.h"
