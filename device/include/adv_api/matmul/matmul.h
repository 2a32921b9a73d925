#pragma once

#include "kernel_operator.h"
#include "shmsim/ascendc/matmul/matmul.h"
