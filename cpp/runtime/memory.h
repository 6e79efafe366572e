// Reused, cache-line-aligned memory. Fresh pages from the OS cost more than the kernels that
// fill them, so blocks are kept for the next call.
#pragma once

#include "types.h"

namespace ecpe {

// Memory for results, from one bounded pool. The pool has no lock: the bindings hold the GIL.
class Block {
 public:
  explicit Block(Index bytes);
  ~Block();
  Block(const Block&) = delete;
  void* data() const { return data_; }

 private:
  void* data_;
  Index bytes_;
};

void* push_scratch(Index bytes);
void pop_scratch();

// Uninitialised working memory of the calling thread, held until the end of the scope.
template <class T>
class Scratch {
 public:
  ECPE_INLINE explicit Scratch(Index count)
      : data_(static_cast<T*>(push_scratch(count * static_cast<Index>(sizeof(T))))) {}
  ECPE_INLINE ~Scratch() { pop_scratch(); }
  Scratch(const Scratch&) = delete;
  ECPE_INLINE operator T*() const { return data_; }

 private:
  T* const data_;
};

}  // namespace ecpe
