#include <algorithm>

#include "formats/fbx/source.h"
#include "geometry/distinct.h"
#include "gltf/limits.h"
#include "gltf/surface.h"
#include "gltf/vertex_transform.h"

namespace marrow::fbx {
namespace {

constexpr size_t kMaxInfluences = 8;

std::span<const ufbx_skin_weight> weightsOf(const MeshBinding& binding, uint32_t vertex) {
  if (binding.skin == nullptr || vertex >= binding.skin->vertices.count) return {};
  const ufbx_skin_vertex& own = binding.skin->vertices[vertex];
  // The parser puts the strongest first.
  return {binding.skin->weights.data + own.weight_begin, std::min<size_t>(own.num_weights, kMaxInfluences)};
}

double totalOf(std::span<const ufbx_skin_weight> weights) {
  double total = 0;
  for (const ufbx_skin_weight& each : weights) total += each.weight;
  return total;
}

Transform transformOf(const MeshBinding& binding, uint32_t vertex) {
  const auto weights = weightsOf(binding, vertex);
  const double total = totalOf(weights);
  if (!std::isnormal(total)) return binding.whole;
  Transform blend = Transform::Identity();
  blend.affine().setZero();
  for (const auto& [cluster, weight] : weights)
    blend.affine() += weight / total * binding.toBind[cluster].affine();
  return blend;
}

// The faces of one material, with a vertex for each distinct corner.
class PartReader {
 public:
  PartReader(Document& document, const ufbx_mesh& mesh, const MeshBinding& binding)
      : document_(document),
        mesh_(mesh),
        binding_(binding),
        uvSets_(std::min(mesh.uv_sets.count, kMaxUvSets)) {}

  Json read(const ufbx_mesh_part& part, std::optional<int> material, bool showsColours) && {
    Surface surface = gather(part);
    surface.material = material;
    Json primitive = addPrimitive(document_, surface);
    Json& attributes = primitive["attributes"];
    if (!showsColours && attributes.contains("COLOR_0")) {
      attributes["_COLOR_0"] = attributes["COLOR_0"];
      attributes.erase("COLOR_0");
    }
    for (size_t set = 1; set < uvSets_; ++set) attributes["TEXCOORD_" + std::to_string(set)] = addUvs(set);
    if (binding_.skin != nullptr) addWeights(attributes);
    for (const ufbx_blend_channel* channel : channelsOf(mesh_)) {
      Json target;
      target["POSITION"] = addShifts(*channel->target_shape);
      append(primitive, "targets", std::move(target));
    }
    return primitive;
  }

 private:
  // Most files list each corner's values apart, so equal ones are found by a hash of them.
  [[nodiscard]] Distinct<3>::Key keyOf(size_t corner) const {
    uint64_t hash = 0;
    const auto add = [&](std::span<const double> values) {
      for (const double value : values) mixInto(hash, bitsOf(static_cast<float>(value)));
    };
    if (mesh_.vertex_normal.exists) add(mesh_.vertex_normal[corner].v);
    if (mesh_.vertex_color.exists) add(mesh_.vertex_color[corner].v);
    for (size_t set = 0; set < uvSets_; ++set) add(uvAt(set, corner).v);
    return {mesh_.vertex_indices[corner], static_cast<uint32_t>(hash), static_cast<uint32_t>(hash >> 32)};
  }

  [[nodiscard]] ufbx_vec2 uvAt(size_t set, size_t corner) const {
    const ufbx_vertex_vec2& uvs = mesh_.uv_sets[set].vertex_uv;
    return uvs.exists ? uvs[corner] : ufbx_zero_vec2;
  }

  Surface gather(const ufbx_mesh_part& part) {
    const bool mirrors = binding_.whole.linear().determinant() < 0;
    Distinct<3> distinct;
    std::vector<uint32_t> corners;
    std::vector<uint32_t> sizes;
    for (const uint32_t index : part.face_indices) {
      const auto [first, size] = mesh_.faces[index];
      if (size < 3) continue;
      sizes.push_back(size);
      for (uint32_t step = 0; step < size; ++step) {
        const uint32_t corner = first + (mirrors ? (size - step) % size : step);
        corners.push_back(distinct.add(keyOf(corner)));
        if (corners.back() == sources_.size()) sources_.push_back(corner);
      }
    }
    Surface surface;
    for (const uint32_t corner : sources_) {
      const Transform to = transformOf(binding_, mesh_.vertex_indices[corner]);
      surface.positions.emplace_back((to * toVector(mesh_.vertex_position[corner])).cast<float>());
      if (mesh_.vertex_normal.exists) {
        const Eigen::Vector3d normal = normalMatrix(to.linear()) * toVector(mesh_.vertex_normal[corner]);
        surface.normals.emplace_back(normal.normalized().cast<float>());
      }
      if (uvSets_ > 0) surface.uvs.emplace_back(uvAt(0, corner).x, uvAt(0, corner).y);
      if (mesh_.vertex_color.exists)
        surface.colours.emplace_back(Eigen::Vector4d(mesh_.vertex_color[corner].v).cast<float>());
    }
    setFaces(surface, corners, sizes);
    return surface;
  }

