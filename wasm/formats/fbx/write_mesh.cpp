#include <algorithm>

#include "asset/clips.h"
#include "formats/fbx/target.h"
#include "geometry/distinct.h"
#include "gltf/accessor.h"
#include "gltf/polygon.h"
#include "gltf/surface.h"
#include "gltf/vertex_transform.h"

namespace marrow::fbx {
namespace {

using Eigen::Vector3d;

void appendVector(std::vector<double>& numbers, const Vector3d& vector) {
  numbers.insert(numbers.end(), vector.begin(), vector.end());
}

Vector3d carry(const Transform& by, const Vector3d& vector, const std::string& attribute, bool isShift) {
  if (attribute == "NORMAL") return (normalMatrix(by.linear()) * vector).normalized();
  return isShift ? Vector3d(by.linear() * vector) : by * vector;
}

// glTF splits a vertex wherever its UV or normal differs. FBX keeps those by corner, so that the surface
// stays in one piece for an editor. "Vertices" here are glTF's, over all of a placement's sets, and
// "points" are FBX's.
class MeshWriter {
 public:
  MeshWriter(Target& target, const Placement& placement)
      : target_(target),
        asset_(target.asset),
        placement_(placement),
        first_(placement.sets[0].first),
        count_(placement.sets.back().first + placement.sets.back().count - first_),
        json_(asset_.document.json.at("meshes").at(asset_.model.nodes[placement.node].mesh)),
        shapeNames_(morphNames(json_)) {
    vertexTransforms_.reserve(placement.sets.size());
    for (const VertexSet& set : placement.sets)
      vertexTransforms_.emplace_back(asset_, placement, set, target.own.worlds);
  }

  void write(Id model, const std::string& name, bool hasSkin, MaterialWriter& materials) && {
    positions_ = readVectors("POSITION");
    weld();
    readFaces();
    const auto [id, geometry] = target_.scene.create("Geometry", "Geometry", name, "Mesh");
    target_.scene.connect(id, model);
    for (const int material : materials_) target_.scene.connect(materials.use(material), model);
    geometry.add("GeometryVersion", 124);
    writeFaces(geometry);
    writeLayers(geometry, materials);
    if (hasSkin) writeSkin(id, name);
    if (!shapeNames_.empty()) writeShapes(id, name);
  }

 private:
  [[nodiscard]] const tinygltf::Primitive& primitiveOf(size_t set) const {
    return asset_.primitive(placement_, placement_.sets[set].primitives[0]);
  }

  // In the file's space: an attribute, or one morph target's shifts. Zero where a set lacks it.
  [[nodiscard]] std::vector<Vec3> readVectors(const std::string& name,
                                              std::optional<size_t> shape = {}) const {
    std::vector<Vec3> vectors(count_, Vec3::Zero());
    for (size_t index = 0; index < vertexTransforms_.size(); ++index) {
      const VertexSet& set = placement_.sets[index];
      const tinygltf::Primitive& primitive = primitiveOf(index);
      if (shape && *shape >= primitive.targets.size()) continue;
      const auto& accessors = shape ? primitive.targets[*shape] : primitive.attributes;
      if (!accessors.contains(name)) continue;
      const std::vector<float> xyz = readFloats(asset_.model, accessors.at(name), 3, set.count);
      for (size_t vertex = 0; vertex < set.count; ++vertex) {
        const Vector3d given = Vec3(&xyz[3 * vertex]).cast<double>();
        if (shape && given.isZero(0)) continue;
        const Vector3d vector =
            carry(target_.toFile * vertexTransforms_[index].at(vertex), given, name, shape.has_value());
        if (vector.allFinite()) vectors[set.first - first_ + vertex] = vector.cast<float>();
      }
    }
    return vectors;
  }

