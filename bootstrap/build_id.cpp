#include "bootstrap/build_id.h"

#include <dlfcn.h>
#include <link.h>

#include <span>
#include <string_view>

#include "bootstrap/secret.h"
#include "device/base/units.h"

namespace shmsim::bootstrap {

std::string build_id() {
  Dl_info library{};
  ::dladdr(reinterpret_cast<void*>(&build_id), &library);
  const auto* base = static_cast<const char*>(library.dli_fbase);
  const auto& file = *reinterpret_cast<const ElfW(Ehdr)*>(base);
  for (const auto& segment :
       std::span(reinterpret_cast<const ElfW(Phdr)*>(base + file.e_phoff), file.e_phnum)) {
    for (std::uint64_t at = 0; segment.p_type == PT_NOTE && at < segment.p_memsz;) {
      const char* notes = base + segment.p_vaddr;
      const auto& note = *reinterpret_cast<const ElfW(Nhdr)*>(notes + at);
      const std::string_view owner = notes + at + sizeof note;
      at = round_up(at + sizeof note + note.n_namesz, segment.p_align);
      if (note.n_type == NT_GNU_BUILD_ID && owner == ELF_NOTE_GNU) {
        return in_hex({notes + at, note.n_descsz});
      }
      at = round_up(at + note.n_descsz, segment.p_align);
    }
  }
  return {};
}

}  // namespace shmsim::bootstrap
