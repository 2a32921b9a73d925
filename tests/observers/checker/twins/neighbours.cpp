// Accesses that land wholly in another block or buffer, and pointers to blocks that are gone.
// clang-format off
#include "kernel.h"

// twin put_into_the_next_block
KERNEL put_row(Words rows, Words next, Words data, int row) {
  aclshmem_int32_put(rows + row * kLine, data, kLine, peer());  // error: out-of-bounds
  aclshmem_int32_put(next + kLine, data, kLine, peer());
}
TWIN(put_into_the_next_block) {
  Job job(run);
  int32_t* rows = job.zeros();
  int32_t* next = job.zeros();
  require(next == rows + kWords);
  put_row<<<1, nullptr, job.stream>>>(rows, next, job.samples(), kWords / kLine - (run.faulty ? 0 : 1));
}

// twin tensor_in_the_block_before: -n 1
KERNEL load_row(Words rows, int64_t row) {
  AscendC::DataCopy(ub_tensor(), gm_tensor(rows)[row * kLine], kLine);  // error: out-of-bounds
}
TWIN(tensor_in_the_block_before) {
  Job job(run);
  job.samples();
  load_row<<<1, nullptr, job.stream>>>(job.samples(), run.faulty ? -1 : 0);
}

// twin store_past_the_gap_between_device_blocks: -n 1
KERNEL store_at(Words words, int64_t index) {
  words[index] = 1;  // error: out-of-bounds
}
TWIN(store_past_the_gap_between_device_blocks) {
  Job job(run);
  int32_t* first = job.device_samples();
  int32_t* second = job.device_samples();
  store_at<<<1, nullptr, job.stream>>>(first, run.faulty ? second - first : 1);
}

// An empty tail starts where the next block does, and the distance between two blocks leads there.
// twin ends_and_distances
KERNEL reach_next(Words first, Words second, Words data, int words) {
  aclshmem_int32_put(first + words, data, kWords - words, peer());
  aclshmem_int32_put(on_peer(first) + (second - first), data, kLine, me());
}
TWIN(ends_and_distances) {
  Job job(run);
  int32_t* first = job.zeros();
  int32_t* second = job.zeros();
  reach_next<<<1, nullptr, job.stream>>>(first, second, job.samples(), kWords);
}

// twin elements_in_the_next_buffer: -n 1
KERNEL index_buffer(Words out, int index) {
  AscendC::TPipe pipe;
  AscendC::TBuf<> first, second;
  pipe.InitBuffer(first, 32);
  pipe.InitBuffer(second, 32);
  AscendC::Duplicate(first.Get<int32_t>(), 1, 8);
  AscendC::Duplicate(second.Get<int32_t>(), 2, 8);
  first.Get<int32_t>().SetValue(index, 3);  // error: out-of-bounds
  *out = first.Get<int32_t>().GetValue(index + 1);  // error: out-of-bounds
  AscendC::Adds(ub_tensor(), first.Get<int32_t>()[index], 1, 8);  // error: out-of-bounds
}
TWIN(elements_in_the_next_buffer) {
  Job job(run);
  index_buffer<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty ? 8 : 0);
}

// twin copies_from_the_next_buffer: -n 1
KERNEL copy_from_buffer(Words out, int index) {
  AscendC::TPipe pipe;
  AscendC::TBuf<> first, second;
  pipe.InitBuffer(first, 64);
  pipe.InitBuffer(second, 64);
  AscendC::Duplicate(first.Get<int32_t>(), 1, 16);
  AscendC::Duplicate(second.Get<int32_t>(), 2, 16);
  AscendC::PipeBarrier<PIPE_ALL>();
  const AscendC::LocalTensor<int32_t> from = first.Get<int32_t>()[index];
  AscendC::DataCopy(gm_tensor(out), from, 8);  // error: out-of-bounds
  AscendC::DataCopy(gm_tensor(out)[16], from, {1, 1, 0, 0});  // error: out-of-bounds
  AscendC::DataCopyPad(gm_tensor(out)[32], from, AscendC::DataCopyExtParams{1, 4, 0, 0, 0});  // error: out-of-bounds
  AscendC::DataCopy(gm_tensor(out)[48], from, AscendC::Nz2NdParamsFull{1, 1, 16, 1, 1, 16, 1});  // error: out-of-bounds
  AscendC::DataCopy(gm_tensor(out), from, {0, 1, 0, 0});
}
TWIN(copies_from_the_next_buffer) {
  Job job(run);
  copy_from_buffer<<<1, nullptr, job.stream>>>(job.zeros(), run.faulty ? 16 : 0);
}

// twin freed_block_and_its_heir
KERNEL put_to(Words inbox, Words data) {
  aclshmem_int32_put(inbox, data, kLine, peer());  // error: use-after-free
}
TWIN(freed_block_and_its_heir) {
  Job job(run);
  int32_t* data = job.samples();
  int32_t* old = job.zeros();
  aclshmem_free(old);
  int32_t* heir = job.zeros();
  put_to<<<1, nullptr, job.stream>>>(run.faulty ? old : heir, data);
}

// twin resting_blocks_give_way: -n 1
TWIN(resting_blocks_give_way) {
  Job job(run);
  aclshmem_free(aclshmem_malloc(32 << 20));
  require(aclshmem_malloc(job.attributes().local_mem_size) != nullptr);
}
