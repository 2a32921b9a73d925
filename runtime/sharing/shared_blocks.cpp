#include "runtime/sharing/shared_blocks.h"

#include <unistd.h>

#include <cstdio>
#include <cstring>
#include <future>
#include <set>
#include <thread>

#include "bootstrap/launch_record.h"
#include "device/acl/context.h"
#include "device/findings/finding.h"
#include "device/memory/global_memory.h"
#include "device/os/process.h"
#include "runtime/job/backing.h"
#include "runtime/job/job.h"

namespace shmsim::sharing {
namespace {

using acl::require;

constexpr std::uint32_t kMostExports = 4096;
constexpr std::uint32_t kMostImporters = 1018;

// A PE's part ends with these, for importers to read.
struct Export {
  std::uint64_t offset;  // In the device's GM.
  std::uint64_t bytes;   // 0 once it is closed.
  std::uint32_t is_for_anybody;
  std::uint32_t importer_count;
  std::int32_t importers[kMostImporters];
};

struct Key {
  std::uint32_t pe;
  std::uint32_t index;
};

struct Sharing {
  Device* device = nullptr;
  std::unique_ptr<Job> job;
  const Window* window = nullptr;  // Once the job has formed.
  std::uint64_t mirror_used = 0;   // Beyond it, this PE's part is still zeros.
  std::vector<Export> exports;
  std::multiset<GmAddress> imports;
  std::shared_future<std::string> trouble;  // With forming the job.
};

std::uint64_t mirror_bytes() { return round_up(chip().capacity(Space::gm), kGiB); }

Export& record_of(const Window& window, Key key) {
  return backing<Export>(window, window.range.start + key.pe * window.stride + mirror_bytes() +
                                     key.index * sizeof(Export));
}

// Untouched pages stay so.
void move_to_window(Sharing& sharing, const Export& exported) {
  const Window& own = sharing.device->memory();
  const Window& window = *sharing.window;
  const Allocation* block = allocation_at(own.range.start + exported.offset);
  if (block == nullptr || unaliased(block->range.start) != block->range.start) {
    return;
  }
  const GmRange old{block->range.start, block->padded_bytes};
  const GmAddress mirrored =
      window.range.start + raw(window.fabric->self()) * window.stride + own.offset(old.start);
  static constexpr std::byte kZeros[4 * kKiB] = {};
  for (std::uint64_t done = 0; done < old.bytes; done += 4 * kKiB) {
    const std::size_t count = std::min(4 * kKiB, old.bytes - done);
    const std::byte* from = &backing<std::byte>(own, old.start + done);
    if (std::memcmp(from, kZeros, count) != 0 || exported.offset < sharing.mirror_used) {
      std::copy_n(from, count, &backing<std::byte>(window, mirrored + done));
    }
  }
  sharing.mirror_used = std::max(sharing.mirror_used, own.offset(old.start) + old.bytes);
  sharing.device->discard(old);
  the<GlobalMemory>().aliases.push_back({old, mirrored});
}

void publish(Sharing& sharing, std::uint32_t index) {
  if (sharing.window != nullptr) {
    if (sharing.exports[index].bytes != 0) {
      move_to_window(sharing, sharing.exports[index]);
    }
    record_of(*sharing.window, {raw(*this_pe()), index}) = sharing.exports[index];
  }
}

// The job is never left: its windows last as long as the process.
std::string form_job(const HostCall& call, Device& device, const bootstrap::Address& address) try {
  const std::uint64_t stride = mirror_bytes() + kGiB;
  const std::uint32_t pes = processes_known();
  const auto set_up = [&](Host& host, Job& job) -> Job::TearDown {
    Sharing& sharing = machine_state<Sharing>();
    sharing.window = &job.map(0, stride);
    const GmRange own{sharing.window->range.start + raw(job.fabric().self()) * stride,
                      mirror_bytes()};
    announce_allocation(host.agent, {own, own.bytes, AllocationKind::library, call});
    for (std::uint32_t index = 0; index < sharing.exports.size(); ++index) {
      publish(sharing, index);
    }
    return [&sharing](Host&) { sharing.window = nullptr; };
  };
  auto job = std::make_unique<Job>(
      call, device, Job::Plan{bootstrap::AtAddress{address}, {raw(*this_pe()), pes}, pes * stride},
      set_up);
  on_machine(call, [&](Host&) { machine_state<Sharing>().job = std::move(job); });
  return {};
} catch (const std::runtime_error& error) {
  return error.what();
}

Sharing& start_sharing(Host& host) {
  Sharing& sharing = machine_state<Sharing>();
  Device& device = acl::current_context(host)->device;
  const std::optional<bootstrap::Address> address = bootstrap::sharing_address();
  if (!address || !this_pe() || (sharing.device != nullptr && sharing.device != &device)) {
    const char* why =
        "shmsim shares memory only between the PEs of one 'shmsim run -n', each with one device";
    report(FindingKind::unsupported, Gravity::certain, host.call.site,
           fmt::format("{} fails: {}", host.call.name, why));
    acl::refuse(ACL_ERROR_RT_FEATURE_NOT_SUPPORT, "{}", why);
  }
  if (sharing.device == nullptr) {
    sharing.device = &device;
    std::packaged_task forming(
        [call = host.call, &device, address] { return form_job(call, device, *address); });
    sharing.trouble = forming.get_future().share();
    std::thread(std::move(forming)).detach();
  }
  return sharing;
}

Key read_key(const char* text) {
  Key key{};
  require(text != nullptr && std::sscanf(text, "shmsim.%u.%u", &key.pe, &key.index) == 2 &&
              key.pe < processes_known() && key.index < kMostExports,
          ACL_ERROR_RT_PARAM_INVALID, "the key is not that of an exported block");
  return key;
}

bool is_own(Key key) {
  return this_pe() == PeId{key.pe} && key.index < machine_state<Sharing>().exports.size();
}

}  // namespace

int export_block(const HostCall& call, const void* start, std::uint64_t bytes, bool to_anybody,
                 std::span<char> key) {
  return acl::call(call, [&](Host& host) {
    const GmAddress address = gm_address(start);
    const Allocation* block = allocation_at(address);
    require(block != nullptr && block->kind == AllocationKind::device && bytes != 0 &&
                bytes <= block->range.start + block->padded_bytes - address,
            ACL_ERROR_RT_PARAM_INVALID, "no block from aclrtMalloc holds those {} bytes", bytes);
    Sharing& sharing = start_sharing(host);
    const auto index = static_cast<std::uint32_t>(sharing.exports.size());
    const std::string text = fmt::format("shmsim.{}.{}", raw(*this_pe()), index);
    require(key.data() != nullptr && key.size() > text.size(), ACL_ERROR_RT_PARAM_INVALID,
            "there is no room for the key");
    require(index < kMostExports, ACL_ERROR_RT_MEMORY_ALLOCATION,
            "a process exports at most {} blocks", kMostExports);
    sharing.exports.push_back({sharing.device->memory().offset(address), bytes, to_anybody, 0, {}});
    publish(sharing, index);
    std::copy_n(text.c_str(), text.size() + 1, key.data());
  });
}

int admit(const HostCall& call, const char* text, std::span<const std::int32_t> processes) {
  return acl::call(call, [&](Host&) {
    const Key key = read_key(text);
    require(is_own(key) && processes.data() != nullptr, ACL_ERROR_RT_PARAM_INVALID,
            "the key is not this process's, or the list is null");
    Export& exported = machine_state<Sharing>().exports[key.index];
    require(processes.size() <= kMostImporters - exported.importer_count,
            ACL_ERROR_RT_PARAM_INVALID, "a block has at most {} importers", kMostImporters);
    std::ranges::copy(processes, exported.importers + exported.importer_count);
    exported.importer_count += processes.size();
    publish(machine_state<Sharing>(), key.index);
  });
}

int import_block(const HostCall& call, const char* text, void** address) {
  std::shared_future<std::string> trouble;
  if (const int code = acl::call(call, [&](Host& host) {
        read_key(text);
        trouble = start_sharing(host).trouble;
      })) {
    return code;
  }
  {
    const BlockedOutside blocked(call, BlockedOutside::Kind::bounded);
    trouble.wait();
  }
  return acl::call(call, [&](Host&) {
    require(trouble.get().empty(), ACL_ERROR_RT_FEATURE_NOT_SUPPORT,
            "in shmsim every PE must export or import a block before any can import: {}",
            trouble.get());
    const Key key = read_key(text);
    Sharing& sharing = machine_state<Sharing>();
    const Export& exported = record_of(*sharing.window, key);
    require(exported.bytes != 0, ACL_ERROR_RT_PARAM_INVALID, "the key has been closed");
    require(exported.is_for_anybody != 0 ||
                std::count(exported.importers, exported.importers + exported.importer_count,
                           ::getpid()) != 0,
            ACL_ERROR_RT_PARAM_INVALID, "PE {} has not admitted this process to the block", key.pe);
    acl::output(address) = to_pointer(*sharing.imports.insert(
        sharing.window->range.start + key.pe * sharing.window->stride + exported.offset));
  });
}

int close_key(const HostCall& call, const char* text) {
  return acl::call(call, [&](Host&) {
    if (const Key key = read_key(text); is_own(key)) {
      machine_state<Sharing>().exports[key.index].bytes = 0;
      publish(machine_state<Sharing>(), key.index);
    }
  });
}

int close_import(const HostCall& call, const void* address) {
  return acl::call(call, [&](Host&) {
    require(!machine_state<Sharing>().imports.extract(gm_address(address)).empty(),
            ACL_ERROR_RT_PARAM_INVALID, "the address is not that of an open block");
  });
}

}  // namespace shmsim::sharing
