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

bool isOfSkin(const std::string& attribute) {
  return attribute.starts_with("JOINTS_") || attribute.starts_with("WEIGHTS_");
}

// Rewrites one set's attributes and morph targets.
class SetBaker {
 public:
  SetBaker(Document& out, const GltfModel& model, const WrittenSet& written, const VertexTransform& shown,
           const Move* move)
      : out_(out), model_(model), written_(written), shown_(shown), move_(move) {}

  void bake(const tinygltf::Primitive& source, Json& primitive) {
    for (const auto& [name, accessor] : source.attributes) {
      const bool isSpatial = name == "POSITION" || name == "NORMAL" || name == "TANGENT";
      if (isOfSkin(name) || (!isSpatial && !written_.isChanged())) continue;
      std::vector<float> values =
          read(accessor, name == "POSITION" ? written_.sources : written_.donors, widthOf(name, accessor));
      if (isSpatial) moveValues(name, values);
      primitive["attributes"][name] = store(name, accessor, values, false);
      for (size_t target = 0; target < source.targets.size(); ++target) {
        if (!source.targets[target].contains(name)) continue;
        const int shifts = source.targets[target].at(name);
        values = read(shifts, written_.sources, isSpatial ? 3 : widthOf(name, shifts));
        if (isSpatial) moveShifts(name, values);
        primitive["targets"][target][name] =
            store(name, shifts, values, model_.accessors[shifts].bufferView < 0);
      }
    }
  }

 private:
  [[nodiscard]] int widthOf(const std::string& name, int accessor) const {
    if (name == "POSITION" || name == "NORMAL") return 3;
    return name == "TANGENT" ? 4 : tinygltf::GetNumComponentsInType(model_.accessors[accessor].type);
  }

  // `rows` are the source's, or empty for all of them.
  [[nodiscard]] std::vector<float> read(int accessor, std::span<const uint32_t> rows, int width) const {
    std::vector<float> all = readFloats(model_, accessor, width, written_.set.count);
    if (rows.empty()) return all;
    std::vector<float> picked(rows.size() * width);
    for (size_t row = 0; row < rows.size(); ++row)
      std::copy_n(&all[size_t{rows[row]} * width], width, &picked[row * width]);
    return picked;
  }

  [[nodiscard]] Transform moveAt(size_t row) const {
    return move_ == nullptr ? Transform::Identity() : move_->at(written_.vertexAt(row));
  }

  [[nodiscard]] Transform transformAt(size_t row) const {
    if (!written_.isChanged()) return move_ == nullptr ? shown_.at(row) : moveAt(row) * shown_.at(row);
    Transform shown = shown_.at(written_.sources[row]);
    shown.pretranslate(written_.shifts[row].cast<double>());
    return move_ == nullptr ? shown : moveAt(row) * shown;
  }

  [[nodiscard]] Matrix3d linearAt(const std::string& name, size_t row) const {
    const Matrix3d linear = transformAt(row).linear();
    return name == "NORMAL" ? normalMatrix(linear) : linear;
  }

  void moveValues(const std::string& name, std::vector<float>& values) {
    const size_t width = values.size() / written_.rows();
    lengths_.assign(written_.rows(), 1);
    for (size_t row = 0; row < written_.rows(); ++row) {
      Eigen::Map<Vec3> value(&values[row * width]);
      const bool isOfPatch = written_.isChanged() && !written_.normals[row].isZero(0);
      if (name == "POSITION") {
        value = (transformAt(row) * value.cast<double>()).cast<float>();
      } else if (isOfPatch) {
        const Vec3 normal =
            (moveAt(row).linear() * written_.normals[row].cast<double>()).normalized().cast<float>();
        const Vec3 tangent =
            normal.cross((linearAt(name, row) * value.cast<double>()).cast<float>()).cross(normal);
        value = std::isnormal(tangent.norm()) ? tangent.normalized() : normal.unitOrthogonal();
        if (name == "NORMAL") value = normal;
      } else if (move_ != nullptr || !shown_.movesNothing()) {
        const Vector3d direction = linearAt(name, row) * value.cast<double>();
        const bool survives = std::isnormal(direction.norm());
        if (survives) lengths_[row] = direction.norm();
        value = survives ? Vec3(direction.normalized().cast<float>()) : Vec3::UnitY();
      }
      if (width == 4) values[row * 4 + 3] = (values[row * 4 + 3] < 0) == shown_.mirrors() ? 1 : -1;
    }
  }