  // Vertices are one point if they also move alike.
  void weld() {
    const Weights& weights = target_.weights;
    std::vector<uint64_t> hashes(count_);
    for (size_t slot = 0; slot < count_ * weights.influences; ++slot) {
      mixInto(hashes[slot / weights.influences], weights.joints[first_ * weights.influences + slot]);
      mixInto(hashes[slot / weights.influences], bitsOf(weights.amounts[first_ * weights.influences + slot]));
    }
    for (size_t shape = 0; shape < shapeNames_.size(); ++shape) {
      const std::vector<Vec3> shifts = readVectors("POSITION", shape);
      for (size_t vertex = 0; vertex < count_; ++vertex) {
        for (const float value : shifts[vertex]) mixInto(hashes[vertex], bitsOf(value));
      }
    }
    Distinct<5> distinct;
    for (uint32_t vertex = 0; vertex < count_; ++vertex) {
      const Vec3& at = positions_[vertex];
      pointOf_.push_back(
          distinct.add({bitsOf(at.x()), bitsOf(at.y()), bitsOf(at.z()), static_cast<uint32_t>(hashes[vertex]),
                        static_cast<uint32_t>(hashes[vertex] >> 32)}));
      if (pointOf_.back() == points_.size()) points_.push_back(vertex);
    }
  }

  void readFaces() {
    for (size_t index = 0; index < vertexTransforms_.size(); ++index) {
      const VertexSet& set = placement_.sets[index];
      for (const int number : set.primitives) {
        const tinygltf::Primitive& primitive = asset_.primitive(placement_, number);
        const bool areFans =
            member(json_.at("primitives").at(number), "extensions").contains(kPolygonExtension);
        const Polygons polygons =
            toPolygons(readTriangles(asset_.model, primitive, vertexTransforms_[index].mirrors()), areFans);
        if (polygons.sizes.empty()) continue;
        const auto slot = std::ranges::find(materials_, primitive.material) - materials_.begin();
        if (slot == std::ssize(materials_)) materials_.push_back(primitive.material);
        for (const uint32_t corner : polygons.corners) corners_.push_back(set.first - first_ + corner);
        sizes_.insert(sizes_.end(), polygons.sizes.begin(), polygons.sizes.end());
        slots_.resize(sizes_.size(), static_cast<int32_t>(slot));
      }
    }
  }

  // Blender drops a face that repeats a point, or another face, as the back of a sheet does. So such a
  // face gets points of its own.
  void writeFaces(Record& geometry) {
    Distinct<2> faces;
    std::vector<int32_t> sorted;
    std::vector<int32_t> spares(points_.size(), -1);
    for (size_t at = 0; const uint32_t size : sizes_) {
      for (size_t corner = at; corner < at + size; ++corner) indices_.push_back(pointOf_[corners_[corner]]);
      const std::span face = std::span(indices_).subspan(at);
      sorted.assign(face.begin(), face.end());
      std::ranges::sort(sorted);
      uint64_t hash = 0;
      for (const int32_t point : sorted) mixInto(hash, point + 1);
      const size_t known = faces.keys().size();
      const bool isRepeated =
          faces.add({static_cast<uint32_t>(hash), static_cast<uint32_t>(hash >> 32)}) < known;
      const bool isCollapsed = std::ranges::adjacent_find(sorted) != sorted.end();
      for (int32_t& point : isRepeated || isCollapsed ? face : face.first(0)) {
        if (isCollapsed || spares[point] < 0) {
          spares[point] = static_cast<int32_t>(points_.size());
          points_.push_back(uint32_t{points_[point]});
        }
        point = spares[point];
      }
      face.back() = ~face.back();
      at += size;
    }
    std::vector<double> xyz;
    for (const uint32_t vertex : points_) appendVector(xyz, positions_[vertex].cast<double>());
    geometry.add("Vertices", xyz);
    geometry.add("PolygonVertexIndex", indices_);
  }

  // A vertex without one gets the mean of the faces around its point.
  [[nodiscard]] std::vector<double> readNormals() const {
    const std::vector<Vec3> given = readVectors("NORMAL");
    std::vector<Vector3d> sums(points_.size(), Vector3d::Zero());
    for (size_t at = 0; const uint32_t size : sizes_) {
      const auto spoke = [&](size_t corner) -> Vector3d {
        return (positions_[corners_[at + corner]] - positions_[corners_[at]]).cast<double>();
      };
      Vector3d area = Vector3d::Zero();
      for (size_t corner = 2; corner < size; ++corner) area += spoke(corner - 1).cross(spoke(corner));
      for (size_t corner = 0; corner < size; ++corner) sums[pointOf_[corners_[at + corner]]] += area;
      at += size;
    }
    std::vector<double> normals;
    for (size_t vertex = 0; vertex < count_; ++vertex) {
      const Vector3d normal =
          given[vertex].isZero(0) ? sums[pointOf_[vertex]] : Vector3d(given[vertex].cast<double>());
      appendVector(normals, normal.isZero(0) ? Vector3d::UnitY() : normal.normalized());
    }
    return normals;
  }

