// A user's string, read in place.
#pragma once

#include "types.h"

namespace ecpe {

// Python keeps a string in one, two or four bytes a character.
struct Source {
  const void* data;
  int width;
  Index size;

  // Calls read(characters) with a pointer of the right type.
  template <class Read>
  auto visit(const Read& read) const {
    if (width == 1) return read(static_cast<const std::uint8_t*>(data));
    if (width == 2) return read(static_cast<const std::uint16_t*>(data));
    return read(static_cast<const std::uint32_t*>(data));
  }

  // 0 past the end.
  char32_t operator[](Index at) const {
    return at < size ? visit([at](const auto* codes) -> char32_t { return codes[at]; }) : 0;
  }
};

}  // namespace ecpe
