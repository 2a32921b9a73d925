// One of the vendor's names for a part of the interface.
#pragma once

#include "kernel_operator.h"
