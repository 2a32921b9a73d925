#include "device/findings/findings_file.h"

#include <fcntl.h>
#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <mutex>
#include <nlohmann/json.hpp>
#include <sstream>
#include <stdexcept>

#include "device/base/file_identity.h"
#include "device/findings/finding_text.h"
#include "device/findings/sarif.h"
#include "device/os/process.h"
#include "device/settings/run_files.h"

namespace shmsim {
namespace {

std::runtime_error findings_refusal(const std::string& path, std::string_view why) {
  return std::runtime_error(fmt::format("cannot write the findings to '{}': {}", path, why));
}

bool is_sarif(std::string_view path) { return path.ends_with(".sarif"); }

// The closing could not be moved on in one.
bool is_findings_stream(const std::string& path) {
  if (is_stream(path) && is_sarif(path)) {
    throw std::runtime_error("SARIF needs a regular file");
  }
  return is_stream(path);
}

bool holds_only_our_sarif(const SharedFile& file) {
  const auto size = static_cast<std::uint64_t>(file.status().st_size);
  return size == 0 || (file.read(kSarifMark.size()) == kSarifMark &&
                       file.read(size).ends_with('\n' + std::string(kSarifClosing)));
}

bool holds_only_findings(const SharedFile& file) {
  // Spares reading a large file of another kind.
  if (const std::string start = file.read(1); start != "{") {
    return start.empty();
  }
  std::istringstream lines(file.read(static_cast<std::uint64_t>(file.status().st_size)));
  for (std::string line; std::getline(lines, line);) {
    const auto record = nlohmann::json::parse(line, nullptr, /*allow_exceptions=*/false);
    if (!record.contains("kind") || !record.contains("severity") || !record.contains("message")) {
      return false;
    }
  }
  return true;
}

std::string stamp_of_locked(const SharedFile& file, const std::string& path) {
  if (!(is_sarif(path) ? holds_only_our_sarif(file) : holds_only_findings(file))) {
    throw std::runtime_error("it holds something other than findings, which would be lost");
  }
  const struct stat status = file.status();
  return status.st_size == 0 || file.other_writers_live()
             ? ""
             : fmt::format("{} {} {}.{}", status.st_ino, status.st_size, status.st_mtim.tv_sec,
                           status.st_mtim.tv_nsec);
}

std::FILE* open_findings_stream(const std::string& path) {
  const std::optional<int> standard = standard_stream_at(path);
  std::FILE* stream = standard ? ::fdopen(::fcntl(*standard, F_DUPFD_CLOEXEC, 0), "w")
                               : std::fopen(path.c_str(), "ae");
  if (stream == nullptr) {
    throw std::runtime_error(std::strerror(errno));
  }
  std::setvbuf(stream, nullptr, _IONBF, 0);  // Each line is then one write.
  return stream;
}

}  // namespace

FindingsFile::FindingsFile(std::string path) : path_(std::move(path)) {
  try {
    if (is_findings_stream(path_)) {
      stream_.reset(open_findings_stream(path_));
      return;
    }
    require_writable_file(path_);
    const std::lock_guard changing(file_.emplace(path_, O_RDWR | O_CREAT));
    const std::string stamp = stamp_of_locked(*file_, path_);
    const char* old = std::getenv(kOldFindingsVariable);
    if (old != nullptr && !stamp.empty() && stamp == old && !file_->cut_at(0)) {
      throw std::runtime_error(std::strerror(errno));
    }
    if (is_sarif(path_) && file_->status().st_size == 0) {
      write_from(0, sarif_opening().append(kSarifClosing), "");
    }
    file_->become_writer();
  } catch (const std::runtime_error& error) {
    throw findings_refusal(path_, error.what());
  }
}

std::string FindingsFile::stamp_of(const std::string& path) {
  try {
    if (is_findings_stream(path)) {
      return "";
    }
    require_writable_file(path);
    if (!std::filesystem::exists(path)) {
      return "";
    }
    const SharedFile file(path, O_RDWR);
    const std::lock_guard changing(file);
    return stamp_of_locked(file, path);
  } catch (const std::runtime_error& error) {
    throw findings_refusal(path, error.what());
  }
}

std::string FindingsFile::line_for(const Finding& finding, bool is_error) const {
  return is_sarif(path_) ? as_sarif(finding, is_error) : as_json(finding, is_error);
}

// Putting back what was there needs no room on the disk.
void FindingsFile::write_from(std::uint64_t offset, std::string_view bytes,
                              std::string_view replaced) const {
  if (!file_->write(bytes, offset)) {
    const std::string why = std::strerror(errno);
    file_->cut_at(offset + replaced.size());
    file_->write(replaced, offset);
    throw std::runtime_error(why);
  }
}

void FindingsFile::append(std::string_view line) const {
  try {
    if (!file_) {
      if (std::fwrite(line.data(), line.size(), 1, stream_.get()) != 1) {
        throw std::runtime_error(std::strerror(errno));
      }
      return;
    }
    const std::lock_guard changing(*file_);
    const auto end = static_cast<std::uint64_t>(file_->status().st_size);
    if (!is_sarif(path_)) {
      write_from(end, line, "");
      return;
    }
    const std::string log = file_->read(end);
    if (!log.ends_with(kSarifClosing)) {
      throw std::runtime_error("something else has changed it");
    }
    const bool is_first = log.find('\n') + 1 + kSarifClosing.size() == end;
    write_from(end - kSarifClosing.size(),
               fmt::format("{}{}{}", is_first ? "" : ",", line, kSarifClosing), kSarifClosing);
  } catch (const std::runtime_error& error) {
    throw findings_refusal(path_, error.what());
  }
}

FindingsOutput::FindingsOutput() {
  try {
    if (!settings().findings.empty()) {
      require_separate_files();
      file_.emplace(settings().findings);
    }
  } catch (const std::runtime_error& error) {
    give_up(ExitStatus::usage, error.what());
  }
}

std::string FindingsOutput::line_for(const Finding& finding, bool is_error) const {
  return file_ ? file_->line_for(finding, is_error) : "";
}

bool FindingsOutput::append(std::string_view line) const {
  try {
    if (file_) {
      file_->append(line);
    }
    return true;
  } catch (const std::runtime_error& error) {
    print_error(fmt::format("shmsim: {}\n", error.what()));
    return false;
  }
}

}  // namespace shmsim
