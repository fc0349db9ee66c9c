#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "geometry/notice.h"
#include "gltf/json.h"
#include "gltf/side_files.h"

namespace marrow {

using Bytes = std::vector<uint8_t>;

// glTF's own numbers.
namespace gl {
constexpr int kUnsignedByte = 5121;
constexpr int kUnsignedShort = 5123;
constexpr int kUnsignedInt = 5125;
constexpr int kFloat = 5126;
constexpr int kClampToEdge = 33071;
constexpr int kVertexBuffer = 34962;
constexpr int kIndexBuffer = 34963;
}  // namespace gl

// A glTF asset without buffers: each buffer view owns its bytes, and copies of a document share them.
// Every format is read into one.
struct Document {
  Json json = {{"asset", {{"version", "2.0"}, {"generator", "Marrow"}}}};
  std::vector<std::shared_ptr<const Bytes>>
      views;                      // one per buffer view; empty where the caller keeps the bytes
  std::vector<Picture> pictures;  // one per image
  Notices notices;

  // What an FBX said of itself.
  struct FbxHeader {
    std::string creator;
    bool isZUp = false;
    bool inCentimetres = false;
  };
  std::optional<FbxHeader> fbxHeader;
};

template <class T>
Bytes toBytes(const std::vector<T>& values) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  return {first, first + values.size() * sizeof(T)};
}

// Each of these returns the index of what it added.
int addView(Document& document, Bytes bytes, int target = 0);
int addAccessor(Document& document, Bytes bytes, int componentType, int width, int target = 0);
int addIndices(Document& document, const std::vector<uint32_t>& indices);
// A vertex attribute of `width` floats.
int addAttribute(Document& document, std::span<const float> values, int width);
// The same, storing only the vertices that are not zero.
int addSparseAttribute(Document& document, std::span<const float> values, int width);

// Records the minimum and maximum that glTF requires of positions.
void setBounds(Document& document, int accessor, std::span<const float> xyz);

void declareExtension(Document& document, const std::string& name, bool required);
void undeclareExtension(Document& document, const std::string& name);

// Adds a notice unless the document already has it.
void warn(Document& document, const Notice& notice);

}  // namespace marrow
