// The bounds-checked memory functions that come with CANN.
#pragma once

#include <errno.h>
#include <stddef.h>
#include <string.h>

typedef int errno_t;

#define EOK 0
#define ERANGE_AND_RESET (ERANGE | 128)
#define EINVAL_AND_RESET (EINVAL | 128)
#define EOVERLAP_AND_RESET (54 | 128)
#define SECUREC_MEM_MAX_LEN 0x7fffffffUL

static __inline__ errno_t memset_s(void* to, size_t room, int byte, size_t bytes) {
  if (room == 0 || room > SECUREC_MEM_MAX_LEN) {
    return ERANGE;
  }
  if (to == NULL) {
    return EINVAL;
  }
  memset(to, byte, bytes < room ? bytes : room);
  return bytes <= room ? EOK : ERANGE_AND_RESET;
}

// A copy that cannot be made leaves the destination zeroed.
static __inline__ errno_t memmove_s(void* to, size_t room, const void* from, size_t bytes) {
  const int possible = from != NULL && bytes <= room;
  const errno_t status = memset_s(to, room, 0, possible ? 0 : room);
  if (status != EOK) {
    return status;
  }
  if (!possible) {
    return from == NULL ? EINVAL_AND_RESET : ERANGE_AND_RESET;
  }
  memmove(to, from, bytes);
  return EOK;
}

static __inline__ errno_t memcpy_s(void* to, size_t room, const void* from, size_t bytes) {
  const size_t low = (size_t)(to < from ? to : from);
  const size_t high = (size_t)(to < from ? from : to);
  if (low != 0 && low != high && high - low < bytes && bytes <= room) {
    const errno_t status = memset_s(to, room, 0, room);
    return status != EOK ? status : EOVERLAP_AND_RESET;
  }
  return memmove_s(to, room, from, bytes);
}
