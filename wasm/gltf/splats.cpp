#include "gltf/splats.h"

#include <algorithm>
#include <cmath>
#include <cstring>

#include "gltf/accessor.h"
#include "gltf/surface.h"
#include "splats/transform.h"

namespace marrow {
namespace {

constexpr const char* kExtension = "KHR_gaussian_splatting";
constexpr const char* kRotation = "KHR_gaussian_splatting:ROTATION";
constexpr const char* kScale = "KHR_gaussian_splatting:SCALE";
constexpr const char* kOpacity = "KHR_gaussian_splatting:OPACITY";
constexpr float kFarthest = 1e18f;  // its square is still a float

std::string harmonicName(size_t harmonic) {
  const auto degree = static_cast<size_t>(std::sqrt(harmonic));
  return std::string(kExtension) + ":SH_DEGREE_" + std::to_string(degree) + "_COEF_" +
         std::to_string(harmonic - degree * degree);
}

template <class Row>
constexpr int kWidth = Row::SizeAtCompileTime;
template <>
constexpr int kWidth<float> = 1;

template <class Row>
std::span<const float> floatsOf(const std::vector<Row>& rows) {
  return {reinterpret_cast<const float*>(rows.data()), rows.size() * kWidth<Row>};
}

// Frees the rows, so that a large file is never in memory once more.
template <class Row>
int store(Document& document, std::vector<Row>& rows) {
  return addAttribute(document, floatsOf(std::vector(std::move(rows))), kWidth<Row>);
}

template <class Row>
void load(const GltfModel& model, int accessor, std::vector<Row>& rows) {
  const std::vector<float> values = readFloats(model, accessor, kWidth<Row>, rows.size());
  std::memcpy(static_cast<void*>(rows.data()), values.data(), values.size() * sizeof(float));
}

// Training leaves a few splats with NaN in many real files. Returns how many there were.
size_t hideUnsound(Splats& splats) {
  const auto isSound = [&](size_t splat) {
    return (splats.centres[splat].array().abs() < kFarthest).all() &&
           (splats.scales[splat].array().abs() < kFarthest).all() && splats.rotations[splat].allFinite() &&
           !std::isnan(splats.opacities[splat]);
  };
  size_t first = 0;
  while (first < splats.size() && !isSound(first)) ++first;
  const Vec3 refuge = first < splats.size() ? splats.centres[first] : Vec3::Zero();
  size_t hidden = 0;
  for (size_t splat = 0; splat < splats.size(); ++splat) {
    Eigen::Vector4f& rotation = splats.rotations[splat];
    if (!isSound(splat)) {
      ++hidden;
      splats.centres[splat] = refuge;
      splats.scales[splat].setZero();
      splats.opacities[splat] = 0;
    }
    const float length = rotation.norm();
    rotation = std::isnormal(length) ? Eigen::Vector4f(rotation / length) : Eigen::Vector4f::UnitW();
    splats.scales[splat] = splats.scales[splat].cwiseAbs();
    splats.opacities[splat] = std::clamp(splats.opacities[splat], 0.0f, 1.0f);
  }
  for (std::vector<Vec3>& harmonic : splats.harmonics)
    std::ranges::replace_if(harmonic, [](const Vec3& colour) { return !colour.allFinite(); }, Vec3::Zero());
  return hidden;
}

// For viewers that draw only points. glTF's vertex colours are linear.
int addPointColours(Document& document, const Splats& splats) {
  std::array<uint8_t, 256> linear{};
  for (size_t level = 0; level < linear.size(); ++level)
    linear[level] = static_cast<uint8_t>(std::lround(255 * std::pow(level / 255.0, 2.2)));
  Bytes colours(4 * splats.size());
  for (size_t splat = 0; splat < splats.size(); ++splat) {
    for (int channel = 0; channel < 3; ++channel) {
      const float shown = std::clamp(0.5f + kBaseHarmonic * splats.harmonics[0][splat][channel], 0.0f, 1.0f);
      colours[4 * splat + channel] = linear[static_cast<size_t>(255 * shown)];
    }
    colours[4 * splat + 3] = static_cast<uint8_t>(255 * splats.opacities[splat]);
  }
  const int accessor = addAccessor(document, std::move(colours), gl::kUnsignedByte, 4, gl::kVertexBuffer);
  document.json["accessors"][accessor]["normalized"] = true;
  return accessor;
}

// The attributes that rotate with a splat.
void storeRotating(Document& document, Splats& splats, Json& attributes) {
  attributes[kRotation] = store(document, splats.rotations);
  attributes[kScale] = store(document, splats.scales);
  for (size_t harmonic = 1; harmonic < splats.harmonics.size(); ++harmonic)
    attributes[harmonicName(harmonic)] = store(document, splats.harmonics[harmonic]);
}

bool hasShapes(const tinygltf::Primitive& primitive) {
  return std::ranges::all_of(std::array{kRotation, kScale, kOpacity},
                             [&](const char* name) { return primitive.attributes.contains(name); });
}

// Only whole degrees count.
size_t countHarmonics(const tinygltf::Primitive& primitive) {
  size_t count = 0;
  while (count < harmonicCount(kMaxDegree) && primitive.attributes.contains(harmonicName(count))) ++count;
  const auto degrees = static_cast<size_t>(std::sqrt(count));
  return degrees * degrees;
}

Splats readPlaced(const GltfModel& model, const tinygltf::Primitive& primitive,
                  const VertexTransform& vertexTransform, bool withColour) {
  const auto& attributes = primitive.attributes;
  Splats splats(model.accessors[attributes.at("POSITION")].count, withColour ? countHarmonics(primitive) : 0);
  load(model, attributes.at("POSITION"), splats.centres);
  load(model, attributes.at(kRotation), splats.rotations);
  load(model, attributes.at(kScale), splats.scales);
  load(model, attributes.at(kOpacity), splats.opacities);
  for (size_t harmonic = 0; harmonic < splats.harmonics.size(); ++harmonic)
    load(model, attributes.at(harmonicName(harmonic)), splats.harmonics[harmonic]);
  hideUnsound(splats);
  if (!vertexTransform.movesNothing())
    transformSplats(splats, [&](size_t splat) { return vertexTransform.at(splat).cast<float>(); });
  return splats;
}

void paste(const Splats& part, size_t first, Splats& whole) {
  const auto at = static_cast<ptrdiff_t>(first);
  std::ranges::copy(part.centres, whole.centres.begin() + at);
  std::ranges::copy(part.rotations, whole.rotations.begin() + at);
  std::ranges::copy(part.scales, whole.scales.begin() + at);
  std::ranges::copy(part.opacities, whole.opacities.begin() + at);
  for (size_t harmonic = 0; harmonic < part.harmonics.size(); ++harmonic) {
    if (harmonic == whole.harmonics.size()) whole.harmonics.emplace_back(whole.size(), Vec3::Zero());
    std::ranges::copy(part.harmonics[harmonic], whole.harmonics[harmonic].begin() + at);
  }
}

}  // namespace

Document splatDocument(const std::string& name, Splats splats) {
  if (splats.size() == 0) throw Error("INVALID_FILE", "It holds no splats. Export it again with some.");
  Document document;
  if (splats.harmonics.size() > harmonicCount(kMaxDegree)) {
    splats.harmonics.resize(harmonicCount(kMaxDegree));
    warn(document, {"HARMONICS_DROPPED"});
  }
  const size_t hidden = hideUnsound(splats);
  if (2 * hidden > splats.size()) throw damaged("most of its splats have numbers that are not finite");
  if (hidden > 0) warn(document, {"SPLATS_HIDDEN", {{"count", static_cast<double>(hidden)}}});

  Json primitive;
  primitive["mode"] = TINYGLTF_MODE_POINTS;
  primitive["extensions"][kExtension]["kernel"] = "ellipse";
  primitive["extensions"][kExtension]["colorSpace"] = "srgb_rec709_display";
  Json& attributes = primitive["attributes"];
  attributes["COLOR_0"] = addPointColours(document, splats);
  attributes["POSITION"] = store(document, splats.centres);
  attributes[kOpacity] = store(document, splats.opacities);
  attributes[harmonicName(0)] = store(document, splats.harmonics[0]);
  storeRotating(document, splats, attributes);
  declareExtension(document, kExtension, false);

  Json mesh;
  append(mesh, "primitives", std::move(primitive));
  showMesh(document, name, std::move(mesh));
  return document;
}

uint64_t countSplats(const Asset& asset, std::span<const Placement> placements) {
  uint64_t count = 0;
  for (const Placement& placement : placements) {
    const Json& mesh = asset.document.json.at("meshes").at(asset.model.nodes[placement.node].mesh);
    for (const VertexSet& set : placement.sets) {
      const Json& extension =
          member(member(mesh.at("primitives").at(set.primitives[0]), "extensions"), kExtension);
      if (extension.is_null()) continue;
      const bool isPacked = member(extension, "extensions").dump().find("compression") != std::string::npos;
      if (isPacked || !hasShapes(asset.primitive(placement, set.primitives[0]))) {
        throw Error(
            "UNSUPPORTED_FORMAT",
            "Its splats are compressed, or follow an early draft of KHR_gaussian_splatting. Export them "
            "as PLY or SPZ.");
      }
      kSplatLimit.check(count += set.count);
    }
  }
  return count;
}

Splats gatherSplats(const Asset& asset, std::span<const Transform> worlds, const Move* move,
                    bool withColour) {
  const size_t count = asset.mesh.positions.size();
  Splats whole;
  for (const Placement& placement : asset.placements) {
    for (const VertexSet& set : placement.sets) {
      const tinygltf::Primitive& primitive = asset.primitive(placement, set.primitives[0]);
      if (!hasShapes(primitive)) continue;
      Splats part = readPlaced(asset.model, primitive, VertexTransform(asset, placement, set, worlds, move),
                               withColour);
      if (part.size() == count) return part;
      if (whole.size() == 0) whole = Splats(count);
      paste(part, set.first, whole);
    }
  }
  return whole;
}

void bakeSplats(Document& out, const GltfModel& model, const tinygltf::Primitive& source,
                const VertexTransform& vertexTransform, Json& primitive) {
  if (!hasShapes(source)) return;
  Splats splats = readPlaced(model, source, vertexTransform, true);
  storeRotating(out, splats, primitive["attributes"]);
}

}  // namespace marrow
