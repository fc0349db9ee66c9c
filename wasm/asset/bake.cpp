#include "asset/bake.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "gltf/accessor.h"
#include "gltf/splats.h"
#include "gltf/vertex_transform.h"

namespace marrow {
namespace {

using Eigen::Matrix3d;
using Eigen::Vector3d;

// Moves one of POSITION, NORMAL and TANGENT, and its morph targets.
class AttributeMover {
 public:
  AttributeMover(Document& out, const GltfModel& model, const VertexTransform& vertexTransform,
                 std::string name, size_t count)
      : out_(out),
        model_(model),
        vertexTransform_(vertexTransform),
        name_(std::move(name)),
        lengths_(count, 1) {}

  int moveValues(int accessor) {
    const int width = name_ == "TANGENT" ? 4 : 3;
    std::vector<float> values = readFloats(model_, accessor, width, lengths_.size());
    for (size_t vertex = 0; vertex < lengths_.size(); ++vertex) {
      Eigen::Map<Vec3> value(&values[vertex * width]);
      if (isPosition()) {
        value = (vertexTransform_.at(vertex) * value.cast<double>()).cast<float>();
        continue;
      }
      const Vector3d direction = linearAt(vertex) * value.cast<double>();
      const bool survives = std::isnormal(direction.norm());
      if (survives) lengths_[vertex] = direction.norm();
      value = survives ? Vec3(direction.normalized().cast<float>()) : Vec3::UnitY();
      if (width == 4)
        values[vertex * 4 + 3] = (values[vertex * 4 + 3] < 0) == vertexTransform_.mirrors() ? 1 : -1;
    }
    return store(accessor, values, addAttribute(out_, values, width));
  }

  // After moveValues: a direction's shifts shrink by as much as normalising shrank it.
  int moveShifts(int accessor) {
    std::vector<float> values = readFloats(model_, accessor, 3, lengths_.size());
    for (size_t vertex = 0; vertex < lengths_.size(); ++vertex) {
      Eigen::Map<Vec3> value(&values[vertex * 3]);
      if (!value.isZero(0))
        value = (linearAt(vertex) * value.cast<double>() / lengths_[vertex]).cast<float>();
    }
    const bool sparse = model_.accessors[accessor].bufferView < 0;
    return store(accessor, values,
                 sparse ? addSparseAttribute(out_, values, 3) : addAttribute(out_, values, 3));
  }

 private:
  [[nodiscard]] bool isPosition() const { return name_ == "POSITION"; }

  [[nodiscard]] Matrix3d linearAt(size_t vertex) const {
    const Matrix3d linear = vertexTransform_.at(vertex).linear();
    return name_ == "NORMAL" ? normalMatrix(linear) : linear;
  }

  int store(int source, std::span<const float> values, int added) {
    if (isPosition()) setBounds(out_, added, values);
    Json& accessors = out_.json["accessors"];
    for (const char* key : {"name", "extras"}) {
      if (accessors[source].contains(key)) accessors[added][key] = accessors[source][key];
    }
    return added;
  }

  Document& out_;
  const GltfModel& model_;
  const VertexTransform& vertexTransform_;
  std::string name_;
  std::vector<double> lengths_;
};

void moveVertices(Document& out, const GltfModel& model, const tinygltf::Primitive& source,
                  const VertexTransform& vertexTransform, size_t count, Json& primitive) {
  bakeSplats(out, model, source, vertexTransform, primitive);
  for (const char* name : {"POSITION", "NORMAL", "TANGENT"}) {
    if (!source.attributes.contains(name)) continue;
    AttributeMover mover(out, model, vertexTransform, name, count);
    primitive["attributes"][name] = mover.moveValues(source.attributes.at(name));
    for (size_t target = 0; target < source.targets.size(); ++target) {
      if (!source.targets[target].contains(name)) continue;
      primitive["targets"][target][name] = mover.moveShifts(source.targets[target].at(name));
    }
  }
}

void replaceWeights(Document& out, const VertexSet& set, const Weights& weights, Json& attributes) {
  for (auto old = attributes.begin(); old != attributes.end();) {
    old = old.key().starts_with("JOINTS_") || old.key().starts_with("WEIGHTS_") ? attributes.erase(old)
                                                                                : std::next(old);
  }
  for (int group = 0; 4 * group < weights.influences; ++group) {
    std::vector<uint16_t> joints(4 * set.count);
    std::vector<float> amounts(joints.size());
    for (size_t i = 0; i < joints.size(); ++i) {
      const size_t slot = (set.first + i / 4) * weights.influences + size_t{4} * group + i % 4;
      amounts[i] = weights.amounts[slot];
      joints[i] = amounts[i] == 0 ? 0 : weights.joints[slot];
    }
    const bool narrow = std::ranges::max(joints) <= UINT8_MAX;
    attributes["JOINTS_" + std::to_string(group)] =
        addAccessor(out, narrow ? Bytes(joints.begin(), joints.end()) : toBytes(joints),
                    narrow ? gl::kUnsignedByte : gl::kUnsignedShort, 4, gl::kVertexBuffer);
    attributes["WEIGHTS_" + std::to_string(group)] = addAttribute(out, amounts, 4);
  }
}

// A viewer reversed the winding for the mirrored node, and will not for the skinned one.
void reverseWinding(Document& out, const GltfModel& model, const tinygltf::Primitive& source,
                    Json& primitive) {
  std::vector<uint32_t> indices;
  for (const Triangle& triangle : readTriangles(model, source, true))
    indices.insert(indices.end(), triangle.begin(), triangle.end());
  if (indices.empty()) return;
  primitive["indices"] = addIndices(out, indices);
  primitive.erase("mode");
}

}  // namespace

Json bakeMesh(Document& out, const Asset& asset, const Placement& placement,
              std::span<const Transform> worlds, const Weights& weights, const Move* move) {
  Json mesh = asset.document.json.at("meshes").at(asset.model.nodes[placement.node].mesh);
  // A primitive without vertices draws nothing and can have no weights, so it is dropped.
  std::map<int, Json> baked;
  for (const VertexSet& set : placement.sets) {
    const VertexTransform vertexTransform(asset, placement, set, worlds, move);
    Json shared = mesh["primitives"][set.primitives[0]];
    if (!vertexTransform.movesNothing())
      moveVertices(out, asset.model, asset.primitive(placement, set.primitives[0]), vertexTransform,
                   set.count, shared);
    replaceWeights(out, set, weights, shared["attributes"]);
    for (const int index : set.primitives) {
      Json& primitive = baked[index] = mesh["primitives"][index];
      for (const char* key : {"attributes", "targets"}) setOrErase(primitive, key, member(shared, key));
      if (vertexTransform.mirrors())
        reverseWinding(out, asset.model, asset.primitive(placement, index), primitive);
    }
  }
  mesh.erase("primitives");
  for (auto& [index, primitive] : baked) append(mesh, "primitives", std::move(primitive));
  return mesh;
}

}  // namespace marrow
