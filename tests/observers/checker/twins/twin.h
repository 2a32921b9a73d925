// Small programs, each with a faulty and a correct form.
//
// The faulty form must get exactly the findings that its lines expect, and the correct form none. A
// twin starts at a line "// twin NAME[: OPTIONS OF shmsim run]"; the default is "-n 2". At the end
// of a line of code stand any of:
//   error: KIND      warning: KIND      note: PART OF ITS TEXT
// after "// ", with "; " between them. A twin that expects nothing is correct in both forms.
#pragma once

#include <cstdint>

#include "acl/acl.h"
#include "shmem.h"

struct Run {
  int pes;
  int pe;
  const char* ip_port;
  bool faulty;
};

struct Twin {
  Twin(const char* name, void (*body)(const Run&));
};

#define TWIN(name)                                \
  static void twin_##name(const Run& run);        \
  static const Twin k_##name(#name, twin_##name); \
  static void twin_##name([[maybe_unused]] const Run& run)

void require(bool holds);

// Set-up and buffers. Each buffer holds kWords words unless told otherwise, and starts a line.
class Job {
 public:
  static constexpr int kWords = 256;

  // A job that is not `joined` has a device and a stream, and leaves SHMEM to the caller.
  explicit Job(const Run& run, int engines = ACLSHMEM_DATA_OP_MTE, bool joined = true);
  ~Job();

  aclshmemx_init_attr_t attributes() const;
  int32_t* zeros(int words = kWords) const;           // Symmetric, and cleared on every PE.
  int32_t* samples(int words = kWords) const;         // Symmetric; no two words of a job are equal.
  int32_t* device_samples(int words = kWords) const;  // The same from aclrtMalloc.
  void wait() const;                                  // For this PE's stream.
  void wait_for_all() const;

  aclrtStream stream = nullptr;

 private:
  void fill(int32_t* block, int words) const;

  Run run_;
  int engines_;
  bool joined_;
};
