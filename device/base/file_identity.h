// Which file a path stands for, however it is spelled and whatever links it follows.
#pragma once

#include <filesystem>
#include <optional>

namespace shmsim {

// Absolute and free of symbolic links. The file need not exist: this is where it would be made.
std::filesystem::path target_of(const std::filesystem::path& path);

// Whether writing to one path would write to the other. Neither need exist.
bool same_file(const std::filesystem::path& one, const std::filesystem::path& other);

// The descriptor of standard output or error, if it leads to this file, pipe or socket. Opening the
// path anew would write over what the stream has written.
std::optional<int> standard_stream_at(const std::filesystem::path& path);

// A pipe, a terminal, /dev/null or a standard stream: what is written there replaces nothing.
bool is_stream(const std::filesystem::path& path);

// Throws std::runtime_error unless the path is a regular file that may be written, or could be made
// one. It changes nothing.
void require_writable_file(const std::filesystem::path& path);

}  // namespace shmsim
