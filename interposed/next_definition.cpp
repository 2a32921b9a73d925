#include "interposed/next_definition.h"

#include <dlfcn.h>
#include <link.h>

#include <span>

namespace shmsim {
namespace {

const link_map& own_module() {
  static const char kAnyByte = 0;
  Dl_info symbol;
  void* module = nullptr;
  ::dladdr1(&kAnyByte, &symbol, &module, RTLD_DL_LINKMAP);
  return *static_cast<const link_map*>(module);
}

std::string_view file_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

}  // namespace

// If none comes after this library's, the other comes before it, and so is the first.
void* find_next_definition(const char* symbol) {
  // On x86-64 conditions have two layouts, and before glibc 2.36 RTLD_NEXT finds the obsolete
  // one's.
  if (std::string_view(symbol).starts_with("pthread_cond_")) {
    if (void* current = ::dlvsym(RTLD_NEXT, symbol, "GLIBC_2.3.2")) {
      return current;
    }
  }
  void* next = ::dlsym(RTLD_NEXT, symbol);
  return next != nullptr ? next : ::dlsym(RTLD_DEFAULT, symbol);
}

Module module_at(const void* code) {
  struct Search {
    ElfW(Addr) address;
    Module found;
  } search{reinterpret_cast<ElfW(Addr)>(code), {}};
  const auto visit = [](dl_phdr_info* module, std::size_t, void* state) {
    auto& [address, found] = *static_cast<Search*>(state);
    bool holds_code = false;
    const ElfW(Dyn)* dynamic = nullptr;
    for (const auto& segment : std::span(module->dlpi_phdr, module->dlpi_phnum)) {
      const ElfW(Addr) start = module->dlpi_addr + segment.p_vaddr;
      holds_code |= segment.p_type == PT_LOAD && address - start < segment.p_memsz;
      if (segment.p_type == PT_DYNAMIC) {
        dynamic = reinterpret_cast<const ElfW(Dyn)*>(start);
      }
    }
    if (holds_code) {
      found = {file_of(module->dlpi_name), dynamic};
    }
    return holds_code ? 1 : 0;
  };
  ::dl_iterate_phdr(visit, &search);
  return search.found;
}

bool is_loaded_before_shmsim(std::string_view library) {
  for (const link_map* module = own_module().l_prev; module != nullptr; module = module->l_prev) {
    if (file_of(module->l_name).starts_with(library)) {
      return true;
    }
  }
  return false;
}

// Before glibc 2.34 its threads are a library of their own.
bool is_c_library_loaded_before_shmsim() {
  return is_loaded_before_shmsim("libc.so") || ::dlsym(RTLD_NEXT, "pthread_create") == nullptr;
}

}  // namespace shmsim
