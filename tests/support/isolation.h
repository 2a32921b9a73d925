// Hard surroundings for a child process. Each call changes the calling process for good, and throws
// if the system does not allow it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

namespace shmsim::test {

void close_files_from(int first);

// Also closes all but the standard streams, so that the limit is the program's to use.
void limit_open_files(std::uint64_t most);
void limit_address_space(std::uint64_t bytes);
void limit_file_size(std::uint64_t bytes);
void limit_processes(std::uint64_t most);

// Root of a new user namespace, where programs keep the right to make and wire other namespaces. If
// there can be none, nothing changes.
void become_root_of_namespaces();

// Loopback is then the only interface.
void enter_private_network();

// An empty file system of this size, which only this process and its children see.
void mount_small_disk(const std::string& folder, std::uint64_t bytes);

// /dev then holds only `null`.
void remove_shared_memory_folder();

void become_another_user();

// Tries the step in a child, and returns why it fails, if it does.
std::optional<std::string> refusal_of(const std::function<void()>& step);

}  // namespace shmsim::test
