#include "budget/joined_mesh.h"

#include <set>

#include "geometry/bounds.h"
#include "geometry/distinct.h"
#include "geometry/frame.h"
#include "geometry/measures.h"
#include "geometry/weld.h"
#include "gltf/accessor.h"

namespace marrow {
namespace {

// Where each feature starts.
constexpr int kNormal = 0;
constexpr int kColour = 3;
constexpr int kMorph = 6;
constexpr int kSkin = 9;
constexpr int kCode = 6;  // numbers that stand for a joint
constexpr int kBlend = kSkin + kCode;
constexpr int kFeatures = kBlend + 1;
using Features = Eigen::Vector<float, kFeatures>;

// Beside a position, in a mesh whose longest side is one.
constexpr float kNormalWeight = 0.4f;
constexpr float kSkinWeight = 0.4f;
constexpr float kBlendWeight = 1;
constexpr float kMorphWeight = 20;
constexpr float kParting = 2e-4f;
constexpr float kSmooth = 0.97f;  // the mean cosine between faces and the normals at their corners

// Joints and morph targets are too many for a feature each. Random directions keep any two about as far apart
// (Johnson and Lindenstrauss 1984).
template <int Size>
Eigen::Vector<float, Size> codeOf(uint32_t number) {
  uint64_t hash = 1;
  for (int round = 0; round < 3; ++round) mixInto(hash, number);
  Eigen::Vector<float, Size> code;
  for (int lane = 0; lane < Size; ++lane)
    code[lane] = static_cast<float>((hash >> (56 - 8 * lane)) & 0xff) / 128 - 1;
  return code.normalized();
}

// What the simplifier must know of each row of a set of vertices.
struct Rows {
  std::vector<Features> features;
  std::vector<uint64_t> hashes;  // of all its values
  std::vector<uint64_t> uvHashes;
};

// By row, as in `JoinedMesh`.
std::vector<Vec3> missingNormals(const Asset& asset, const Placement& placement, const VertexSet& set) {
  std::vector<Vec3> normals(set.count, Vec3::Zero());
  const auto& attributes = asset.primitive(placement, set.primitives[0]).attributes;
  if (attributes.contains("NORMAL")) return normals;
  const std::vector<float> xyz = readFloats(asset.model, attributes.at("POSITION"), 3, set.count);
  Mesh mesh;
  for (size_t row = 0; row < set.count; ++row) mesh.positions.emplace_back(&xyz[3 * row]);
  for (const int primitive : set.primitives)
    std::ranges::copy(readTriangles(asset.model, asset.primitive(placement, primitive), false),
                      std::back_inserter(mesh.triangles));
  const float area = surfaceArea(mesh);
  if (!std::isnormal(area)) return normals;
  const Groups welds = groupByCell(mesh.positions, kWeldShare * std::sqrt(area));
  mesh = mergeVertices(std::move(mesh), welds);
  const std::vector<Vec3> welded = vertexNormals(mesh);
  double agreement = 0;
  for (const Triangle& triangle : mesh.triangles) {
    for (const uint32_t corner : triangle)
      agreement += areaVector(mesh, triangle).dot(welded[corner].normalized()) / 3;
  }
  for (size_t row = 0; agreement > kSmooth * area && row < set.count; ++row) {
    const Vec3& normal = welded[welds.of[row]];
    normals[row] = std::isnormal(normal.norm()) ? normal.normalized() : Vec3::UnitY();
  }
  return normals;
}

class RowReader {
 public:
  RowReader(const GltfModel& model, size_t count)
      : model_(model),
        rows_{std::vector<Features>(count, Features::Zero()), std::vector<uint64_t>(count),
              std::vector<uint64_t>(count)} {}

  Rows read(const tinygltf::Primitive& primitive) && {
    for (const auto& [name, accessor] : primitive.attributes) {
      const Eigen::MatrixXf values = readHashed(accessor);
      if (name.starts_with("TEXCOORD_")) mix(values, rows_.uvHashes);
      if (name == "NORMAL") add(kNormal, kNormalWeight * values);
      if (name == "COLOR_0") add(kColour, values);
      const auto joints = primitive.attributes.find("JOINTS_" + name.substr(name.find('_') + 1));
      if (name.starts_with("WEIGHTS_") && joints != primitive.attributes.end())
        addSkin(readHashed(joints->second), values);
    }
    for (uint32_t target = 0; target < primitive.targets.size(); ++target) {
      if (!primitive.targets[target].contains("POSITION")) continue;
      const Eigen::MatrixXf shifts = readHashed(primitive.targets[target].at("POSITION"));
      const Eigen::Matrix3f turn = Eigen::AngleAxisf(2, codeOf<3>(target)).toRotationMatrix();
      if (shifts.rows() == 3) add(kMorph, turn.lazyProduct(shifts));
    }
    return std::move(rows_);
  }

 private:
  static void mix(const Eigen::MatrixXf& values, std::vector<uint64_t>& hashes) {
    for (Eigen::Index row = 0; row < values.cols(); ++row) {
      for (const float value : values.col(row)) mixInto(hashes[row], bitsOf(value) ^ 1);
    }
  }

