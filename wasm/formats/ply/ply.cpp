#include "formats/ply/ply.h"

#include <algorithm>
#include <map>

#include "formats/ply/splats.h"
#include "formats/ply/table.h"
#include "geometry/distinct.h"
#include "gltf/limits.h"
#include "gltf/splats.h"
#include "gltf/surface.h"
#include "gltf/text.h"

namespace marrow {
namespace {

using Names = std::initializer_list<std::string_view>;

// One vector a row, or none when a column is absent.
template <class Vector>
std::vector<Vector> columns(const PlyElement& element, std::initializer_list<Names> names) {
  std::vector<const PlyProperty*> found;
  for (const Names& spellings : names) found.push_back(element.find(spellings));
  if (std::ranges::find(found, nullptr) != found.end()) return {};
  std::vector<Vector> vectors(element.count, Vector::Ones());
  for (size_t axis = 0; axis < found.size(); ++axis) {
    for (size_t row = 0; row < element.count; ++row) vectors[row][axis] = found[axis]->values[row];
  }
  return vectors;
}

float fullScale(const PlyProperty& channel) {
  if (!channel.type.isFloat) return channel.type.size == 2 ? 65535 : 255;
  return std::ranges::any_of(channel.values, [](float value) { return value >= 2; }) ? 255 : 1;
}

std::vector<Eigen::Vector4f> readColours(const PlyElement& element) {
  const std::array channels{element.find({"red", "r", "diffuse_red"}),
                            element.find({"green", "g", "diffuse_green"}),
                            element.find({"blue", "b", "diffuse_blue"}), element.find({"alpha", "a"})};
  float scale = 1;
  for (const PlyProperty* channel : std::span(channels).first(3)) {
    if (channel == nullptr) return {};
    scale = std::max(scale, fullScale(*channel));
  }
  std::vector<Eigen::Vector4f> colours(element.count, Eigen::Vector4f::Ones());
  for (int i = 0; i < 4 && channels[i] != nullptr; ++i) {
    if (i == 3) scale = fullScale(*channels[i]);
    for (size_t row = 0; row < element.count; ++row) colours[row][i] = channels[i]->values[row] / scale;
  }
  return colours;
}

Surface readVertices(const PlyElement& element) {
  Surface surface;
  surface.positions = columns<Vec3>(element, {{"x"}, {"y"}, {"z"}});
  if (surface.positions.empty()) throw damaged("it has no vertices with x, y and z");
  surface.normals = columns<Vec3>(element, {{"nx", "normal_x"}, {"ny", "normal_y"}, {"nz", "normal_z"}});
  surface.uvs = columns<Eigen::Vector2f>(
      element, {{"s", "u", "texture_u", "texture_s"}, {"t", "v", "texture_v", "texture_t"}});
  surface.colours = readColours(element);
  return surface;
}

const PlyProperty* indexList(const PlyElement& element) {
  return element.count == 0 ? nullptr : element.find({"vertex_indices", "vertex_index", "vertex_ids"}, true);
}

uint32_t toIndex(float value, size_t vertices) {
  if (value >= 0 && value < vertices) return static_cast<uint32_t>(value);
  throw damaged("a face uses a vertex beyond the " + std::to_string(vertices) + " that it has");
}

void checkTriangles(const PlyProperty& faces) {
  uint64_t triangles = 0;
  for (const uint32_t corners : faces.lengths) triangles += std::max(corners, 2U) - 2;
  kTriangleLimit.check(triangles);
}

// A negative index starts a new strip.
void addStrips(const PlyProperty& list, Surface& surface) {
  std::span<const float> rest = list.values;
  for (const uint32_t length : list.lengths) {
    for (size_t i = 0, run = 0; i < length; ++i) {
      run = rest[i] < 0 ? 0 : run + 1;
      if (run < 3) continue;
      kTriangleLimit.check(surface.indices.size() / 3 + 1);
      const size_t swap = 1 - run % 2;
      for (const size_t corner : {i - 2 + swap, i - 1 - swap, i}) {
        surface.indices.push_back(toIndex(rest[corner], surface.positions.size()));
      }
    }
    rest = rest.subspan(length);
  }
}

// Faces that carry their own UVs, colours or texture number.
class FaceAttributes {
 public:
  explicit FaceAttributes(const PlyElement& faces)
      : uvs_(faces.find({"texcoord"}, true)),
        textures_(faces.find({"texnumber"})),
        colours_(readColours(faces)) {}

  [[nodiscard]] bool any() const { return uvs_ != nullptr || !colours_.empty(); }

