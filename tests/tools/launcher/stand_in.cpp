// A PE without a device: stand_in NPES PE IPPORT [DEED...], with one deed for each PE.
#include <signal.h>
#include <unistd.h>

#include <cstdio>
#include <string>

#include "bootstrap/session.h"
#include "device/os/process.h"

int main(int argc, char** argv) try {
  using namespace shmsim;
  const auto pes = static_cast<std::uint32_t>(std::stoul(argv[1]));
  const auto pe = static_cast<std::uint32_t>(std::stoul(argv[2]));
  const std::string deed = 4 + static_cast<int>(pe) < argc ? argv[4 + pe] : "";
  if (deed == "stay-away") {
    return 0;
  }
  bootstrap::Session session(bootstrap::AtAddress{bootstrap::parse_address(argv[3])}, {pe, pes});
  const pid_t first = std::stoi(session.all_gather(std::to_string(::getpid()))[0]);
  session.leave();
  std::printf("met at %s\n", argv[3]);
  if (deed == "find-error") {
    tell_launcher(LauncherNews::found_error);
    ::raise(SIGUSR1);
  } else if (deed == "follow" || deed == "lose-peer") {
    tell_launcher(deed == "follow" ? LauncherNews::following_peer : LauncherNews::lost_peer);
    return 1;
  } else if (deed == "fail-last") {
    while (::kill(first, 0) == 0) {  // Until the launcher has reaped PE 0.
      ::usleep(1000);
    }
    return 7;
  }
} catch (const shmsim::bootstrap::Error& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
