// The ACL runtime: devices, streams, events and memory. Usable from C and C++.
#pragma once

// Programs count on the vendor's header to bring these along.
#ifdef __cplusplus
#include <cstdint>
#include <cstdlib>
#endif

#include "acl/acl_base.h"
#include "acl/acl_mdl.h"
#include "acl/acl_rt.h"
