// A whole SHMEM program in which one PE meets a fate at one step:
//   casualty NPES PE IPPORT VICTIM STEP FATE [INIT_TIMEOUT]
// With the fate "list", the victim prints the names of all steps. With "timer", it gets a signal
// every 0.2 ms from its start.
#include <signal.h>
#include <sys/socket.h>
#include <sys/syscall.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <string_view>

#include "program.h"
#include "tests/support/c_library.h"

namespace {

bool g_is_victim = false;
std::string_view g_step;
std::string_view g_fate;

const char* g_call = "";
int g_messages = 0;  // Sent in that call.

VECTOR_KERNEL void store_to(__gm__ int32_t* nowhere) {
  if (AscendC::GetBlockIdx() == 1) {
    *nowhere = 1;  // crash
  }
}

// On one line, as any part of it may be what reaches the end of the stack.
// clang-format off
__aicore__ int32_t descend(int32_t depth) { volatile int32_t frame[256] = {depth}; return depth < 0 ? 0 : descend(depth + 1) + frame[0]; }  // overflow
// clang-format on

VECTOR_KERNEL void recurse() {
  if (AscendC::GetBlockIdx() == 1) {
    descend(0);
  }
}

[[noreturn]] void wait_for_the_end() {
  while (true) {
    ::pause();
  }
}

void start_fast_timer() {
  struct sigaction action{};  // Without SA_RESTART.
  action.sa_handler = [](int) {};
  ::sigaction(SIGALRM, &action, nullptr);
  const itimerval often{{0, 200}, {0, 200}};
  ::setitimer(ITIMER_REAL, &often, nullptr);
}

void fork_and_wait(void (*child)()) {
  if (::fork() == 0) {
    child();
    std::exit(0);
  }
  ::wait(nullptr);
}

constexpr struct {
  std::string_view name;
  void (*meet)();
} kFates[] = {
    {"kill", [] { ::raise(SIGKILL); }},
    {"stop", [] { ::raise(SIGSTOP); }},
    {"exit-0", [] { std::exit(0); }},
    {"exit-3", [] { std::exit(3); }},
    {"global-exit", [] { aclshmem_global_exit(9); }},
    {"sleep", wait_for_the_end},
    {"fork", [] { fork_and_wait([] {}); }},
    {"fork-and-call",
     [] {
       fork_and_wait([] {
         void* block = nullptr;
         REQUIRE(aclrtMalloc(&block, 64, ACL_MEM_MALLOC_NORMAL_ONLY) != ACL_SUCCESS);
         std::fprintf(stderr, "%s\n", aclGetRecentErrMsg());
         aclshmem_barrier_all();
       });
     }},
    {"crash",
     [] {
       aclrtStream stream = nullptr;
       aclrtCreateStream(&stream);
       store_to<<<2, nullptr, stream>>>(reinterpret_cast<int32_t*>(64));
       aclrtSynchronizeStream(stream);
     }},
    {"overflow",
     [] {
       aclrtStream stream = nullptr;
       aclrtCreateStream(&stream);
       recurse<<<2, nullptr, stream>>>();
       aclrtSynchronizeStream(stream);
     }},
};

void reach(const char* step) {
  if (g_is_victim && g_fate == "list") {
    std::printf("step %s\n", step);
  }
  for (const auto& fate : kFates) {
    if (g_is_victim && step == g_step && fate.name == g_fate) {
      std::printf("victim %d\n", ::getpid());
      fate.meet();
    }
  }
}

void before(const char* call) {
  g_call = call;
  g_messages = 0;
  reach(call);
}

}  // namespace

// The steps inside init and finalize: before each message to PE 0's hub, and after the first.
extern "C" ssize_t send(int socket, const void* bytes, size_t count, int flags) {
  const bool is_step = shmsim::test::thread_id() == ::getpid();
  if (is_step) {
    char step[32];
    std::snprintf(step, sizeof step, "%s.%d", g_call, ++g_messages);
    reach(step);
  }
  const ssize_t sent = ::syscall(SYS_sendto, socket, bytes, count, flags, nullptr, 0);
  if (is_step && g_messages == 1 && g_call == std::string_view("init")) {
    reach("init.1.sent");
  }
  return sent;
}

VECTOR_KERNEL void do_nothing() {}

int main(int count, char** arguments) {
  std::setvbuf(stdout, nullptr, _IOLBF, 0);
  aclshmemx_init_attr_t attributes = attributes_from(arguments);
  g_is_victim = attributes.my_pe == std::atoi(arguments[4]);
  g_step = arguments[5];
  g_fate = arguments[6];
  if (count > 7) {
    attributes.option_attr.shm_init_timeout = std::atoi(arguments[7]);
  }
  if (g_is_victim && g_fate == "timer") {
    start_fast_timer();
  }
  use_device(attributes.my_pe);
  // The first kernel opens a file that lasts as long as the process.
  do_nothing<<<1, nullptr, nullptr>>>();
  aclrtSynchronizeStream(nullptr);
  const int descriptors = count_descriptors();

  before("init");
  if (aclshmemx_init_attr(ACLSHMEMX_INIT_WITH_DEFAULT, &attributes) != 0) {
    REQUIRE(count_descriptors() == descriptors);
    return 1;
  }
  before("malloc");
  auto* signal = static_cast<int32_t*>(aclshmem_calloc(1, 64));
  before("launch");
  pass_on<<<1, nullptr, nullptr>>>(signal, 1);
  std::printf("launched\n");
  before("synchronize");
  aclrtSynchronizeStream(nullptr);
  aclshmem_free(signal);
  before("finalize");
  const int status = aclshmem_finalize();
  REQUIRE(count_descriptors() == descriptors);
  return status == 0 ? 0 : 1;
}
