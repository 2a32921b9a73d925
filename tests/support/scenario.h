// The frame of programs that tests run: `program N_PES PE IP_PORT SCENARIO [WORD]`.
#pragma once

#include <dirent.h>
#include <sched.h>
#include <unistd.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <initializer_list>
#include <string_view>
#include <utility>

#include "acl/acl.h"
#include "examples/require.h"
#include "kernel_operator.h"
#include "shmem.h"
#include "tests/support/c_library.h"

#define VECTOR_KERNEL [[bisheng::core_ratio(0, 1)]] __global__ __aicore__

inline constexpr int kLineWords = 16;

template <AscendC::HardEvent kEvent>
__aicore__ inline void order() {
  AscendC::SetFlag<kEvent>(EVENT_ID0);
  AscendC::WaitFlag<kEvent>(EVENT_ID0);
}

// All its threads but the caller. Many looks in a row, since a thread may be caught just as it
// hands over to another.
inline void wait_until_asleep(pid_t process) {
  for (int asleep_in_a_row = 0; asleep_in_a_row < 20; ::sched_yield()) {
    char path[320];
    std::snprintf(path, sizeof(path), "/proc/%d/task", process);
    DIR* threads = ::opendir(path);
    require(threads != nullptr, "the peer lives");
    bool asleep = true;
    while (const dirent* thread = ::readdir(threads)) {
      std::snprintf(path, sizeof(path), "/proc/%d/task/%s/stat", process, thread->d_name);
      if (FILE* status =
              thread->d_name[0] != '.' && std::atoi(thread->d_name) != shmsim::test::thread_id()
                  ? std::fopen(path, "r")
                  : nullptr) {
        char state = 0;
        asleep = std::fscanf(status, "%*d (%*[^)]) %c", &state) == 1 && state == 'S' && asleep;
        std::fclose(status);
      }
    }
    ::closedir(threads);
    asleep_in_a_row = asleep ? asleep_in_a_row + 1 : 0;
  }
}

struct Job {
  int pes;
  int pe;
  std::string_view word;
  aclrtStream stream = nullptr;

  int32_t* zeros(int words) const {
    auto* block = static_cast<int32_t*>(aclshmem_align(512, words * sizeof(int32_t)));
    require(aclrtMemset(block, words * sizeof(int32_t), 0, words * sizeof(int32_t)) == 0, "memset");
    aclshmem_barrier_all();
    return block;
  }

  static int32_t read(const int32_t* word) {
    int32_t value = 0;
    require(aclrtMemcpy(&value, sizeof(value), word, sizeof(value), ACL_MEMCPY_DEVICE_TO_HOST) == 0,
            "copy to the host");
    return value;
  }

  static void write(int32_t* word, int32_t value) {
    require(aclrtMemcpy(word, sizeof(value), &value, sizeof(value), ACL_MEMCPY_HOST_TO_DEVICE) == 0,
            "copy to the device");
  }

  void wait() const { require(aclrtSynchronizeStream(stream) == 0, "synchronise"); }
};

using Scenario = std::pair<std::string_view, void (*)(const Job&)>;

inline int run_scenario(int argc, char** argv, std::initializer_list<Scenario> scenarios) {
  require(argc >= 5, "arguments");
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  Job job{std::atoi(argv[1]), std::atoi(argv[2]), argc > 5 ? argv[5] : ""};
  require(aclInit(nullptr) == 0 && aclrtSetDevice(job.pe) == 0, "a device");
  require(aclrtCreateStream(&job.stream) == 0, "a stream");
  aclshmemx_init_attr_t attributes{};
  attributes.my_pe = job.pe;
  attributes.n_pes = job.pes;
  std::snprintf(attributes.ip_port, sizeof(attributes.ip_port), "%s", argv[3]);
  attributes.local_mem_size = 16 << 20;
  require(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) == 0, "init");
  for (const auto& [name, body] : scenarios) {
    if (name == argv[4]) {
      body(job);
      job.wait();
      require(aclshmem_finalize() == 0, "finalize");
      return 0;
    }
  }
  require(false, "a known scenario");
  return 3;
}
