#pragma once

// The vendor's header brings these, and programs rely on that.
#include <iostream>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "shmsim/ascendc/matmul/host_tiling.h"
