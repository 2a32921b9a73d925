// Messages on a byte stream: each follows its length.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>

namespace shmsim::bootstrap {

inline constexpr std::uint32_t kProtocolVersion = 3;
inline constexpr std::size_t kMaxRequestBytes = 16 << 10;
inline constexpr std::size_t kMaxReplyBytes = 32 << 20;

std::string frame(std::string_view message);

// Holds no more than it has been given, whatever length is announced.
class FrameReader {
 public:
  struct TooLong : std::length_error {
    TooLong() : std::length_error("a message is too long") {}
  };

  explicit FrameReader(std::size_t most_bytes) : most_bytes_(most_bytes) {}

  void feed(std::string_view bytes) { unread_.append(bytes); }

  // The next message, once all of it has come. Throws TooLong as soon as its length has.
  std::optional<std::string> next();

 private:
  std::size_t most_bytes_;
  std::string unread_;
};

}  // namespace shmsim::bootstrap
