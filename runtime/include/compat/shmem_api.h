// The interface under its older header name.
#pragma once

#include "shmem.h"
