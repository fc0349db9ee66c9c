#include "gltf/accessor.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <utility>

#include "gltf/limits.h"

namespace marrow {
namespace {

// Rows of numbers inside one buffer view.
struct Rows {
  std::span<const uint8_t> bytes;
  size_t count = 0;
  size_t stride = 0;
  int width = 0;
  int componentType = 0;
  bool normalized = false;
};

Error fault(int accessor, const std::string& what) {
  return damaged("accessor " + std::to_string(accessor) + " " + what);
}

class Reader {
 public:
  Reader(const GltfModel& model, int index)
      : model_(model), index_(index), accessor_(model.accessors[index]) {
    const int width = tinygltf::GetNumComponentsInType(accessor_.type);
    if (accessor_.bufferView >= 0) {
      dense_ =
          locate(accessor_.bufferView, accessor_.byteOffset, accessor_.count, width, accessor_.componentType);
    }
    if (const auto& sparse = accessor_.sparse; sparse.isSparse) {
      if (std::cmp_greater(sparse.count, accessor_.count))
        throw fault(index_, "has more changes than values");
      patchRows_ = locate(sparse.indices.bufferView, sparse.indices.byteOffset, sparse.count, 1,
                          sparse.indices.componentType);
      patches_ = locate(sparse.values.bufferView, sparse.values.byteOffset, sparse.count, width,
                        accessor_.componentType);
    }
    dense_.normalized = patches_.normalized = accessor_.normalized;
  }

  template <class Value>
  [[nodiscard]] std::vector<Value> read(int width, size_t rows) const {
    if (tinygltf::GetNumComponentsInType(accessor_.type) != width)
      throw fault(index_, "has the wrong type for its use");
    if (accessor_.count < rows) throw fault(index_, "has too few values");
    // Without a buffer, nothing else bounds the count. This many floats also stay within 32 bits of bytes.
    kValueLimit.check(uint64_t{rows} * width);
    Rows dense = dense_;
    dense.count = std::min(dense.count, rows);
    std::vector<Value> values = decode<Value>(dense);
    values.resize(rows * width);
    const auto patchRows = decode<uint32_t>(patchRows_);
    const auto patches = decode<Value>(patches_);
    for (size_t i = 0; i < patchRows.size(); ++i) {
      if (patchRows[i] < rows) std::copy_n(&patches[i * width], width, &values[size_t{patchRows[i]} * width]);
    }
    return values;
  }

 private:
  [[nodiscard]] Rows locate(int view, uint64_t offset, uint64_t count, int width, int componentType) const {
    const int componentSize = tinygltf::GetComponentSizeInBytes(componentType);
    if (componentSize < 0) throw fault(index_, "has an unknown component type");
    const size_t rowSize = static_cast<size_t>(componentSize) * width;
    const size_t stride = model_.views[view].byteStride == 0 ? rowSize : model_.views[view].byteStride;
    const Bytes& bytes = *model_.bytes[view];
    if (count == 0) return {};
    if (offset > bytes.size() || count > bytes.size() ||
        offset + (count - 1) * stride + rowSize > bytes.size()) {
      throw fault(index_, "reaches past the end of its buffer");
    }
    return {std::span(bytes).subspan(offset), static_cast<size_t>(count), stride, width, componentType};
  }

  template <class Stored, class Value>
  static std::vector<Value> decodeAs(const Rows& rows) {
    std::vector<Value> values(rows.count * rows.width);
    auto* out = values.data();
    for (size_t row = 0; row < rows.count; ++row) {
      for (int column = 0; column < rows.width; ++column) {
        Stored stored;
        std::memcpy(&stored, rows.bytes.data() + row * rows.stride + column * sizeof stored, sizeof stored);
        *out++ = static_cast<Value>(+stored);
      }
    }
    if constexpr (std::is_integral_v<Stored> && std::is_floating_point_v<Value>) {
      constexpr auto kFull = static_cast<Value>(std::numeric_limits<Stored>::max());
      if (rows.normalized)
        std::ranges::for_each(values, [](Value& value) { value = std::max<Value>(value / kFull, -1); });
    }
    return values;
  }

  template <class Value>
  [[nodiscard]] std::vector<Value> decode(const Rows& rows) const {
    if (rows.count == 0) return {};
    if (rows.componentType == gl::kUnsignedByte) return decodeAs<uint8_t, Value>(rows);
    if (rows.componentType == gl::kUnsignedShort) return decodeAs<uint16_t, Value>(rows);
    if (rows.componentType == gl::kUnsignedInt) return decodeAs<uint32_t, Value>(rows);
    if constexpr (std::is_floating_point_v<Value>) {
      if (rows.componentType == TINYGLTF_COMPONENT_TYPE_BYTE) return decodeAs<int8_t, Value>(rows);
      if (rows.componentType == TINYGLTF_COMPONENT_TYPE_SHORT) return decodeAs<int16_t, Value>(rows);
      if (rows.componentType == gl::kFloat) return decodeAs<float, Value>(rows);
    }
    throw fault(index_, "has the wrong component type for its use");
  }

  const GltfModel& model_;
  int index_;
  const tinygltf::Accessor& accessor_;
  Rows dense_;
  Rows patchRows_;
  Rows patches_;
};

}  // namespace

void checkAccessor(const GltfModel& model, int accessor) {
  const Reader located(model, accessor);
}

std::vector<float> readFloats(const GltfModel& model, int accessor, int width, size_t rows) {
  return Reader(model, accessor).read<float>(width, rows);
}

std::vector<uint32_t> readIndices(const GltfModel& model, int accessor) {
  return Reader(model, accessor).read<uint32_t>(1, model.accessors[accessor].count);
}

}  // namespace marrow
