#include "tools/launcher/line_relay.h"

#include <poll.h>

#include <cerrno>

#include "bootstrap/error.h"

namespace shmsim::launcher {
namespace {

constexpr std::size_t kPipeBytes = 64 << 10;
constexpr std::size_t kLongestLine = 16 << 20;  // A longer one is broken there.

}  // namespace

LineRelay::LineRelay(bootstrap::Descriptor source, int target, std::string tag)
    : source_(std::move(source)), target_(target), tag_(std::move(tag)) {}

void LineRelay::pump() {
  char buffer[kPipeBytes];
  const ssize_t bytes = ::read(source_.get(), buffer, sizeof buffer);
  if (bytes == 0) {
    source_ = {};
  }
  const std::string_view fresh(buffer, bytes > 0 ? bytes : 0);
  unfinished_.append(fresh);
  if (fresh.find('\n') != fresh.npos) {
    pass_on_lines();
  }
  if (!unfinished_.empty() && (!source_ || unfinished_.size() >= kLongestLine)) {
    unfinished_ += '\n';
    pass_on_lines();
  }
}

void LineRelay::finish() {
  pump();
  source_ = {};
  pump();
}

void LineRelay::pass_on_lines() {
  std::string lines;
  std::size_t start = 0;
  for (std::size_t end; (end = unfinished_.find('\n', start)) != std::string::npos;
       start = end + 1) {
    lines.append(tag_).append(unfinished_, start, end + 1 - start);
  }
  unfinished_.erase(0, start);
  write(lines);
}

void LineRelay::write(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t written = ::write(target_, text.data(), text.size());
    if (written >= 0) {
      text.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd room{target_, POLLOUT, 0};
      ::poll(&room, 1, -1);
    } else if (errno != EINTR) {
      bootstrap::throw_system_error("write the PEs' output");
    }
  }
}

}  // namespace shmsim::launcher
