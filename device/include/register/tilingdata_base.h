// Tiling records as host code defines them. Each is laid out as the plain struct of its fields,
// which is how the kernel declares it.
#pragma once

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

#include "shmsim/ascendc/sizes.h"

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
    std::memcpy(into, static_cast<const void*>(static_cast<const Record*>(this)), sizeof(Record));
  }
};

// A record that stands for a buffer starts as its copy. Its changes are written back when it ends,
// or when tiling returns.
void bind_record(void* record, size_t bytes, void* buffer);
void end_record(const void* record, size_t bytes);

struct TilingField {
  const char* type;
  const char* name;
  size_t count;  // 0 unless it is an array.
};
using TilingFields = std::vector<TilingField>;

// A record lists its fields in overloads of `describe`, one for each place.
template <int place>
struct FieldPlace {};

template <typename Record, int place = Record::kFirstPlace + 1>
TilingFields fields_of(TilingFields fields = {}) {
  if constexpr (place == int{Record::kLastPlace}) {
    return fields;
  } else {
    fields.push_back(Record::describe(FieldPlace<place - Record::kFirstPlace>()));
    return fields_of<Record, place + 1>(std::move(fields));
  }
}

// For the kernels of an operator package, which get the record as a struct of that name.
bool add_tiling_record(const char* key, const char* name, const TilingFields& fields);

}  // namespace shmsim::ascendc

#define SHMSIM_TILING_ACCESSORS(Type, name)           \
  void set_##name(Type value) { this->name = value; } \
  Type get_##name() const { return this->name; }

#define SHMSIM_TILING_FIELD(Type, name, count)                    \
  static ::shmsim::ascendc::TilingField describe(                 \
      ::shmsim::ascendc::FieldPlace<__COUNTER__ - kFirstPlace>) { \
    return {#Type, #name, count};                                 \
  }

// A file with kernels may pass a record to one, and so needs it without a destructor.
#ifdef SHMSIM_KERNEL_LANGUAGE
#define SHMSIM_TILING_BINDING(Name)
#else
#define SHMSIM_TILING_BINDING(Name)                              \
  ~Name() { ::shmsim::ascendc::end_record(this, sizeof *this); } \
  void SetDataPtr(void* buffer) { ::shmsim::ascendc::bind_record(this, sizeof *this, buffer); }
#endif

#define BEGIN_TILING_DATA_DEF(Name)                     \
  struct Name : ::shmsim::ascendc::TilingRecord<Name> { \
    SHMSIM_TILING_BINDING(Name)                         \
    enum { kFirstPlace = __COUNTER__ };
#define TILING_DATA_FIELD_DEF(Type, name) \
  SHMSIM_TILING_FIELD(Type, name, 0)      \
  SHMSIM_TILING_ACCESSORS(Type, name)     \
  Type name{};
#define TILING_DATA_FIELD_DEF_ARR(Type, count, name)                                          \
  SHMSIM_TILING_FIELD(Type, name, count)                                                      \
  void set_##name(const Type* values) { std::memcpy(this->name, values, sizeof this->name); } \
  Type* get_##name() { return this->name; }                                                   \
  Type name[count]{};
#define TILING_DATA_FIELD_DEF_STRUCT(Type, name) \
  SHMSIM_TILING_FIELD(Type, name, 0)             \
  Type name{};
#define END_TILING_DATA_DEF          \
  enum { kLastPlace = __COUNTER__ }; \
  }                                  \
  ;

// The key is an operator's type, with "_" and a tiling key if it is for that alone.
#define REGISTER_TILING_DATA_CLASS(key, Name)                 \
  [[maybe_unused]] static const bool shmsim_record_of_##key = \
      ::shmsim::ascendc::add_tiling_record(#key, #Name, ::shmsim::ascendc::fields_of<Name>());
