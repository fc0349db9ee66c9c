#include "asset/materials.h"

#include "geometry/nearest.h"
#include "gltf/accessor.h"
#include "gltf/material.h"
#include "gltf/splats.h"

namespace marrow {
namespace {

constexpr float kClay = 0.6f;

const Json& itemAt(const Json& owner, std::string_view key, const Json& index) {
  const std::span<const Json> all = items(owner, key);
  static const Json none;
  return index.is_null() ? none : all[indexBelow(index, all.size(), key)];
}

int pictureOf(const Document& document, const Json& slot) {
  const Json& texture = itemAt(document.json, "textures", member(slot, "index"));
  const Json* source = &member(texture, "source");
  for (const Json& extension : member(texture, "extensions")) {
    if (source->is_null()) source = &member(extension, "source");
  }
  return source->is_null() ? -1
                           : document.pictures[indexBelow(*source, document.pictures.size(), "images")].id;
}

void readUvs(const GltfModel& model, const tinygltf::Primitive& primitive, const Json& slot,
             std::span<Vec2> uvs) {
  const auto [set, transform] = uvMapOf(slot);
  const auto found = primitive.attributes.find("TEXCOORD_" + std::to_string(set));
  if (found == primitive.attributes.end()) return;
  const std::vector<float> values = readFloats(model, found->second, 2, uvs.size());
  for (size_t vertex = 0; vertex < uvs.size(); ++vertex) {
    if (const Vec2 uv = transform * Vec2(&values[2 * vertex]); uv.allFinite()) uvs[vertex] = uv;
  }
}

bool readTints(const GltfModel& model, const tinygltf::Primitive& primitive, std::span<Colour> tints) {
  const auto found = primitive.attributes.find("COLOR_0");
  if (found == primitive.attributes.end()) return false;
  const int width = model.accessors[found->second].type == TINYGLTF_TYPE_VEC3 ? 3 : 4;
  const std::vector<float> values = readFloats(model, found->second, width, tints.size());
  for (size_t vertex = 0; vertex < tints.size(); ++vertex)
    std::copy_n(&values[width * vertex], width, tints[vertex].data());
  return true;
}

// The base colour, and the slot of its texture.
std::pair<BaseMaterial, Json> readBaseMaterial(const Document& document, int index, bool isTinted) {
  if (index < 0) return {{isTinted ? Colour::Ones() : Colour(kClay, kClay, kClay, 1)}, Json()};
  const Json& material = itemAt(document.json, "materials", static_cast<unsigned>(index));
  const BaseColour base = baseColourOf(material);
  Colour colour;
  for (int channel = 0; channel < 4; ++channel)
    colour[channel] = static_cast<float>(numberAt(base.owner, base.factor, channel, 1));
  const double cutoff = isClear(material) ? numberOr(member(material, "alphaCutoff"), 0.5) : 0;
  return {{colour, pictureOf(document, base.texture), static_cast<float>(cutoff)}, base.texture};
}

void paintSet(const Asset& asset, const Placement& placement, const VertexSet& set,
              MeshMaterials& materials) {
  const bool isTinted = readTints(asset.model, asset.primitive(placement, set.primitives[0]),
                                  std::span(materials.tints).subspan(set.first, set.count));
  bool hasUvs = false;
  for (const int index : set.primitives) {
    const tinygltf::Primitive& primitive = asset.primitive(placement, index);
    const auto [baseMaterial, slot] = readBaseMaterial(asset.document, primitive.material, isTinted);
    if (baseMaterial.picture >= 0 && !std::exchange(hasUvs, true))
      readUvs(asset.model, primitive, slot, std::span(materials.uvs).subspan(set.first, set.count));
    materials.materialOf.insert(materials.materialOf.end(),
                                readTriangles(asset.model, primitive, false).size(),
                                materials.baseMaterials.size());
    materials.baseMaterials.push_back(baseMaterial);
  }
}

}  // namespace

MeshMaterials readMeshMaterials(const Asset& asset) {
  const size_t count = asset.mesh.positions.size();
  MeshMaterials materials{
      {}, {}, std::vector<Vec2>(count, Vec2::Zero()), std::vector<Colour>(count, Colour::Ones())};
  for (const Placement& placement : asset.placements) {
    for (const VertexSet& set : placement.sets) paintSet(asset, placement, set, materials);
  }
  return materials;
}

MeshMaterials coloursFromSplats(const Asset& asset, const Mesh& surface) {
  constexpr size_t blended = 8;
  const Splats splats = gatherSplats(asset, asset.tree.worlds, nullptr, true);
  const NearestPoints centres(splats.centres);
  MeshMaterials materials{{BaseMaterial()},
                          std::vector<uint32_t>(surface.triangles.size()),
                          std::vector<Vec2>(surface.positions.size(), Vec2::Zero()),
                          {}};
  materials.tints.reserve(surface.positions.size());
  for (const Vec3& position : surface.positions) {
    Colour sum(0, 0, 0, 1e-9f);
    for (const uint32_t splat : centres.nearest(position, blended))
      sum += splats.opacities[splat] *
             Colour((kBaseHarmonic * splats.harmonics[0][splat] + Vec3::Constant(0.5f)).homogeneous());
    materials.tints.emplace_back((sum / sum.w()).cwiseMax(0).array().pow(kGamma));
  }
  return materials;
}

}  // namespace marrow
