// The bounds-checked memory and string functions that come with CANN.
#pragma once

#include <errno.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdio.h>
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

// Appends at most `most` characters at `start`. A string that does not fit leaves an empty one.
static __inline__ errno_t shmsim_put_string(char* to, size_t room, size_t start, const char* from,
                                            size_t most) {
  size_t length = 0;
  if (room == 0 || room > SECUREC_MEM_MAX_LEN) {
    return ERANGE;
  }
  if (to == NULL) {
    return EINVAL;
  }
  while (from != NULL && length < most && from[length] != 0) {
    ++length;
  }
  if (from == NULL || start + length >= room) {
    to[0] = 0;
    return from == NULL ? EINVAL_AND_RESET : ERANGE_AND_RESET;
  }
  memmove(to + start, from, length);
  to[start + length] = 0;
  return EOK;
}

static __inline__ errno_t strncpy_s(char* to, size_t room, const char* from, size_t most) {
  return shmsim_put_string(to, room, 0, from, most);
}
static __inline__ errno_t strcpy_s(char* to, size_t room, const char* from) {
  return strncpy_s(to, room, from, room);
}
static __inline__ errno_t strncat_s(char* to, size_t room, const char* from, size_t most) {
  const char* end = to != NULL ? (const char*)memchr(to, 0, room) : NULL;
  return shmsim_put_string(to, room, end != NULL ? (size_t)(end - to) : room, from, most);
}
static __inline__ errno_t strcat_s(char* to, size_t room, const char* from) {
  return strncat_s(to, room, from, room);
}

// These give -1 for text that does not fit. The first two keep as much of it as they may.
static __inline__ int vsnprintf_s(char* to, size_t room, size_t most, const char* format,
                                  va_list values) {
  const size_t limit = most < room ? most + 1 : room;
  const int length = to != NULL && room != 0 ? vsnprintf(to, limit, format, values) : -1;
  return length >= 0 && (size_t)length < limit ? length : -1;
}
__attribute__((format(printf, 4, 5))) static __inline__ int snprintf_s(char* to, size_t room,
                                                                       size_t most,
                                                                       const char* format, ...) {
  va_list values;
  int length;
  va_start(values, format);
  length = vsnprintf_s(to, room, most, format, values);
  va_end(values);
  return length;
}
__attribute__((format(printf, 3, 4))) static __inline__ int sprintf_s(char* to, size_t room,
                                                                      const char* format, ...) {
  va_list values;
  int length;
  if (to == NULL || room == 0) {
    return -1;
  }
  va_start(values, format);
  length = vsnprintf(to, room, format, values);
  va_end(values);
  if (length < 0 || (size_t)length >= room) {
    to[0] = 0;
    return -1;
  }
  return length;
}

// The length of a format up to the end of its first conversion, or of all of it. `kind` becomes
// that conversion's letter, or 0 if it assigns nothing.
static __inline__ size_t shmsim_next_conversion(const char* format, char* kind) {
  const char* at = strchr(format, '%');
  const char* letter;
  *kind = 0;
  if (at == NULL) {
    return strlen(format);
  }
  letter = at + 1 + strspn(at + 1, "*0123456789hlLjzt");
  if (*letter != '%' && at[1] != '*') {
    *kind = *letter;
  }
  if (*letter == '[') {
    letter += letter[1] == '^' ? 2 : 1;
    letter = *letter != 0 ? strchr(letter + 1, ']') : NULL;
  }
  return letter != NULL && *letter != 0 ? (size_t)(letter + 1 - format) : strlen(format);
}

// Each of %s, %c and %[ takes the size of its buffer too, and gives -1 if that is too small.
static __inline__ int sscanf_s(const char* text, const char* format, ...) {
  const char* const start = text;
  int assigned = 0;
  va_list targets;
  va_start(targets, format);
  while (*format != 0 && assigned >= 0) {
    char kind;
    char piece[512];
    const size_t length = shmsim_next_conversion(format, &kind);
    const int is_string = kind == 's' || kind == '[';
    void* const target = kind != 0 ? va_arg(targets, void*) : NULL;
    const size_t room = is_string || kind == 'c' ? va_arg(targets, unsigned) : 0;
    const size_t percent = strcspn(format, "%");
    int first = 0;
    int end = -1;
    if (length + sizeof "%n *%n" > sizeof piece) {
      assigned = -1;
      break;
    }
    // A dry run finds how far the conversion reaches.
    if (kind == 0 || kind == 'n') {
      snprintf(piece, sizeof piece, "%.*s%%n%%n", (int)(kind == 0 ? length : percent), format);
    } else {
      snprintf(piece, sizeof piece, "%.*s%s%%n%%*%.*s%%n", (int)percent, format,
               kind == 's' ? " " : "", (int)(length - percent - 1), format + percent + 1);
    }
    if (sscanf(text, piece, &first, &end) == EOF && assigned == 0) {
      assigned = -1;
    }
    if (end < 0) {
      break;
    }
    if ((is_string || kind == 'c') && (size_t)end - (size_t)first + (size_t)is_string > room) {
      assigned = -1;
    } else if (kind == 'n') {
      *(int*)target = (int)(text - start) + end;
    } else if (is_string) {  // The format's own width may be more than the buffer has.
      snprintf((char*)target, room, "%.*s", end - first, text + first);
      ++assigned;
    } else if (kind != 0) {
      snprintf(piece, sizeof piece, "%.*s", (int)length, format);
      assigned += sscanf(text, piece, target);
    }
    text += end;
    format += length;
  }
  va_end(targets);
  return assigned;
}