  int addUvs(size_t set) {
    std::vector<float> values;
    for (const uint32_t corner : sources_) {
      const Eigen::Vector2f uv(uvAt(set, corner).x, 1 - uvAt(set, corner).y);
      for (const float value : uv) values.push_back(uv.allFinite() ? value : 0);
    }
    return addAttribute(document_, values, 2);
  }

  // glTF has no vertex without a weight, so such a one goes with the first joint.
  void addWeights(Json& attributes) {
    for (size_t first = 0; first < std::min(binding_.skin->max_weights_per_vertex, kMaxInfluences);
         first += 4) {
      std::vector<uint16_t> joints(4 * sources_.size());
      std::vector<float> amounts(joints.size());
      for (size_t vertex = 0; vertex < sources_.size(); ++vertex) {
        const auto weights = weightsOf(binding_, mesh_.vertex_indices[sources_[vertex]]);
        const double total = totalOf(weights);
        if (!std::isnormal(total)) {
          joints[4 * vertex] = first == 0 ? binding_.joints[0] : 0;
          amounts[4 * vertex] = first == 0 ? 1 : 0;
          continue;
        }
        for (size_t slot = first; slot < std::min(first + 4, weights.size()); ++slot) {
          joints[4 * vertex + slot % 4] = binding_.joints[weights[slot].cluster_index];
          amounts[4 * vertex + slot % 4] = static_cast<float>(weights[slot].weight / total);
        }
      }
      const std::string group = std::to_string(first / 4);
      attributes["JOINTS_" + group] =
          addAccessor(document_, toBytes(joints), gl::kUnsignedShort, 4, gl::kVertexBuffer);
      attributes["WEIGHTS_" + group] = addAttribute(document_, amounts, 4);
    }
  }

  int addShifts(const ufbx_blend_shape& shape) {
    std::vector<float> values(3 * sources_.size());
    for (size_t index = 0; index < sources_.size(); ++index) {
      const uint32_t vertex = mesh_.vertex_indices[sources_[index]];
      const Eigen::Vector3d shift = toVector(ufbx_get_blend_shape_vertex_offset(&shape, vertex));
      if (shift.isZero(0)) continue;
      if (!shift.cast<float>().allFinite())
        throw damaged("a blend shape has a value that is not a finite number");
      Eigen::Map<Vec3>(values.data() + 3 * index) =
          (transformOf(binding_, vertex).linear() * shift).cast<float>();
    }
    const int accessor = addSparseAttribute(document_, values, 3);
    setBounds(document_, accessor, values);
    return accessor;
  }

  Document& document_;
  const ufbx_mesh& mesh_;
  const MeshBinding& binding_;
  size_t uvSets_;
  std::vector<uint32_t> sources_;  // a corner of the FBX mesh for each vertex
};

}  // namespace

std::vector<const ufbx_blend_channel*> channelsOf(const ufbx_mesh& mesh) {
  std::vector<const ufbx_blend_channel*> channels;
  for (const ufbx_blend_deformer* deformer : mesh.blend_deformers) {
    for (const ufbx_blend_channel* channel : deformer->channels) {
      if (channel->target_shape != nullptr) channels.push_back(channel);
    }
  }
  return channels;
}

Json readMesh(Document& document, const ufbx_node& node, const MeshBinding& binding,
              MaterialReader& materials) {
  const ufbx_mesh& source = *node.mesh;
  Json mesh;
  for (const ufbx_mesh_part& part : source.material_parts) {
    if (part.num_triangles == 0) continue;
    const ufbx_material* own = part.index < node.materials.count ? node.materials[part.index] : nullptr;
    const std::optional<int> material =
        own == nullptr ? std::nullopt : std::optional(materials.use(*own, source));
    append(mesh, "primitives",
           PartReader(document, source, binding).read(part, material, materials.showsColours(own, source)));
  }
  if (mesh.is_null()) return mesh;
  mesh["name"] = textOf(node.name);
  for (const ufbx_blend_channel* channel : channelsOf(source)) {
    append(mesh["extras"], "targetNames", textOf(channel->name));
    append(mesh, "weights", std::isfinite(channel->weight) ? channel->weight : 0);
    if (channel->keyframes.count > 1) warn(document, {"IN_BETWEENS_DROPPED"});
  }
  return mesh;
}

}  // namespace marrow::fbx
