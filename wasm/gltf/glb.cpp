#include "gltf/glb.h"

#include <algorithm>

#include "gltf/limits.h"

namespace marrow {
namespace {

constexpr uint32_t kMagic = 0x46546C67;
constexpr uint32_t kJsonChunk = 0x4E4F534A;
constexpr uint32_t kBinaryChunk = 0x004E4942;
constexpr Limit kSizeLimit{UINT32_MAX, "the 4 GiB that a GLB file can hold",
                           "Shrink its textures or decimate it."};

uint64_t padded(uint64_t size) {
  return (size + 3) / 4 * 4;
}

// Lays the views and then the pictures out in one buffer, with offsets from its start.
Glb layOutBuffer(Document& document) {
  Glb glb;
  const auto place = [&](Json& view, Glb::Piece piece, size_t size) {
    view["buffer"] = 0;
    view["byteOffset"] = piece.offset = glb.size;
    view["byteLength"] = std::max<size_t>(size, 1);  // glTF allows no empty view
    glb.size += padded(std::max<size_t>(size, 1));
    glb.pieces.push_back(std::move(piece));
  };
  uint64_t unpacked = 0;  // the size of the buffer that compressed views are decoded into
  for (size_t index = 0; index < document.views.size(); ++index) {
    Json& view = document.json["bufferViews"][index];
    const bool isPacked = member(view, "extensions").contains(kMeshopt);
    Json& stored = isPacked ? view["extensions"][kMeshopt] : view;
    place(stored, {.bytes = document.views[index]}, document.views[index]->size());
    if (!isPacked) continue;
    const uint64_t size = stored["count"].get<uint64_t>() * stored["byteStride"].get<uint64_t>();
    view.update({{"buffer", 1}, {"byteOffset", unpacked}, {"byteLength", size}});
    unpacked += padded(size);
  }
  for (size_t index = 0; index < document.pictures.size(); ++index) {
    const Picture& picture = document.pictures[index];
    Json view;
    place(view, {.bytes = nullptr, .picture = picture.id}, picture.size);
    Json& image = document.json["images"][index];
    image["bufferView"] = append(document.json, "bufferViews", std::move(view));
    image["mimeType"] = picture.mimeType;
  }
  const auto buffers = items(document.json, "buffers");
  Json buffer = buffers.empty() ? Json::object() : buffers[0];
  buffer.erase("uri");
  buffer["byteLength"] = glb.size;
  document.json.erase("buffers");
  append(document.json, "buffers", std::move(buffer));
  if (unpacked > 0)
    append(document.json, "buffers",
           {{"byteLength", unpacked}, {"extensions", {{kMeshopt, {{"fallback", true}}}}}});
  return glb;
}

}  // namespace

Glb packGlb(Document document) {
  Glb glb = layOutBuffer(document);
  std::string text = document.json.dump(-1, ' ', false, Json::error_handler_t::replace);
  text.resize(padded(text.size()), ' ');
  const uint64_t binarySize = glb.size;
  const size_t headSize = 28 + text.size();
  kSizeLimit.check(glb.size += headSize);

  Bytes head = toBytes<uint32_t>(
      {kMagic, 2, static_cast<uint32_t>(glb.size), static_cast<uint32_t>(text.size()), kJsonChunk});
  const Bytes binaryHeader = toBytes<uint32_t>({static_cast<uint32_t>(binarySize), kBinaryChunk});
  head.insert(head.end(), text.begin(), text.end());
  head.insert(head.end(), binaryHeader.begin(), binaryHeader.end());
  for (Glb::Piece& piece : glb.pieces) piece.offset += headSize;
  glb.pieces.push_back({.bytes = std::make_shared<const Bytes>(std::move(head))});
  return glb;
}

}  // namespace marrow
