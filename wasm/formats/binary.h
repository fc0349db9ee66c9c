#pragma once

#include <cstring>
#include <string_view>

namespace marrow {

// Little-endian, as every target is.
template <class Value>
Value valueAt(std::string_view bytes, size_t offset) {
  Value value;
  std::memcpy(&value, bytes.data() + offset, sizeof value);
  return value;
}

}  // namespace marrow
