// The order inside one vector function: of registers' loads and stores, and of SIMT threads.
// clang-format off
#include "kernel.h"
#include "simt_api/asc_simt.h"

using namespace AscendC;
using Reg::MemType;

// twin load_after_a_store: -n 1
__simd_vf__ inline void store_and_load(__ubuf__ int32_t* words, bool faulty) {
  Reg::RegTensor<int32_t> stored, other;
  Reg::MaskReg all = Reg::CreateMask<int32_t, Reg::MaskPattern::ALL>();
  Reg::Duplicate(stored, 1);
  Reg::StoreAlign(words, stored, all);  // note: that store is here
  Reg::LoadAlign(stored, words);
  faulty ? Reg::LocalMemBar<MemType::VEC_LOAD, MemType::VEC_STORE>() : Reg::LocalMemBar<MemType::VEC_STORE, MemType::VEC_LOAD>();
  Reg::LoadAlign(other, words);  // error: pipe-hazard
  Reg::Adds(stored, other, 1, all);
  Reg::StoreAlign(words, stored, all);
}
KERNEL use_registers(bool faulty) {
  asc_vf_call<store_and_load>(ub_words(), faulty);
  asc_vf_call<store_and_load>(ub_words(), faulty);
}
TWIN(load_after_a_store) {
  Job job(run);
  use_registers<<<1, nullptr, job.stream>>>(run.faulty);
}

// twin cell_reused_by_another_warp: -n 1
__simt_vf__ inline void rotate(Words out, __ubuf__ int32_t* cells, bool faulty) {
  cells[threadIdx.x] = threadIdx.x;
  asc_syncthreads();
  const int32_t next = cells[(threadIdx.x + 32) % 64];  // error: race
  if (!faulty) asc_syncthreads();
  cells[threadIdx.x] = next + 100;  // note: writes them here
  out[threadIdx.x] = next;
}
KERNEL rotate_cells(Words out, bool faulty) {
  asc_vf_call<rotate>(dim3(64), out, ub_words(), faulty);
}
TWIN(cell_reused_by_another_warp) {
  Job job(run);
  rotate_cells<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty);
}

// All threads may raise one flag, and add atomically, with no order.
// twin threads_add_to_one_word: -n 1
__simt_vf__ inline void count(Words out, __ubuf__ int32_t* cell, bool faulty) {
  *cell = 1;
  asc_atomic_add(out, 1);
  if (faulty) out[kLine] = threadIdx.x;  // error: race
  asc_syncthreads();
  asc_atomic_add(cell, 1);
}
KERNEL count_threads(Words out, bool faulty) {
  asc_vf_call<count>(dim3(96), out, ub_words(), faulty);
}
TWIN(threads_add_to_one_word) {
  Job job(run);
  count_threads<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty);
}