  // Empty if no set has them.
  [[nodiscard]] std::vector<double> readUvs(int number, const MaterialWriter& materials) const {
    std::vector<double> uvs;
    const std::string name = "TEXCOORD_" + std::to_string(number);
    for (size_t index = 0; index < vertexTransforms_.size(); ++index) {
      const VertexSet& set = placement_.sets[index];
      const tinygltf::Primitive& primitive = primitiveOf(index);
      if (!primitive.attributes.contains(name)) continue;
      const UvMap map = materials.uvMapOf(primitive.material);
      const std::vector<float> values = readFloats(asset_.model, primitive.attributes.at(name), 2, set.count);
      uvs.resize(2 * count_);
      for (size_t vertex = 0; vertex < set.count; ++vertex) {
        Eigen::Vector2f uv(&values[2 * vertex]);
        if (map.set == number) uv = map.transform * uv;
        if (uv.allFinite())
          Eigen::Map<Eigen::Vector2d>(uvs.data() + 2 * (set.first - first_ + vertex)) << uv.x(), 1 - uv.y();
      }
    }
    return uvs;
  }

  [[nodiscard]] std::vector<double> readColours() const {
    std::vector<double> colours;
    for (size_t index = 0; index < vertexTransforms_.size(); ++index) {
      const VertexSet& set = placement_.sets[index];
      const auto found = primitiveOf(index).attributes.find("COLOR_0");
      if (found == primitiveOf(index).attributes.end()) continue;
      const int width = asset_.model.accessors[found->second].type == TINYGLTF_TYPE_VEC4 ? 4 : 3;
      const std::vector<float> values = readFloats(asset_.model, found->second, width, set.count);
      colours.resize(4 * count_, 1);
      for (size_t at = 0; at < values.size(); ++at)
        colours[4 * (set.first - first_ + at / width) + at % width] =
            at % width < 3 ? linearToSrgb(values[at]) : values[at];
    }
    return colours;
  }

  void writeLayers(Record& geometry, const MaterialWriter& materials) const {
    std::vector<std::vector<std::string>> layers;
    const auto addElement = [&](const std::string& kind, int layer, const std::string& name,
                                const char* mapping, const char* reference) -> Record& {
      layers.resize(std::max<size_t>(layers.size(), layer + 1));
      Record& element = geometry.add(layers[layer].emplace_back("LayerElement" + kind), layer);
      element.add("Version", kind == "Smoothing" ? 102 : 101);
      element.add("Name", name);
      element.add("MappingInformationType", mapping);
      element.add("ReferenceInformationType", reference);
      return element;
    };
    const auto addByCorner = [&](const char* kind, int layer, const std::string& name, const char* valuesName,
                                 const char* indexName, const std::vector<double>& values) {
      if (values.empty()) return false;
      Record& element = addElement(kind, layer, name, "ByPolygonVertex", "IndexToDirect");
      element.add(valuesName, values);
      element.add(indexName, corners_);
      return true;
    };
    addByCorner("Normal", 0, "", "Normals", "NormalsIndex", readNormals());
    // The normals say where edges are hard, but Unreal warns of a mesh without smoothing groups.
    addElement("Smoothing", 0, "", "ByPolygon", "Direct")
        .add("Smoothing", std::vector<int32_t>(sizes_.size(), 1));
    addByCorner("Color", 0, "Color", "Colors", "ColorIndex", readColours());
    for (int set = 0; addByCorner("UV", set, uvSetName(set), "UV", "UVIndex", readUvs(set, materials));)
      ++set;
    const bool isUniform = materials_.size() < 2;
    addElement("Material", 0, "", isUniform ? "AllSame" : "ByPolygon", "IndexToDirect")
        .add("Materials", isUniform ? std::vector<int32_t>(1) : slots_);
    for (int32_t index = 0; const std::vector<std::string>& kinds : layers) {
      Record& layer = geometry.add("Layer", index);
      layer.add("Version", 100);
      for (const std::string& kind : kinds) {
        Record& entry = layer.add("LayerElement");
        entry.add("Type", kind);
        entry.add("TypedIndex", index);
      }
      ++index;
    }
  }

