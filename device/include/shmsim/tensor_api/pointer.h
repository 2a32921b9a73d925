// Pointers that carry the memory which they point into.
#pragma once

#include "shmsim/ascendc/traits.h"

namespace AscendC::Te {

// Each has the position by which the instructions know it, and the type of an element in it.
struct Location {
#define SHMSIM_LOCATION(Name, position, qualifier)              \
  struct Name {                                                 \
    static constexpr TPosition kPosition = TPosition::position; \
    template <typename T>                                       \
    using Element = qualifier T;                                \
  };
  SHMSIM_LOCATION(GM, GM, __gm__)
  SHMSIM_LOCATION(UB, VECCALC, __ubuf__)
  SHMSIM_LOCATION(L1, A1, __cbuf__)
  SHMSIM_LOCATION(L0A, A2, __ca__)
  SHMSIM_LOCATION(L0B, B2, __cb__)
  SHMSIM_LOCATION(L0ScaleA, A2, __ca__)
  SHMSIM_LOCATION(L0ScaleB, B2, __cb__)
  SHMSIM_LOCATION(L0C, CO1, __cc__)
  SHMSIM_LOCATION(BIAS, C2, __biasbuf__)
  SHMSIM_LOCATION(FIXBUF, C2PIPE2GM, __fbuf__)
#undef SHMSIM_LOCATION
};

}  // namespace AscendC::Te

namespace shmsim::tensor_api {

// Takes a type apart. `__gm__` is no part of one, so what has no other qualifier is in GM.
template <typename T>
struct Qualified {
  using Memory = AscendC::Te::Location::GM;
  using Type = T;
};

#ifdef SHMSIM_KERNEL_LANGUAGE
#define SHMSIM_QUALIFIED(Name, qualifier)       \
  template <typename T>                         \
  struct Qualified<qualifier T> {               \
    using Memory = AscendC::Te::Location::Name; \
    using Type = T;                             \
  };
SHMSIM_QUALIFIED(UB, __ubuf__)
SHMSIM_QUALIFIED(L1, __cbuf__)
SHMSIM_QUALIFIED(L0A, __ca__)
SHMSIM_QUALIFIED(L0B, __cb__)
SHMSIM_QUALIFIED(L0C, __cc__)
SHMSIM_QUALIFIED(BIAS, __biasbuf__)
SHMSIM_QUALIFIED(FIXBUF, __fbuf__)
#undef SHMSIM_QUALIFIED
#endif

template <typename T>
using Plain = std::remove_cv_t<typename Qualified<T>::Type>;

template <typename Memory, typename T>
using PointerInto = typename Memory::template Element<typename Qualified<T>::Type>*;

}  // namespace shmsim::tensor_api

namespace AscendC::Te {

// Offsets count elements, so two of a 4-bit type make a byte.
template <typename Memory, typename Pointer>
struct HardwareMemPtr {
  using ptrPattern = Memory;
  using elementType = Std::remove_pointer_t<Pointer>;
  using valueType = shmsim::tensor_api::Plain<elementType>;
  using reference = elementType&;

  constexpr HardwareMemPtr(Pointer pointer = nullptr) : pointer_(pointer) {}

  constexpr Pointer Get() const { return pointer_; }
  constexpr HardwareMemPtr operator+(int64_t offset) const {
    return pointer_ + (shmsim::ascendc::kElementBits<valueType> == 4 ? offset / 2 : offset);
  }
  __aicore__ reference operator[](int64_t offset) const {
    static_assert(Std::is_one_of_v<Memory, Location::GM, Location::UB>,
                  "the scalar unit reaches only GM and UB");
    return *(*this + offset).Get();
  }
  __aicore__ reference operator*() const { return (*this)[0]; }
  constexpr bool operator==(HardwareMemPtr other) const { return pointer_ == other.pointer_; }
  constexpr bool operator!=(HardwareMemPtr other) const { return pointer_ != other.pointer_; }

 private:
  Pointer pointer_;
};

template <typename Pointer>
using GetAttributeElementType = shmsim::tensor_api::Plain<Std::remove_pointer_t<Pointer>>;

// The address is in bytes.
template <typename Memory, typename T, typename Address,
          Std::enable_if_t<Std::is_convertible_v<Address, uint64_t>, int> = 0>
__host_aicore__ inline auto MakeMemPtr(Address address) {
  using Pointer = shmsim::tensor_api::PointerInto<Memory, T>;
  return HardwareMemPtr<Memory, Pointer>(reinterpret_cast<Pointer>(static_cast<uint64_t>(address)));
}
template <typename Memory, typename T>
constexpr auto MakeMemPtr(T* pointer) {
  using Pointer = shmsim::tensor_api::PointerInto<Memory, T>;
  return HardwareMemPtr<Memory, Pointer>((Pointer)pointer);  // No other cast changes the memory.
}
template <typename Memory, typename Old, typename Pointer>
constexpr auto MakeMemPtr(HardwareMemPtr<Old, Pointer> pointer) {
  return MakeMemPtr<Memory>(pointer.Get());
}

// The pack keeps a call that names a memory from meaning these.
template <int&..., typename T>
constexpr auto MakeMemPtr(T* pointer) {
  return MakeMemPtr<typename shmsim::tensor_api::Qualified<T>::Memory>(pointer);
}
template <int&..., typename Memory, typename Pointer>
constexpr auto MakeMemPtr(HardwareMemPtr<Memory, Pointer> pointer) {
  return pointer;
}

}  // namespace AscendC::Te
