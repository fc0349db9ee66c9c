#include "formats/fbx/read.h"

#include <algorithm>
#include <charconv>
#include <cstring>
#include <map>

#include "asset/merged_skin.h"
#include "formats/fbx/source.h"
#include "geometry/disjoint_sets.h"
#include "gltf/limits.h"

namespace marrow {
namespace fbx {
namespace {

using Scene = std::unique_ptr<ufbx_scene, decltype(&ufbx_free_scene)>;

// For the parser's scratch, and again for its result. WASM has 4 GiB in all.
constexpr size_t kMaxBytes = size_t{3} << 29;
constexpr size_t kMaxPacking = 100;  // no real mesh unpacks to more than this many times its size

constexpr std::string_view kBinaryStart = "Kaydara";

// The parser forgives a file that ends between two records, and would give part of a scene.
bool isCutShort(std::string_view file) {
  constexpr size_t kByteOrder = 22;
  constexpr size_t kHeaderSize = 27;
  if (!file.starts_with(kBinaryStart)) {
    // The objects come first, and only the connections make a scene of them.
    const size_t connections = file.find("\nConnections:");
    return connections == std::string_view::npos || file.find('}', connections) == std::string_view::npos;
  }
  if (file.size() > kByteOrder && file[kByteOrder] != 0) return false;  // big-endian
  // Each top-level record starts with where the next does, and the last is zero. No file needs the upper
  // half.
  for (uint32_t at = kHeaderSize, next = 0; uint64_t{at} + sizeof next <= file.size(); at = next) {
    std::memcpy(&next, &file[at], sizeof next);
    if (next <= at) return false;
  }
  return true;
}

// The sum of the lengths that a file states for its arrays of one name, which costs no parsing.
uint64_t statedLength(std::string_view file, std::string_view name, char type) {
  const bool isBinary = file.starts_with(kBinaryStart);
  const std::string mark =
      isBinary ? static_cast<char>(name.size()) + std::string(name) + type : std::string(name) + ": *";
  uint64_t total = 0;
  for (size_t at = 0; (at = file.find(mark, at)) != std::string_view::npos;) {
    const std::string_view rest = file.substr(at += mark.size());
    uint32_t length = 0;
    if (!isBinary) std::from_chars(rest.data(), rest.data() + rest.size(), length);
    if (isBinary && rest.size() >= sizeof length) std::memcpy(&length, &rest.front(), sizeof length);
    total += length;
  }
  return total;
}

[[noreturn]] void refuse(const ufbx_error& error, size_t fileSize) {
  switch (error.type) {
    case UFBX_ERROR_NODE_DEPTH_LIMIT:
      kNodeDepthLimit.check(UINT64_MAX);
      [[fallthrough]];
    case UFBX_ERROR_MEMORY_LIMIT:
    case UFBX_ERROR_OUT_OF_MEMORY:
      if (fileSize < kMaxBytes / kMaxPacking) throw damaged("it states a length that it cannot hold");
      if (error.type == UFBX_ERROR_OUT_OF_MEMORY) throw std::bad_alloc();
      throw Error("TOO_LARGE", "Unpacked, it is too large to read. Decimate it, or export fewer takes.");
    case UFBX_ERROR_UNSUPPORTED_VERSION:
      throw Error("UNSUPPORTED_FORMAT", "Its version of FBX cannot be read. Export it as FBX 2014 to 2020.");
    case UFBX_ERROR_TRUNCATED_FILE:
    case UFBX_ERROR_IO:
      throw damaged("it is cut short");
    case UFBX_ERROR_BAD_INDEX:
      throw damaged("a face uses a vertex that its mesh does not have");
    default:
      throw damaged("its FBX data is malformed or cut short");
  }
}

Scene parse(std::span<const uint8_t> file) {
  const std::string_view text(reinterpret_cast<const char*>(file.data()), file.size());
  if (isCutShort(text)) throw damaged("it is cut short");
  // No polygon has more than three corners for each of its triangles.
  kTriangleLimit.check(statedLength(text, "PolygonVertexIndex", 'i') / 3);

  ufbx_load_opts options{};
  options.file_format = UFBX_FILE_FORMAT_FBX;
  options.temp_allocator.memory_limit = options.result_allocator.memory_limit = kMaxBytes;
  options.node_depth_limit = kNodeDepthLimit.most;
  options.target_axes = ufbx_axes_right_handed_y_up;
  options.target_unit_meters = 1;
  options.inherit_mode_handling = UFBX_INHERIT_MODE_HANDLING_HELPER_NODES;
  options.clean_skin_weights = true;
  options.path_separator = '/';
  ufbx_error error;
  Scene scene(ufbx_load_memory(file.data(), file.size(), &options, &error), ufbx_free_scene);
  if (!scene) refuse(error, file.size());
  return scene;
}

const ufbx_skin_deformer* skinOf(const ufbx_node& node) {
  if (node.mesh == nullptr) return nullptr;
  const auto& skins = node.mesh->skin_deformers;
  const auto* found = std::ranges::find_if(skins, [](const auto* skin) { return skin->weights.count > 0; });
  return found == skins.end() ? nullptr : *found;
}

class SceneReader {
 public:
  SceneReader(const ufbx_scene& scene, SideFiles& files, const EmbedPicture& embed)
      : scene_(scene),
        materials_(document_, scene, files, embed),
        mappings_(scene.nodes.count),
        slots_(scene.nodes.count, -1),
        binds_(scene.nodes.count) {}

