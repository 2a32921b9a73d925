#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

namespace shmsim {

// An owned mapping that starts as zeros and costs memory only where it is touched. The makers throw
// std::system_error, naming `what`.
class SparseMemory {
 public:
  SparseMemory() = default;
  SparseMemory(SparseMemory&& other) noexcept
      : data_(std::exchange(other.data_, nullptr)), bytes_(other.bytes_) {}
  SparseMemory& operator=(SparseMemory other) noexcept {
    std::swap(data_, other.data_);
    std::swap(bytes_, other.bytes_);
    return *this;
  }
  ~SparseMemory();

  // A null `at` leaves the address to the system.
  static SparseMemory anonymous(const char* what, std::uint64_t bytes, void* at = nullptr);
  static SparseMemory of_file(const char* what, std::uint64_t bytes, int file, std::uint64_t offset,
                              void* at = nullptr);
  // Starts as the file's bytes, and never changes the file.
  static SparseMemory copy_of_file(const char* what, std::uint64_t bytes, int file);
  // Addresses that fault when touched.
  static SparseMemory forbidden(const char* what, std::uint64_t bytes, void* at);

  std::byte* data() const { return data_; }
  std::uint64_t bytes() const { return bytes_; }

 private:
  SparseMemory(const char* what, void* at, std::uint64_t bytes, int protection, int flags, int file,
               std::uint64_t offset);

  std::byte* data_ = nullptr;
  std::uint64_t bytes_ = 0;
};

}  // namespace shmsim
