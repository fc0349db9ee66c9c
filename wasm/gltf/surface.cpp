#include "gltf/surface.h"

#include <algorithm>
#include <cmath>

#include "gltf/limits.h"
#include "gltf/polygon.h"

namespace marrow {
namespace {

template <class Vector>
std::span<const float> floatsOf(const std::vector<Vector>& vectors) {
  return {vectors.front().data(), vectors.size() * Vector::SizeAtCompileTime};
}

// glTF demands unit normals, so an unknown one is made from the faces around it.
void repairNormals(Surface& surface) {
  std::vector<bool> unknown;
  for (Vec3& normal : surface.normals) {
    unknown.push_back(!std::isnormal(normal.squaredNorm()));
    if (unknown.back()) normal.setZero();
  }
  for (size_t i = 0; surface.drawing == Drawing::Triangles && i + 2 < surface.indices.size(); i += 3) {
    const auto corners = std::span(surface.indices).subspan(i, 3);
    const Vec3& origin = surface.positions[corners[0]];
    const Vec3 face = (surface.positions[corners[1]] - origin).cross(surface.positions[corners[2]] - origin);
    for (const uint32_t corner : corners) {
      if (unknown[corner]) surface.normals[corner] += face;
    }
  }
  for (Vec3& normal : surface.normals)
    normal = std::isnormal(normal.squaredNorm()) ? normal.normalized() : Vec3::UnitY();
}

int addColours(Document& document, const std::vector<Eigen::Vector4f>& colours) {
  const bool opaque = std::ranges::all_of(colours, [](const auto& colour) { return colour.w() >= 1; });
  const int width = opaque ? 3 : 4;
  std::vector<float> linear;
  linear.reserve(colours.size() * width);
  for (const Eigen::Vector4f& colour : colours) {
    for (int channel = 0; channel < width; ++channel) {
      const float value = colour[channel] > 0 ? std::min(colour[channel], 1.0F) : 0;
      linear.push_back(channel < 3 ? srgbToLinear(value) : value);
    }
  }
  return addAttribute(document, linear, width);
}

int plainMaterial(Document& document) {
  Json plain = matteMaterial("Default");
  const auto materials = items(document.json, "materials");
  const auto found = std::ranges::find(materials, plain);
  return found != materials.end() ? found - materials.begin()
                                  : append(document.json, "materials", std::move(plain));
}

bool usesTexture(const Json& material) {
  return material.is_object() && (material.contains("index") || std::ranges::any_of(material, usesTexture));
}

int addImage(Document& document, const Picture& picture, const std::string& name) {
  const auto known = std::ranges::find(document.pictures, picture.id, &Picture::id);
  if (known != document.pictures.end()) return known - document.pictures.begin();
  document.pictures.push_back(picture);
  Json image;
  image["name"] = name.substr(name.find_last_of("/\\") + 1);
  return append(document.json, "images", std::move(image));
}

}  // namespace

void setFaces(Surface& surface, std::span<const uint32_t> corners, std::span<const uint32_t> sizes) {
  surface.indices = triangulate(surface.positions, corners, sizes);
  surface.hasPolygons = std::ranges::any_of(sizes, [](uint32_t size) { return size > 3; });
}

Json addPrimitive(Document& document, Surface& surface) {
  Json primitive;
  const int material = surface.material ? *surface.material : plainMaterial(document);
  primitive["material"] = material;
  if (surface.drawing != Drawing::Triangles) primitive["mode"] = static_cast<int>(surface.drawing);
  primitive["indices"] = addIndices(document, surface.indices);
  if (surface.hasPolygons) {
    primitive["extensions"][kPolygonExtension] = Json::object();
    declareExtension(document, kPolygonExtension, false);
  }

  Json& attributes = primitive["attributes"];
  const int positions = addAttribute(document, floatsOf(surface.positions), 3);
  setBounds(document, positions, floatsOf(surface.positions));
  attributes["POSITION"] = positions;
  if (!surface.normals.empty()) {
    repairNormals(surface);
    attributes["NORMAL"] = addAttribute(document, floatsOf(surface.normals), 3);
  }
  if (usesTexture(document.json["materials"][material])) {
    surface.uvs.resize(surface.positions.size(), Eigen::Vector2f::Zero());
  }
  if (!surface.uvs.empty()) {
    for (auto& uv : surface.uvs)
      uv = uv.allFinite() ? Eigen::Vector2f(uv.x(), 1 - uv.y()) : Eigen::Vector2f::Zero();
    attributes["TEXCOORD_0"] = addAttribute(document, floatsOf(surface.uvs), 2);
  }
  if (!surface.colours.empty()) attributes["COLOR_0"] = addColours(document, surface.colours);
  return primitive;
}

void addObject(Document& document, const std::string& name, std::vector<Surface> surfaces) {
  Json mesh;
  for (Surface& surface : surfaces) {
    if (!surface.indices.empty() && !surface.positions.empty())
      append(mesh, "primitives", addPrimitive(document, surface));
  }
  if (!mesh.is_null()) showMesh(document, name, std::move(mesh));
}

void showMesh(Document& document, const std::string& name, Json mesh) {
  Json node;
  node["name"] = mesh["name"] = name;
  node["mesh"] = append(document.json, "meshes", std::move(mesh));
  const int index = append(document.json, "nodes", std::move(node));
  kPlacementLimit.check(index + 1);
  append(document.json["scenes"][0], "nodes", index);
}

Json matteMaterial(const std::string& name) {
  Json material;
  material["name"] = name;
  material["doubleSided"] = true;
  material["pbrMetallicRoughness"]["metallicFactor"] = 0;
  return material;
}

bool isTint(const Eigen::Vector3d& colour) {
  return colour.maxCoeff() - colour.minCoeff() > 0.01;
}

int addTexture(Document& document, const Picture& picture, const std::string& name, bool clamped) {
  Json texture;
  const int image = addImage(document, picture, name);
  if (picture.mimeType == "image/webp") {
    texture["extensions"]["EXT_texture_webp"]["source"] = image;
    // Not required, so that an importer without it still opens the rig.
    declareExtension(document, "EXT_texture_webp", false);
    warn(document, {"TEXTURE_NEEDS_EXTENSION", {{"extension", "EXT_texture_webp"}}});
  } else {
    texture["source"] = image;
  }
  if (clamped) {
    Json& sampler = document.json["samplers"][0];
    sampler["wrapS"] = sampler["wrapT"] = gl::kClampToEdge;
    texture["sampler"] = 0;
  }
  return append(document.json, "textures", std::move(texture));
}

float srgbToLinear(float value) {
  return value <= 0.04045F ? value / 12.92F : std::min(1.0F, std::pow((value + 0.055F) / 1.055F, 2.4F));
}

float linearToSrgb(float value) {
  return value > 0.0031308F ? 1.055F * std::pow(value, 1 / 2.4F) - 0.055F : 12.92F * value;
}

Document documentOf(const std::string& name, std::span<const float> xyz, std::vector<uint32_t> indices,
                    std::span<const float> uvs) {
  std::vector<Surface> surfaces(1);
  for (size_t i = 0; i + 2 < xyz.size(); i += 3) surfaces[0].positions.emplace_back(&xyz[i]);
  for (size_t i = 0; i + 1 < uvs.size(); i += 2) surfaces[0].uvs.emplace_back(&uvs[i]);
  surfaces[0].indices = std::move(indices);
  Document document;
  addObject(document, name, std::move(surfaces));
  return document;
}

}  // namespace marrow
