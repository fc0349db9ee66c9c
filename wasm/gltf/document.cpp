#include "gltf/document.h"

#include <algorithm>
#include <array>

namespace marrow {
namespace {

Json describeAccessor(size_t count, int componentType, int width) {
  Json accessor;
  accessor["componentType"] = componentType;
  accessor["count"] = count;
  accessor["type"] = width == 1 ? "SCALAR" : "VEC" + std::to_string(width);
  if (width == 16) accessor["type"] = "MAT4";
  return accessor;
}

}  // namespace

int addView(Document& document, Bytes bytes, int target) {
  Json view = Json::object();
  if (target != 0) view["target"] = target;
  document.views.push_back(std::make_shared<const Bytes>(std::move(bytes)));
  return append(document.json, "bufferViews", std::move(view));
}

int addAccessor(Document& document, Bytes bytes, int componentType, int width, int target) {
  size_t componentSize = componentType == gl::kUnsignedShort ? 2 : 4;
  if (componentType == gl::kUnsignedByte) componentSize = 1;
  Json accessor = describeAccessor(bytes.size() / componentSize / width, componentType, width);
  accessor["bufferView"] = addView(document, std::move(bytes), target);
  return append(document.json, "accessors", std::move(accessor));
}

int addIndices(Document& document, const std::vector<uint32_t>& indices) {
  // The largest value of an index type is reserved for primitive restart.
  if (std::ranges::any_of(indices, [](uint32_t index) { return index >= UINT16_MAX; })) {
    return addAccessor(document, toBytes(indices), gl::kUnsignedInt, 1, gl::kIndexBuffer);
  }
  const std::vector<uint16_t> narrow(indices.begin(), indices.end());
  return addAccessor(document, toBytes(narrow), gl::kUnsignedShort, 1, gl::kIndexBuffer);
}

int addAttribute(Document& document, std::span<const float> values, int width) {
  const auto* first = reinterpret_cast<const uint8_t*>(values.data());
  return addAccessor(document, Bytes(first, first + values.size_bytes()), gl::kFloat, width,
                     gl::kVertexBuffer);
}

int addSparseAttribute(Document& document, std::span<const float> values, int width) {
  const size_t count = values.size() / width;
  std::vector<uint32_t> rows;
  std::vector<float> stored;
  for (size_t row = 0; row < count; ++row) {
    const auto value = values.subspan(row * width, width);
    const bool needsOne = row + 1 == count && rows.empty();
    if (!needsOne && std::ranges::all_of(value, [](float x) { return x == 0; })) continue;
    rows.push_back(row);
    stored.insert(stored.end(), value.begin(), value.end());
  }
  Json accessor = describeAccessor(count, gl::kFloat, width);
  Json& sparse = accessor["sparse"];
  sparse["count"] = rows.size();
  sparse["indices"]["componentType"] = gl::kUnsignedInt;
  sparse["indices"]["bufferView"] = addView(document, toBytes(rows));
  sparse["values"]["bufferView"] = addView(document, toBytes(stored));
  return append(document.json, "accessors", std::move(accessor));
}

void setBounds(Document& document, int accessor, std::span<const float> xyz) {
  if (xyz.size() < 3) return;
  std::array low{xyz[0], xyz[1], xyz[2]};
  std::array high = low;
  for (size_t i = 0; i < xyz.size(); ++i) {
    low[i % 3] = std::min(low[i % 3], xyz[i]);
    high[i % 3] = std::max(high[i % 3], xyz[i]);
  }
  Json& target = document.json.at("accessors").at(accessor);
  target["min"] = low;
  target["max"] = high;
}

void declareExtension(Document& document, const std::string& name, bool required) {
  const auto list = [&](const char* key) {
    if (std::ranges::count(items(document.json, key), Json(name)) == 0) append(document.json, key, name);
  };
  list("extensionsUsed");
  if (required) list("extensionsRequired");
}

void undeclareExtension(Document& document, const std::string& name) {
  for (const char* key : {"extensionsUsed", "extensionsRequired"}) {
    Json others;
    for (const Json& declared : items(document.json, key)) {
      if (declared != name) others.push_back(declared);
    }
    setOrErase(document.json, key, std::move(others));
  }
}

void warn(Document& document, const Notice& notice) {
  constexpr size_t kMost = 100;
  Notices& notices = document.notices;
  if (notices.size() > kMost || std::ranges::find(notices, notice) != notices.end()) return;
  notices.push_back(notices.size() < kMost ? notice : Notice{"TOO_MANY_NOTICES"});
}

}  // namespace marrow