  Document read(const std::string& name) && {
    checkSize();
    findJoints();
    document_.json["scenes"][0] = Json::object();
    // The scene lists parents before their children.
    for (const ufbx_node* node : scene_.nodes) addNode(*node);
    for (const ufbx_node* node : scene_.nodes) {
      if (node->mesh != nullptr) addMesh(*node);
    }
    for (int skin = 0; !joints_.empty() && skin <= std::ranges::max(skins_); ++skin) addSkin(skin);
    const ufbx_scene_settings& settings = scene_.settings;
    document_.fbxHeader = {textOf(scene_.metadata.creator),
                           settings.original_axis_up == UFBX_COORDINATE_AXIS_POSITIVE_Z,
                           settings.original_unit_meters < 0.1};
    readTakes(document_, scene_, mappings_, name);
    if (scene_.nurbs_surfaces.count > 0) warn(document_, {"SURFACES_DROPPED", {{"kind", "NURBS"}}});
    return std::move(document_);
  }

 private:
  void checkSize() const {
    uint64_t triangles = 0;
    uint64_t meshes = 0;
    uint64_t values = 0;
    uint64_t targets = 0;
    for (const ufbx_node* node : scene_.nodes) {
      if (node->mesh == nullptr) continue;
      kTriangleLimit.check(triangles += node->mesh->num_triangles);
      kPlacementLimit.check(++meshes);
      // About what a primitive, or one of its morph targets, comes to.
      constexpr uint64_t kTextEach = 100;
      const uint64_t shapes = 1 + channelsOf(*node->mesh).size();
      kValueLimit.check(values += shapes * node->mesh->num_vertices + node->mesh->num_indices);
      kMeshTextLimit.check(kTextEach * (targets += shapes * node->mesh->material_parts.count));
    }
  }

  void findJoints() {
    std::vector<bool> holdsWeights(scene_.nodes.count);
    for (const ufbx_skin_cluster* cluster : scene_.skin_clusters) {
      if (cluster->bone_node != nullptr) holdsWeights[cluster->bone_node->typed_id] = true;
    }
    for (const ufbx_node* node : scene_.nodes) {
      if (node->bone == nullptr && !holdsWeights[node->typed_id]) continue;
      if (node->is_root) throw damaged("the scene itself is a bone");
      joints_.push_back(node);
      slots_[node->typed_id] = 0;
    }
    kJointLimit.check(joints_.size());
    findSkins();
    std::vector<int> counts(scene_.nodes.count);
    for (const ufbx_node* joint : joints_) slots_[joint->typed_id] = counts[skins_[joint->typed_id]]++;
  }

