// PEs that join several instances in turn: instances N_PES PE IP_PORT STEP...
//
//   alone, pairs, all   Join an instance of one PE, of two neighbours, or of everybody
//   aside               PE 0 joins an instance of its own, and gathers there
//   leave               Finalize the largest
//   gather              Every member of the latest live one sends its number to every other
//   hang                The last PE waits for ever, and the others of its instance finalize
//   work                PE 0 computes until it gets SIGUSR1
#include <algorithm>
#include <csignal>
#include <string>
#include <vector>

#include "tests/support/scenario.h"

VECTOR_KERNEL void send_to_all(__gm__ int32_t* numbers, int32_t own, uint64_t instance) {
  aclshmemx_instance_ctx_set(instance);
  for (int pe = 0; pe < aclshmem_n_pes(); ++pe) {
    aclshmem_int32_p(numbers + aclshmem_my_pe() * kLineWords, own, pe);
  }
}

VECTOR_KERNEL void await_nobody(__gm__ int32_t* word, uint64_t instance) {
  aclshmemx_instance_ctx_set(instance);
  aclshmem_signal_wait_until(word, ACLSHMEM_CMP_EQ, 1);  // await_nobody
}

struct Joined {
  int size;
  uint64_t id;
};

// Each instance listens on the given port of a loopback address of its own.
Joined join(int size, int pe, uint64_t id, const std::string& ip_port) {
  const int port = std::stoi(ip_port.substr(ip_port.rfind(':') + 1));
  ::setenv("SHMEM_INSTANCE_PORT_RANGE",
           (std::to_string(port - id) + ":" + std::to_string(port)).c_str(), 1);
  aclshmemx_init_attr_t attributes{};
  attributes.my_pe = pe % size;
  attributes.n_pes = size;
  attributes.instance_id = id;
  attributes.local_mem_size = 2 << 20;
  std::snprintf(attributes.ip_port, sizeof attributes.ip_port, "tcp://127.1.%d.%d:0",
                static_cast<int>(id), 1 + pe / size);
  require(aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) == 0, "init");
  return {size, id};
}

void gather(Joined in, int pe) {
  auto* numbers = static_cast<int32_t*>(aclshmem_calloc(in.size * kLineWords, sizeof(int32_t)));
  send_to_all<<<1, nullptr, nullptr>>>(numbers, pe, in.id);
  require(aclrtSynchronizeStream(nullptr) == 0, "synchronise");
  aclshmem_free(aclshmem_malloc(1));
  for (int member = 0; member < in.size; ++member) {
    require(Job::read(numbers + member * kLineWords) == pe / in.size * in.size + member,
            "the gather");
  }
}

volatile std::sig_atomic_t g_may_stop = 0;

int main(int argc, char** argv) {
  const int pes = std::atoi(argv[1]);
  const int pe = std::atoi(argv[2]);
  std::signal(SIGUSR1, [](int) { g_may_stop = 1; });
  require(aclrtSetDevice(pe) == 0, "a device");
  std::vector<Joined> live;
  for (int index = 4; index < argc; ++index) {
    const std::string_view step = argv[index];
    if (step == "alone" || step == "pairs" || step == "all") {
      live.push_back(join(step == "alone" ? 1 : step == "pairs" ? 2 : pes, pe, index, argv[3]));
    } else if (step == "aside" && pe == 0) {
      live.push_back(join(1, pe, index, argv[3]));
      gather(live.back(), pe);
    } else if (step == "leave") {
      const auto largest = std::max_element(live.begin(), live.end(),
                                            [](Joined a, Joined b) { return a.size < b.size; });
      require(aclshmemx_finalize(largest->id) == 0, "finalize");
      live.erase(largest);
      require(aclshmemx_instance_ctx_set(live.back().id) == 0, "the current instance");
    } else if (step == "gather") {
      gather(live.back(), pe);
    } else if (step == "hang") {
      auto* word = static_cast<int32_t*>(aclshmem_calloc(1, 64));
      if (pe == pes - 1) {
        await_nobody<<<1, nullptr, nullptr>>>(word, live.back().id);
        aclrtSynchronizeStream(nullptr);
      }
    } else if (step == "work" && pe == 0) {
      ::dprintf(STDOUT_FILENO, "%d is at work\n", ::getpid());
      // Busy often enough for the job to see, without taking a CPU from other tests.
      while (g_may_stop == 0) {
        ::usleep(20'000);
        require(aclrtSynchronizeStream(nullptr) == 0, "synchronise");
      }
    }
  }
  for (; !live.empty(); live.pop_back()) {
    require(aclshmemx_finalize(live.back().id) == 0, "finalize");
  }
}