  // A bone without weights here has no cluster. Importers take its bind pose from the file's one pose.
  void writeSkin(Id geometry, const std::string& name) {
    const Weights& weights = target_.weights;
    std::map<size_t, std::vector<int32_t>> held;  // by joint
    std::map<size_t, std::vector<double>> amounts;
    for (int32_t point = 0; point < std::ssize(points_); ++point) {
      const size_t first = (first_ + points_[point]) * weights.influences;
      for (size_t slot = first; slot < first + weights.influences && weights.amounts[slot] > 0; ++slot) {
        held[weights.joints[slot]].push_back(point);
        amounts[weights.joints[slot]].push_back(weights.amounts[slot]);
      }
    }
    Scene& scene = target_.scene;
    const auto [skin, record] = scene.create("Deformer", "Deformer", name, "Skin");
    record.add("Version", 101);
    record.add("Link_DeformAcuracy", 50.0);
    scene.connect(skin, geometry);
    for (const auto& [joint, points] : held) {
      const Bone& bone = target_.bones[joint];
      const auto [id, cluster] = scene.create("Deformer", "SubDeformer", bone.name, "Cluster");
      cluster.add("Version", 100);
      cluster.add("UserData", "", "");
      cluster.add("Indexes", points);
      cluster.add("Weights", amounts[joint]);
      cluster.add("Transform", numbersOf(bone.bind.inverse()));
      cluster.add("TransformLink", numbersOf(bone.bind));
      scene.connect(id, skin);
      scene.connect(bone.id, id);
    }
  }

  Id writeShape(size_t shape) {
    const std::vector<Vec3> shifts = readVectors("POSITION", shape);
    std::vector<int32_t> moved;
    std::vector<double> xyz;
    for (int32_t point = 0; point < std::ssize(points_); ++point) {
      // Blender refuses a shape that lists no point.
      if (point > 0 && shifts[points_[point]].isZero(0)) continue;
      moved.push_back(point);
      appendVector(xyz, shifts[points_[point]].cast<double>());
    }
    const auto [id, record] = target_.scene.create("Geometry", "Geometry", shapeNames_[shape], "Shape");
    record.add("Version", 100);
    record.add("Indexes", moved);
    record.add("Vertices", xyz);
    record.add("Normals", std::vector<double>(xyz.size()));
    return id;
  }

  void writeShapes(Id geometry, const std::string& name) {
    Scene& scene = target_.scene;
    std::vector<double> defaults = asset_.model.morphWeightsOf(placement_.node);
    defaults.resize(shapeNames_.size());
    const auto [deformer, record] = scene.create("Deformer", "Deformer", name, "BlendShape");
    record.add("Version", 100);
    scene.connect(deformer, geometry);
    for (size_t shape = 0; shape < shapeNames_.size(); ++shape) {
      const auto [id, channel] =
          scene.create("Deformer", "SubDeformer", shapeNames_[shape], "BlendShapeChannel");
      channel.add("Version", 100);
      channel.add("Properties70").set("DeformPercent", "Number", "", 100 * defaults[shape]);
      channel.add("DeformPercent", 100 * defaults[shape]);
      channel.add("FullWeights", std::vector{100.0});
      scene.connect(id, deformer);
      scene.connect(writeShape(shape), id);
      target_.channels[placement_.node].push_back(id);
    }
  }

  Target& target_;
  const Asset& asset_;
  const Placement& placement_;
  size_t first_;  // in the asset's mesh
  size_t count_;
  const Json& json_;
  std::vector<std::string> shapeNames_;
  std::vector<VertexTransform> vertexTransforms_;  // by set
  std::vector<Vec3> positions_;                    // by vertex
  std::vector<uint32_t> pointOf_;                  // by vertex
  std::vector<uint32_t> points_;                   // a vertex for each
  std::vector<int32_t> corners_;                   // the vertex of each
  std::vector<int32_t> indices_;  // the point of each corner; a face's last has its bits inverted
  std::vector<uint32_t> sizes_;   // by face
  std::vector<int32_t> slots_;    // by face, in `materials_`
  std::vector<int> materials_;
};

}  // namespace

void writeMesh(Target& target, const Placement& placement, Id model, const std::string& name, bool hasSkin,
               MaterialWriter& materials) {
  MeshWriter(target, placement).write(model, name, hasSkin, materials);
}

}  // namespace marrow::fbx
