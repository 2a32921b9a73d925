#pragma once

#include "shmsim/ascendc/matmul/config.h"
