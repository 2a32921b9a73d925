#include <stdio.h>

#include "acl/acl.h"

int main(void) { return aclrtSetDevice(0) != ACL_SUCCESS || puts(aclrtGetSocName()) < 0; }
