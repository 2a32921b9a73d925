#include "observers/trace/trace_file.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstring>
#include <mutex>
#include <stdexcept>

#include "device/base/file_identity.h"
#include "device/base/units.h"
#include "device/os/process.h"

namespace shmsim::trace {
namespace {

std::uint64_t run_number(std::string_view run_name) {
  return run_name.empty() ? 0 : std::hash<std::string_view>{}(run_name) | 1;
}

std::runtime_error refusal(const std::string& path, const std::runtime_error& why) {
  return std::runtime_error(fmt::format("cannot record to '{}': {}", path, why.what()));
}

template <typename Record>
bool write_record(const SharedFile& file, const Record& record, std::uint64_t offset = 0) {
  return file.write({reinterpret_cast<const char*>(&record), sizeof record}, offset);
}

bool read_header(const SharedFile& file, Header& header) {
  const std::string bytes = file.read(sizeof header);
  std::memcpy(&header, bytes.data(), bytes.size());
  return bytes.size() == sizeof header && header.magic == kMagic;
}

bool is_discarded(const std::string& path) { return same_file(path, "/dev/null"); }

void require_file_of_its_own(const std::string& path) {
  require_writable_file(path);
  if (standard_stream_at(path)) {
    throw std::runtime_error("the program's output goes there too");
  }
}

// That of an empty file is a fresh one.
Header header_for(const SharedFile& file, std::uint64_t run) {
  Header header;
  if (file.status().st_size != 0 && !read_header(file, header)) {
    throw std::runtime_error("it holds something other than a trace, which would be lost");
  }
  if (file.other_writers_live() && header.run != run) {
    throw std::runtime_error("another run is recording to it");
  }
  return header;
}

}  // namespace

TraceFile::TraceFile(std::string path, std::string_view run_name, std::uint64_t limit_bytes)
    : path_(std::move(path)), limit_bytes_(limit_bytes) {
  if (is_discarded(path_)) {
    return;
  }
  try {
    require_file_of_its_own(path_);
    join(run_number(run_name));
  } catch (const std::runtime_error& error) {
    throw refusal(path_, error);
  }
}

Contents TraceFile::inspect(const std::string& path, std::string_view run_name) {
  if (is_discarded(path)) {
    return Contents::nothing;
  }
  try {
    require_file_of_its_own(path);
    if (!std::filesystem::exists(path)) {
      return Contents::nothing;
    }
    const SharedFile file(path, O_RDWR);
    const std::lock_guard changing(file);
    if (header_for(file, run_number(run_name)).run == run_number(run_name)) {
      return Contents::this_run;
    }
    return file.status().st_size == 0 ? Contents::nothing : Contents::earlier_run;
  } catch (const std::runtime_error& error) {
    throw refusal(path, error);
  }
}

void TraceFile::join(std::uint64_t run) {
  const bool existed = std::filesystem::exists(path_);
  const std::lock_guard changing(file_.emplace(path_, O_RDWR | O_CREAT));
  const bool was_empty = file_->status().st_size == 0;
  Header header = header_for(*file_, run);
  if (!file_->other_writers_live() && (run == 0 || header.run != run)) {
    header = {.run = run};
  }
  process_ = header.processes++;
  if (!write_record(*file_, header) || !file_->cut_at(header.end)) {
    const std::string why = std::strerror(errno);
    if (was_empty && existed) {
      file_->cut_at(0);
    } else if (was_empty) {
      std::filesystem::remove(target_of(path_));
    }
    throw std::runtime_error(why);
  }
  file_->become_writer();
}

std::uint32_t TraceFile::add_process() {
  Header header;
  if (file_) {
    const std::lock_guard changing(*file_);
    read_header(*file_, header);
    ++header.processes;
    write_record(*file_, header);
  }
  return header.processes - 1;
}

std::string TraceFile::read(Extent extent) const {
  return file_ ? file_->read(extent.bytes, extent.offset) : "";
}

void TraceFile::for_each_chunk(FunctionRef<void(const std::string&)> visit) const {
  if (!file_ || !first_chunk_) {
    return;
  }
  Header header;
  {
    const std::lock_guard changing(*file_);
    read_header(*file_, header);
  }
  FrameHead head{};
  for (std::uint64_t at = first_chunk_->offset; at <= header.end; at += head.bytes + sizeof head) {
    file_->read(sizeof head, at - sizeof head).copy(reinterpret_cast<char*>(&head), sizeof head);
    visit(file_->read(head.bytes, at));
  }
}

bool TraceFile::append(std::string_view chunk) {
  if (!file_) {
    return false;
  }
  const FrameHead head{static_cast<std::uint32_t>(chunk.size()), checksum_of(chunk)};
  const std::lock_guard changing(*file_);
  Header header;
  if (!read_header(*file_, header) || header.stop != Stop::not_stopped) {
    return false;
  }
  const std::uint64_t end = header.end + sizeof head + chunk.size();
  if (end > limit_bytes_) {
    return stop(header, Stop::size_limit,
                fmt::format("it has reached its limit of {} MiB, which --trace-limit sets",
                            limit_bytes_ / kMiB));
  }
  if (!write_record(*file_, head, header.end) || !file_->write(chunk, header.end + sizeof head)) {
    return stop(header, Stop::write_failed, std::strerror(errno));
  }
  first_chunk_ = first_chunk_.value_or(Extent{header.end + sizeof head, chunk.size()});
  header.end = end;
  return write_record(*file_, header);
}

bool TraceFile::stop(Header header, Stop reason, std::string_view why) {
  print_error(
      fmt::format("shmsim: recording to '{}' stops here, and the run goes on: {}\n", path_, why));
  header.stop = reason;
  write_record(*file_, header);
  return false;
}

}  // namespace shmsim::trace