  // One surface a texture, with vertices split where faces disagree.
  [[nodiscard]] std::map<int, Surface> split(const Surface& shared, std::span<const uint32_t> corners,
                                             std::span<const uint32_t> sizes) const {
    std::map<int, Batch> batches;
    size_t uvAt = 0;
    for (size_t face = 0; face < sizes.size(); corners = corners.subspan(sizes[face++])) {
      const float texture = textures_ == nullptr ? 0 : textures_->values[face];
      Batch& batch = batches[texture >= 0 && texture < 1000 ? static_cast<int>(texture) : -1];
      const size_t uvCount = uvs_ == nullptr ? 0 : uvs_->lengths[face];
      batch.sizes.push_back(sizes[face]);
      for (size_t i = 0; i < sizes[face]; ++i) {
        Eigen::Vector2f uv = shared.uvs.empty() ? Eigen::Vector2f::Zero() : shared.uvs[corners[i]];
        if (2 * i + 1 < uvCount) uv = Eigen::Vector2f(&uvs_->values[uvAt + 2 * i]);
        addCorner(batch, shared, corners[i], uv, face);
      }
      uvAt += uvCount;
    }
    std::map<int, Surface> surfaces;
    for (auto& [texture, batch] : batches) {
      setFaces(batch.surface, batch.corners, batch.sizes);
      surfaces[texture] = std::move(batch.surface);
    }
    return surfaces;
  }

 private:
  struct Batch {
    Distinct<6> vertices;
    std::vector<uint32_t> corners;
    std::vector<uint32_t> sizes;
    Surface surface;
  };

  void addCorner(Batch& batch, const Surface& shared, uint32_t vertex, const Eigen::Vector2f& uv,
                 size_t face) const {
    // MeshLab writes white vertices beside coloured faces.
    const bool ownColour = !colours_.empty() && (shared.colours.empty() || shared.colours[vertex].isOnes());
    const Eigen::Vector4f colour = ownColour ? colours_[face] : Eigen::Vector4f::Ones();
    batch.corners.push_back(batch.vertices.add(
        {vertex, bitsOf(uv[0]), bitsOf(uv[1]), bitsOf(colour[0]), bitsOf(colour[1]), bitsOf(colour[2])}));
    Surface& surface = batch.surface;
    if (batch.corners.back() < surface.positions.size()) return;
    surface.positions.push_back(shared.positions[vertex]);
    if (!shared.normals.empty()) surface.normals.push_back(shared.normals[vertex]);
    if (uvs_ != nullptr || !shared.uvs.empty()) surface.uvs.push_back(uv);
    if (ownColour || !shared.colours.empty())
      surface.colours.push_back(ownColour ? colour : shared.colours[vertex]);
  }

  const PlyProperty* uvs_;
  const PlyProperty* textures_;
  std::vector<Eigen::Vector4f> colours_;
};

// By texture number.
std::map<int, Surface> readSurfaces(const PlyTable& table) {
  Surface surface = readVertices(table.find("vertex"));
  if (const PlyProperty* faces = indexList(table.find("face"))) {
    checkTriangles(*faces);
    std::vector<uint32_t> corners;
    corners.reserve(faces->values.size());
    for (const float value : faces->values) corners.push_back(toIndex(value, surface.positions.size()));
    const FaceAttributes attributes(table.find("face"));
    if (attributes.any()) return attributes.split(surface, corners, faces->lengths);
    setFaces(surface, corners, faces->lengths);
  }
  if (const PlyProperty* strips = indexList(table.find("tristrips"))) addStrips(*strips, surface);
  std::map<int, Surface> surfaces;
  surfaces[0] = std::move(surface);
  return surfaces;
}

// MeshLab names each texture in a comment: `TextureFile skin.png`.
std::optional<int> addMaterial(Document& document, const PlyTable& table, int number, SideFiles& files) {
  for (std::string_view comment : table.comments) {
    if (lowercase(takeWord(comment)) != "texturefile" || number-- != 0) continue;
    const std::string file(trim(comment));
    const auto picture = files.picture(file, "");
    if (!picture) break;
    Json material = matteMaterial(file);
    material["pbrMetallicRoughness"]["baseColorTexture"]["index"] = addTexture(document, *picture, file);
    return append(document.json, "materials", std::move(material));
  }
  return std::nullopt;
}

}  // namespace

Document readPly(std::string_view file, const std::string& name, SideFiles& files) {
  PlyTable table = readPlyHeader(file);
  if (indexList(table.find("face")) == nullptr && indexList(table.find("tristrips")) == nullptr) {
    if (!holdsSplats(table)) throw noTriangles();
    return splatDocument(name, readSplatPly(std::move(table)));
  }
  kVertexLimit.check(table.find("vertex").count);
  kTriangleLimit.check(table.find("face").count);
  readPlyBody(table);
  Document document;
  std::vector<Surface> surfaces;
  for (auto& [texture, surface] : readSurfaces(table)) {
    surface.material = addMaterial(document, table, texture, files);
    surfaces.push_back(std::move(surface));
  }
  addObject(document, name, std::move(surfaces));
  return document;
}

}  // namespace marrow