  // Each tree of joints that holds a mesh is a skin, with the other trees that the mesh uses. Trees that hold
  // nothing go with the first.
  void findSkins() {
    DisjointSets trees(scene_.nodes.count);
    std::vector<bool> isInTree(scene_.nodes.count);
    for (const ufbx_node* node : scene_.nodes) {
      const bool hangs = node->parent != nullptr && isInTree[node->parent->typed_id];
      isInTree[node->typed_id] = hangs || slots_[node->typed_id] >= 0;
      if (hangs) trees.join(node->typed_id, node->parent->typed_id);
    }
    std::vector<uint32_t> anchors;
    for (const ufbx_node* node : scene_.nodes) {
      const ufbx_skin_deformer* skin = skinOf(*node);
      if (skin == nullptr) continue;
      anchors.push_back(skin->clusters[0]->bone_node->typed_id);
      for (const ufbx_skin_cluster* cluster : skin->clusters)
        trees.join(anchors.back(), cluster->bone_node->typed_id);
    }
    const Groups groups = trees.groups();
    std::map<uint32_t, int> numbers;
    for (const uint32_t anchor : anchors)
      numbers.try_emplace(groups.of[anchor], static_cast<int>(numbers.size()));
    for (const uint32_t group : groups.of) skins_.push_back(numbers.contains(group) ? numbers[group] : 0);
  }

  [[nodiscard]] Transform worldOf(const ufbx_node& node) const {
    return toTransform(node.node_to_world) * mappings_[node.typed_id].unscaling;
  }

  int attach(Json node, int parent) {
    const int index = append(document_.json, "nodes", std::move(node));
    append(parent < 0 ? document_.json["scenes"][0] : document_.json["nodes"][parent],
           parent < 0 ? "nodes" : "children", index);
    return index;
  }

  // Exporters put units and axes into scales of 100 or 0.01 at any level. Engines want none on a bone.
  void addNode(const ufbx_node& node) {
    NodeMapping& mapping = mappings_[node.typed_id];
    const Transform world = toTransform(node.node_to_world);
    if (!world.matrix().allFinite()) throw damaged("a node's transform is not a finite number");
    const Transform rigid = Eigen::Translation3d(world.translation()) * rotationOf(world);
    mapping.scaling = node.parent == nullptr ? world : rigid.inverse() * world;
    mapping.unscaling = isInvertible(mapping.scaling) ? mapping.scaling.inverse() : Transform::Identity();
    if (node.parent == nullptr) return;

    mapping.moves = skinOf(node) == nullptr || node.children.count > 0 || slots_[node.typed_id] >= 0;
    const NodeMapping& above = mappings_[node.parent->typed_id];
    Json json;
    json["name"] = textOf(node.name);
    // A hidden bone is only a bone that the viewport does not draw.
    if (!node.visible && node.mesh != nullptr && node.children.count == 0) {
      json["extensions"]["KHR_node_visibility"]["visible"] = false;
      declareExtension(document_, "KHR_node_visibility", false);
    }
    if (mapping.moves)
      setTransform(json, above.scaling * toTransform(node.node_to_parent) * mapping.unscaling);
    mapping.node = attach(std::move(json), mapping.moves ? above.node : -1);
  }

  // The first mesh on a joint sets its bind pose, and a later mesh is posed to match.
  MeshBinding bindMesh(const ufbx_node& node, const ufbx_skin_deformer& skin) {
    MeshBinding mapping{toTransform(node.geometry_to_world), &skin, {}, {}};
    const auto toJoint = [&](const ufbx_skin_cluster& cluster) -> Transform {
      return mappings_[cluster.bone_node->typed_id].scaling * toTransform(cluster.geometry_to_bone);
    };
    // The mesh's node may have moved since it was bound, so a joint that still rests in its bind pose is the
    // more reliable reference.
    const ufbx_skin_cluster* guide = *std::ranges::min_element(skin.clusters, {}, [&](const auto* cluster) {
      return std::pair(!binds_[cluster->bone_node->typed_id], cluster->bone_node->node_depth);
    });
    const ufbx_node& top = *guide->bone_node;
    const Transform stated = toTransform(guide->bind_to_world) * mappings_[top.typed_id].unscaling;
    const bool isSound = std::abs(stated.linear().determinant() - 1) < 1e-2;
    mapping.whole = binds_[top.typed_id].value_or(isSound ? stated : worldOf(top)) * toJoint(*guide);
    for (const ufbx_skin_cluster* cluster : skin.clusters) {
      std::optional<Transform>& bind = binds_[cluster->bone_node->typed_id];
      const Transform into = toJoint(*cluster);
      if (!bind && isInvertible(into)) bind = mapping.whole * into.inverse();
      mapping.joints.push_back(slots_[cluster->bone_node->typed_id]);
      mapping.toBind.push_back(bind ? *bind * into : mapping.whole);
    }
    return mapping;
  }

