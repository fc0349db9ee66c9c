#pragma once

#include <ufbx/ufbx.h>

#include <map>

#include "formats/fbx/read.h"
#include "gltf/node_tree.h"

// What the parts of the FBX reader share.
namespace marrow::fbx {

constexpr size_t kMaxUvSets = 4;

inline std::string textOf(const ufbx_string& text) {
  return {text.data, text.length};
}

inline Eigen::Vector3d toVector(const ufbx_vec3& vector) {
  return {vector.x, vector.y, vector.z};
}

inline Transform toTransform(const ufbx_matrix& matrix) {
  return Transform(Eigen::Matrix<double, 3, 4>(matrix.v));
}

class MaterialReader {
 public:
  MaterialReader(Document& document, const ufbx_scene& scene, SideFiles& files, const EmbedPicture& embed);

  // Returns its index in the document. A texture that names a UV set finds it in the mesh that comes first.
  int use(const ufbx_material& material, const ufbx_mesh& mesh);
  // Whether a mesh's colours show under this material, which may be null.
  [[nodiscard]] bool showsColours(const ufbx_material* material, const ufbx_mesh& mesh) const;

 private:
  Json convert(const ufbx_material& material, const ufbx_mesh& mesh);
  void addColour(const ufbx_material& material, const ufbx_mesh& mesh, Json& json);
  void addFinish(const ufbx_material& material, const ufbx_mesh& mesh, Json& pbr);
  // Null for no texture, and for one that cannot be had.
  Json refer(const ufbx_texture* given, const ufbx_mesh& mesh);
  Json refer(const ufbx_texture* given, const ufbx_mesh& mesh, const std::optional<Picture>& picture);
  std::optional<Picture> pictureOf(const ufbx_texture* given);

  Document& document_;
  SideFiles& files_;
  const EmbedPicture& embed_;
  bool isMarrows_;
  bool holdsPbr_;  // whether Phong's terms stand for roughness and metalness, as Blender has them
  std::map<const ufbx_material*, int> used_;
  std::map<std::string, std::optional<Picture>> pictures_;
};

// Where a mesh's vertices go.
struct MeshBinding {
  Transform whole = Transform::Identity();  // for a vertex without weights
  const ufbx_skin_deformer* skin = nullptr;
  std::vector<uint16_t> joints;   // by cluster
  std::vector<Transform> toBind;  // by cluster
};

// A mesh's blend shapes, in the order of its morph targets.
std::vector<const ufbx_blend_channel*> channelsOf(const ufbx_mesh& mesh);

// A node's mesh as glTF; null if it has no faces.
Json readMesh(Document& document, const ufbx_node& node, const MeshBinding& binding,
              MaterialReader& materials);

// An FBX node as the document has it.
struct NodeMapping {
  int node = -1;
  int meshNode = -1;    // where its mesh is
  bool moves = true;    // false for a skinned mesh, which only its joints move
  Transform scaling;    // what is left of its world transform once translation and rotation are taken out
  Transform unscaling;  // the inverse
};

// `mappings` has an entry for each of the scene's nodes. `name` is the file's, for a take without a useful
// one.
void readTakes(Document& document, const ufbx_scene& scene, std::span<const NodeMapping> mappings,
               const std::string& name);

}  // namespace marrow::fbx
