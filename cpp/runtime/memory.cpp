#include "runtime/memory.h"

#include <sys/mman.h>

#include <cstdlib>
#include <new>
#include <vector>

namespace ecpe {
namespace {

// Reuse would hide an overrun from AddressSanitizer, so a sanitized build keeps nothing.
#ifdef ECPE_SANITIZE
constexpr bool kReuse = false;
#else
constexpr bool kReuse = true;
#endif
constexpr Index kPoolBytes = kReuse ? 128 << 20 : -1;
constexpr std::size_t kPoolBlocks = 256;
constexpr Index kScratchBytes = kReuse ? 4 << 20 : -1;
constexpr Index kCacheLine = 64, kHugePage = 2 << 20;

struct Span {
  void* data = nullptr;
  Index bytes = -1;
};

// A quarter more than asked, so that the next batch, of a slightly different size, fits too.
Span allocate(Index bytes) {
  if (kReuse && bytes < kPoolBytes) bytes += bytes / 4;
  // An LSTM reads rows that lie far apart, and in small pages each would miss the TLB.
  const bool huge = kReuse && bytes >= kHugePage;
  void* data;
  if (posix_memalign(&data, huge ? kHugePage : kCacheLine, bytes)) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
  if (huge) madvise(data, bytes, MADV_HUGEPAGE);
#endif
  return {data, bytes};
}

void release(Span& span) {
  std::free(span.data);
  span = {};
}

// Oldest first. Never destroyed, since arrays may outlive static objects at exit.
std::vector<Span>& pool = *new std::vector<Span>;
Index pool_bytes = 0;

struct ScratchStack {
  std::vector<Span> spans;
  std::size_t depth = 0;
  ~ScratchStack() {
    for (Span& span : spans) release(span);
  }
};
thread_local ScratchStack scratch;

}  // namespace

Block::Block(Index bytes) {
  Span span;
  // The newest block that fits is the likeliest to be in cache still.
  for (auto idle = pool.end(); idle != pool.begin();) {
    if (--idle; idle->bytes >= bytes && idle->bytes / 2 <= bytes) {
      span = *idle;
      pool_bytes -= span.bytes;
      pool.erase(idle);
      break;
    }
  }
  if (!span.data) span = allocate(bytes);
  data_ = span.data;
  bytes_ = span.bytes;
}

Block::~Block() {
  pool.push_back({data_, bytes_});
  pool_bytes += bytes_;
  while (!pool.empty() && (pool_bytes > kPoolBytes || pool.size() > kPoolBlocks)) {
    pool_bytes -= pool.front().bytes;
    release(pool.front());
    pool.erase(pool.begin());
  }
}

void* push_scratch(Index bytes) {
  ScratchStack& stack = scratch;
  if (stack.depth == stack.spans.size()) stack.spans.emplace_back();
  Span& span = stack.spans[stack.depth];
  if (span.bytes < bytes) {
    release(span);
    span = allocate(bytes);
  }
  ++stack.depth;
  return span.data;
}

void pop_scratch() {
  ScratchStack& stack = scratch;
  Span& span = stack.spans[--stack.depth];
  if (span.bytes > kScratchBytes) release(span);
}

}  // namespace ecpe
