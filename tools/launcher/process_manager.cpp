#include "tools/launcher/process_manager.h"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/epoll.h>
#include <sys/socket.h>

#include <csignal>
#include <cstdlib>
#include <map>
#include <sstream>
#include <stdexcept>

#include "bootstrap/descriptor.h"
#include "bootstrap/launch_record.h"
#include "device/base/parse_number.h"

namespace shmsim::launcher {
namespace {

constexpr const char* kWordsKey = "shmsim.job";

[[noreturn]] void fail_to_broadcast(std::string_view why) {
  throw std::runtime_error(
      fmt::format("the ranks are on several hosts, and cannot agree on an address through mpirun: "
                  "{}; give them one with --at, and set SHMSIM_SECRET",
                  why));
}

// As the PMIx standard's binary interface has them, so that a build needs no PMIx.
namespace pmix {

constexpr std::uint16_t kString = 3;
constexpr std::uint8_t kGlobal = 3;
constexpr std::size_t kNone = 0;

struct Process {
  char job[256];
  std::uint32_t rank;
};

struct Value {
  std::uint16_t type;
  const char* string;
  std::uint64_t rest_of_union[2];
};

template <typename... Arguments>
void call(const char* name, Arguments... arguments) {
  static void* const library = ::dlopen("libpmix.so.2", RTLD_NOW | RTLD_GLOBAL);
  void* function = library != nullptr ? ::dlsym(library, name) : nullptr;
  if (function == nullptr) {
    fail_to_broadcast(::dlerror());
  }
  if (const int status = reinterpret_cast<int (*)(Arguments...)>(function)(arguments...)) {
    fail_to_broadcast(fmt::format("{} returns {}", name, status));
  }
}

// It lasts until the launcher ends. If it closed before the program's own, MPI_Init would now and
// then leave a fence without some of the host's ranks, and hang or fail.
struct Connection {
  Connection() {
    // A rank can open PMIx's store in shared memory only once, so the program keeps this setting.
    ::setenv("PMIX_MCA_gds", "hash", 1);
    sigset_t all;
    sigset_t before;
    ::sigfillset(&all);
    ::pthread_sigmask(SIG_SETMASK, &all, &before);  // PMIx's thread must not take the launcher's.
    call("PMIx_Init", &process, nullptr, kNone);
    ::pthread_sigmask(SIG_SETMASK, &before, nullptr);
  }
  ~Connection() {
    try {
      call("PMIx_Finalize", nullptr, kNone);
    } catch (const std::runtime_error&) {  // mpirun is ending the job, and has its own words.
      return;
    }
  }

  Process process{};
};

}  // namespace pmix

// MPICH kills the job when a rank ends between its init and its finalize, and hangs up at the
// latter. So this one waits for the launcher's end, and is left to the program if that has spoken
// too.
class Pmi {
 public:
  Pmi() {
    ask("cmd=init pmi_version=1 pmi_subversion=1");
    store_ = ask("cmd=get_my_kvsname")["kvsname"];
  }

  ~Pmi() {
    if (epoll_event event; writes_ && ::epoll_wait(writes_.get(), &event, 1, 0) == 0) {
      exchange("cmd=finalize");
    }
  }

  std::string broadcast(std::uint32_t rank, const Say& say) {
    if (rank == 0) {
      ask(fmt::format("cmd=put kvsname={} key={} value={}", store_, kWordsKey, say()));
    }
    ask("cmd=barrier_in");
    const std::string word =
        ask(fmt::format("cmd=get kvsname={} key={}", store_, kWordsKey))["value"];
    // The socket has a new edge whenever the other end has read from it.
    writes_ = bootstrap::Descriptor(::epoll_create1(EPOLL_CLOEXEC));
    epoll_event event{EPOLLOUT | EPOLLET, {}};
    ::epoll_ctl(writes_.get(), EPOLL_CTL_ADD, socket_, &event);
    ::epoll_wait(writes_.get(), &event, 1, 0);
    return word;
  }

 private:
  std::string exchange(const std::string& request) const {
    const std::string line = request + '\n';
    std::string answer;
    if (::send(socket_, line.data(), line.size(), MSG_NOSIGNAL) > 0) {
      for (char next = 0; ::read(socket_, &next, 1) == 1 && next != '\n';) {
        answer += next;
      }
    }
    return answer;
  }

  std::map<std::string, std::string> ask(const std::string& request) const {
    std::map<std::string, std::string> fields = {{"rc", "0"}};
    std::istringstream answer(exchange(request));
    for (std::string name; std::getline(answer >> std::ws, name, '=');) {
      std::getline(answer, fields[name], ' ');
    }
    if (!fields.contains("cmd") || fields["rc"] != "0") {
      fail_to_broadcast(fmt::format("PMI answers '{}' to {}", answer.str(),
                                    request.substr(0, request.find(' '))));
    }
    return fields;
  }

  static int given_socket() try {
    return parse_number<int>(bootstrap::variable("PMI_FD"), 0);
  } catch (const std::invalid_argument& error) {
    fail_to_broadcast(fmt::format("PMI_FD {}", error.what()));
  }

  const int socket_ = given_socket();
  std::string store_;
  bootstrap::Descriptor writes_;
};

}  // namespace

std::string broadcast_by_pmix(std::uint32_t rank, const Say& say) {
  using pmix::kNone;
  static const pmix::Connection kConnection;
  pmix::Process process = kConnection.process;
  if (rank == 0) {
    const std::string own = say();
    pmix::Value value{pmix::kString, own.c_str(), {}};
    pmix::call("PMIx_Put", pmix::kGlobal, kWordsKey, &value);
    pmix::call("PMIx_Commit");
  }
  pmix::call("PMIx_Fence", nullptr, kNone, nullptr, kNone);
  process.rank = 0;
  pmix::Value* value = nullptr;
  pmix::call("PMIx_Get", &process, kWordsKey, nullptr, kNone, &value);
  const std::string word = value->string;
  std::free(const_cast<char*>(value->string));
  std::free(value);
  pmix::call("PMIx_Fence", nullptr, kNone, nullptr, kNone);  // Rank 0 stays until all have asked.
  return word;
}

std::string broadcast_by_pmi(std::uint32_t rank, const Say& say) {
  static Pmi manager;
  return manager.broadcast(rank, say);
}

}  // namespace shmsim::launcher
