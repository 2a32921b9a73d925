// Tiling records as host code defines them. Each is laid out as the plain struct of its fields,
// which is how the kernel declares it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>

namespace shmsim::ascendc {

template <typename Record>
struct TilingRecord {
  size_t GetDataSize() const { return sizeof(Record); }
  void SaveToBuffer(void* into, size_t capacity) const {
    if (capacity < sizeof(Record)) {
      std::fprintf(stderr, "shmsim: SaveToBuffer has %zu bytes for a tiling of %zu\n", capacity,
                   sizeof(Record));
      std::abort();
    }
    std::memcpy(into, static_cast<const Record*>(this), sizeof(Record));
  }
};

}  // namespace shmsim::ascendc

#define SHMSIM_TILING_ACCESSORS(Type, name)           \
  void set_##name(Type value) { this->name = value; } \
  Type get_##name() const { return this->name; }

#define BEGIN_TILING_DATA_DEF(Name) struct Name : ::shmsim::ascendc::TilingRecord<Name> {
#define TILING_DATA_FIELD_DEF(Type, name) \
  SHMSIM_TILING_ACCESSORS(Type, name)     \
  Type name{};
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                          \
  void set_##name(const Type* values) { std::memcpy(this->name, values, sizeof this->name); } \
  Type* get_##name() { return this->name; }                                                   \
  Type name[count]{};
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) Type name{};
#define END_TILING_DATA_DEF \
  }                         \
  ;

// It tells the framework which record an operator has. Here the host hands the record over itself.
#define REGISTER_TILING_DATA_CLASS(...)