  // After moveValues: a direction's shifts shrink by as much as normalising shrank it.
  void moveShifts(const std::string& name, std::vector<float>& values) const {
    for (size_t row = 0; row < written_.rows(); ++row) {
      Eigen::Map<Vec3> value(&values[row * 3]);
      if (!value.isZero(0))
        value = (linearAt(name, row) * value.cast<double>() / lengths_[row]).cast<float>();
    }
  }

  int store(const std::string& name, int source, std::span<const float> values, bool isSparse) {
    const auto width = static_cast<int>(values.size() / written_.rows());
    const int added = isSparse ? addSparseAttribute(out_, values, width) : addAttribute(out_, values, width);
    if (name == "POSITION") setBounds(out_, added, values);
    Json& accessors = out_.json["accessors"];
    for (const char* key : {"name", "extras", "type"}) {
      if (accessors[source].contains(key)) accessors[added][key] = accessors[source][key];
    }
    return added;
  }

  Document& out_;
  const GltfModel& model_;
  const WrittenSet& written_;
  const VertexTransform& shown_;
  const Move* move_;
  std::vector<double> lengths_;  // by row, of the last attribute's directions
};

void replaceWeights(Document& out, const WrittenSet& set, const Weights& weights, Json& attributes) {
  for (auto old = attributes.begin(); old != attributes.end();)
    old = isOfSkin(old.key()) ? attributes.erase(old) : std::next(old);
  for (int group = 0; 4 * group < weights.influences; ++group) {
    std::vector<uint16_t> joints(4 * set.rows());
    std::vector<float> amounts(joints.size());
    for (size_t i = 0; i < joints.size(); ++i) {
      const size_t slot = set.vertexAt(i / 4) * weights.influences + size_t{4} * group + i % 4;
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

// As floats, since an attribute cannot be of 32-bit integers.
void addVertexNumbers(Document& out, const WrittenSet& set, Json& attributes) {
  std::vector<float> numbers(set.rows());
  for (size_t row = 0; row < numbers.size(); ++row) numbers[row] = static_cast<float>(set.vertexAt(row));
  attributes["_VERTEX_NUMBER"] = addAttribute(out, numbers, 1);
}

void setTriangles(Document& out, const std::vector<uint32_t>& indices, Json& primitive) {
  primitive["indices"] = addIndices(out, indices);
  primitive.erase("mode");
}

// A viewer reversed the winding for the mirrored node, and will not for the skinned one.
void reverseWinding(Document& out, const GltfModel& model, const tinygltf::Primitive& source,
                    Json& primitive) {
  std::vector<uint32_t> indices;
  for (const Triangle& triangle : readTriangles(model, source, true))
    indices.insert(indices.end(), triangle.begin(), triangle.end());
  if (!indices.empty()) setTriangles(out, indices, primitive);
}

}  // namespace

Json bakeMesh(Document& out, const Asset& asset, const Placement& placement, std::span<const WrittenSet> sets,
              std::span<const Transform> worlds, const Weights& weights, const Move* move,
              bool numbersVertices) {
  Json mesh = asset.document.json.at("meshes").at(asset.model.nodes[placement.node].mesh);
  // A primitive without vertices draws nothing and can have no weights, so it is dropped.
  std::map<int, Json> baked;
  for (const WrittenSet& written : sets) {
    const VertexSet& set = written.set;
    const tinygltf::Primitive& source = asset.primitive(placement, set.primitives[0]);
    const VertexTransform shown(asset, placement, set, worlds);
    Json shared = mesh["primitives"][set.primitives[0]];
    if (move != nullptr || !shown.movesNothing() || written.isChanged()) {
      bakeSplats(out, asset.model, source, VertexTransform(asset, placement, set, worlds, move), shared);
      SetBaker(out, asset.model, written, shown, move).bake(source, shared);
    }
    replaceWeights(out, written, weights, shared["attributes"]);
    if (numbersVertices) addVertexNumbers(out, written, shared["attributes"]);
    for (const int index : set.primitives) {
      Json& primitive = baked[index] = mesh["primitives"][index];
      for (const char* key : {"attributes", "targets"}) setOrErase(primitive, key, member(shared, key));
      if (written.indices.contains(index)) {
        setTriangles(out, written.indices.at(index), primitive);
      } else if (shown.mirrors()) {
        reverseWinding(out, asset.model, asset.primitive(placement, index), primitive);
      }
    }
  }
  mesh.erase("primitives");
  for (auto& [index, primitive] : baked) append(mesh, "primitives", std::move(primitive));
  return mesh;
}

}  // namespace marrow
