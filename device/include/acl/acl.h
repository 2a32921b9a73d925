// The ACL runtime: devices, streams, events and memory. Usable from C and C++.
#pragma once

#include "acl/acl_base.h"
#include "acl/acl_mdl.h"
#include "acl/acl_rt.h"