  // A column for each row. What is not finite counts as zero.
  Eigen::MatrixXf readHashed(int accessor) {
    const int width = tinygltf::GetNumComponentsInType(model_.accessors[accessor].type);
    std::vector<float> all = readFloats(model_, accessor, width, rows_.hashes.size());
    std::ranges::replace_if(all, [](float value) { return !std::isfinite(value); }, 0.0f);
    Eigen::MatrixXf values = Eigen::MatrixXf::Map(all.data(), width, std::ssize(rows_.hashes));
    mix(values, rows_.hashes);
    return values;
  }

  void add(int start, const Eigen::MatrixXf& values) {
    for (Eigen::Index row = 0; values.rows() >= 3 && row < values.cols(); ++row)
      rows_.features[row].segment<3>(start) += values.col(row).head<3>();
  }

  // Weights that change evenly would need no vertex between, but a joint cannot bend without loops. The sum
  // of their squares dips there, which keeps some.
  void addSkin(const Eigen::MatrixXf& joints, const Eigen::MatrixXf& amounts) {
    for (Eigen::Index slot = 0; joints.size() == amounts.size() && slot < amounts.size(); ++slot) {
      if (amounts(slot) == 0) continue;
      Features& features = rows_.features[slot / amounts.rows()];
      features.segment<kCode>(kSkin) += kSkinWeight * amounts(slot) * codeOf<kCode>(bitsOf(joints(slot)));
      features[kBlend] += kBlendWeight * amounts(slot) * amounts(slot);
    }
  }

  const GltfModel& model_;
  Rows rows_;
};

class Joiner {
 public:
  explicit Joiner(const Asset& asset) : asset_(asset) {
    const Box bounds = boundsOf(asset.mesh.positions);
    frame_ = {.origin = bounds.center(), .unit = std::max(bounds.sizes().maxCoeff(), 1e-30f)};
  }

  void add(const Placement& placement, const VertexSet& set) {
    const Rows rows = RowReader(asset_.model, set.count).read(asset_.primitive(placement, set.primitives[0]));
    const std::vector<Vec3> normals = missingNormals(asset_, placement, set);
    std::vector<uint32_t>& indices = joined_.input.indices;
    for (const int primitive : set.primitives) {
      const size_t first = indices.size();
      for (const Triangle& triangle :
           readTriangles(asset_.model, asset_.primitive(placement, primitive), false)) {
        for (const uint32_t row : triangle) indices.push_back(vertexFor(set, rows, row, normals[row]));
      }
      if (indices.size() == first) continue;
      joined_.parts.push_back({asset_.model.nodes[placement.node].mesh,
                               primitive,
                               set.count,
                               {indices[first], indices[first + 1], indices[first + 2]}});
    }
  }

  JoinedMesh finish() && {
    SimplifierInput& input = joined_.input;
    const Groups places = groupByCell(input.positions, kWeldShare / 10);
    std::vector<uint32_t> firsts;
    std::vector<uint8_t> seams(places.count);
    for (uint32_t vertex = 0; vertex < places.of.size(); ++vertex) {
      const uint32_t place = places.of[vertex];
      if (place == firsts.size()) firsts.push_back(vertex);
      input.positions[vertex] = input.positions[firsts[place]];
      if (uvHashes_[vertex] != uvHashes_[firsts[place]] && seams[place] == 0) seams[place] = 1;
      if (joined_.partOf[vertex] != joined_.partOf[firsts[place]]) seams[place] = 2;
    }
    for (const uint32_t place : places.of) input.seams.push_back(seams[place]);
    return std::move(joined_);
  }

 private:
  // Rows with the same values are one vertex.
  uint32_t vertexFor(const VertexSet& set, const Rows& rows, uint32_t row, const Vec3& normal) {
    const auto part = static_cast<uint32_t>(joined_.parts.size());
    const uint64_t hash = rows.hashes[row];
    const uint32_t vertex =
        known_.add({static_cast<uint32_t>(hash), static_cast<uint32_t>(hash >> 32), part});
    if (vertex < joined_.rowOf.size()) return vertex;
    joined_.partOf.push_back(part);
    joined_.rowOf.push_back(row);
    uvHashes_.push_back(rows.uvHashes[row]);
    joined_.normals.push_back(normal);
    Features features = rows.features[row];
    features.segment<3>(kNormal) += kNormalWeight * normal;
    features.segment<3>(kMorph) *= kMorphWeight / frame_.unit;
    joined_.input.features.insert(joined_.input.features.end(), features.begin(), features.end());
    // The two sides of a cut lie together. Their weights move them apart, so that they are not welded.
    joined_.input.positions.emplace_back(frame_.enter(asset_.mesh.positions[set.first + row]) +
                                         kParting * features.segment<3>(kSkin));
    return vertex;
  }

  const Asset& asset_;
  Frame frame_;
  Distinct<3> known_;
  std::vector<uint64_t> uvHashes_;
  JoinedMesh joined_;
};

}  // namespace

JoinedMesh joinMeshes(const Asset& asset, std::span<const Placement> placements) {
  Joiner joiner(asset);
  std::set<int> meshes;
  for (const Placement& placement : placements) {
    if (!meshes.insert(asset.model.nodes[placement.node].mesh).second) continue;
    for (const VertexSet& set : placement.sets) joiner.add(placement, set);
  }
  return std::move(joiner).finish();
}

}  // namespace marrow