  void addMesh(const ufbx_node& node) {
    NodeMapping& mapping = mappings_[node.typed_id];
    const ufbx_skin_deformer* skin = skinOf(node);
    const MeshBinding target =
        skin != nullptr ? bindMesh(node, *skin)
                        : MeshBinding{mapping.scaling * toTransform(node.geometry_to_node), {}, {}, {}};
    Json mesh = readMesh(document_, node, target, materials_);
    if (mesh.is_null() || mapping.node < 0) return;
    mapping.meshNode = mapping.node;
    if (skin != nullptr && mapping.moves) {
      Json added;
      added["name"] = textOf(node.name) + "_mesh";
      mapping.meshNode = attach(std::move(added), -1);
    }
    const int index = append(document_.json, "meshes", std::move(mesh));
    Json& holder = document_.json["nodes"][mapping.meshNode];
    holder["mesh"] = index;
    if (skin != nullptr) holder["skin"] = skins_[skin->clusters[0]->bone_node->typed_id];
  }

  // A joint that holds no mesh keeps its offset from the nearest one above it that does, or else the first.
  void addSkin(int number) {
    std::vector<Transform> shifts(scene_.nodes.count, Transform::Identity());
    for (const ufbx_node* joint : joints_) {
      const std::optional<Transform>& bind = binds_[joint->typed_id];
      if (!bind || skins_[joint->typed_id] != number || !isInvertible(worldOf(*joint))) continue;
      shifts[scene_.root_node->typed_id] = *bind * worldOf(*joint).inverse();
      break;
    }
    std::vector<Eigen::Matrix4f> inverseBinds;
    Json skin;
    for (const ufbx_node* node : scene_.nodes) {
      if (node->parent == nullptr) continue;
      const std::optional<Transform>& bind = binds_[node->typed_id];
      Transform& shift = shifts[node->typed_id] = shifts[node->parent->typed_id];
      if (bind && isInvertible(worldOf(*node))) shift = *bind * worldOf(*node).inverse();
      if (slots_[node->typed_id] < 0 || skins_[node->typed_id] != number) continue;
      Eigen::Matrix4f& inverse = inverseBinds.emplace_back();
      inverse = (shift * worldOf(*node)).inverse().matrix().cast<float>();
      if (!inverse.allFinite()) inverse.setIdentity();
      append(skin, "joints", mappings_[node->typed_id].node);
    }
    skin["inverseBindMatrices"] = addAccessor(document_, toBytes(inverseBinds), gl::kFloat, 16);
    append(document_.json, "skins", std::move(skin));
  }

  const ufbx_scene& scene_;
  Document document_;
  MaterialReader materials_;
  std::vector<const ufbx_node*> joints_;
  // By node.
  std::vector<NodeMapping> mappings_;
  std::vector<int> skins_;
  std::vector<int> slots_;  // in that skin
  std::vector<std::optional<Transform>> binds_;
};

}  // namespace
}  // namespace fbx

Document readFbx(std::span<const uint8_t> file, const std::string& name, SideFiles& files,
                 const EmbedPicture& embed) {
  const fbx::Scene scene = fbx::parse(file);
  return fbx::SceneReader(*scene, files, embed).read(name);
}

}  // namespace marrow
