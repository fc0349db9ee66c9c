#pragma once

#include "asset/inheritance.h"
#include "geometry/error.h"
#include "pipeline/body.h"
#include "pipeline/model_file.h"
#include "pipeline/rig.h"
#include "pose/poser.h"

namespace marrow {

struct BlendShape {
  std::string name;
  float weight = 0;  // the file's default
};

struct ModelSummary {
  size_t vertexCount = 0;
  size_t triangleCount = 0;
  bool hasSkeleton = false;
  bool hasSavedWork = false;
  std::vector<BlendShape> shapes;
  std::vector<std::string> jointNames;  // of the file's skins
  int characterCount = 1;
  int character = 0;  // that was opened, from zero
};

// An opened file, and a cache of what has been computed from it. It holds no rig: each operation brings one.
class Model {
 public:
  using HostNotices = std::function<Notices()>;

  // `hostNotices` is called once the file has been read, for those of finding and unpacking it.
  explicit Model(ModelFile file, const HostNotices& hostNotices = {});
  Model(const Model&) = delete;

  [[nodiscard]] const Asset& asset() const { return asset_; }
  [[nodiscard]] const Notices& notices() const { return notices_; }
  [[nodiscard]] bool isSplats() const { return scan_.has_value(); }
  // Whether the caller gave bare arrays, and keeps the mesh that is drawn.
  [[nodiscard]] bool isArrays() const { return isArrays_; }
  [[nodiscard]] bool hasJoints() const;
  // The file's own skeleton. Throws NO_SKELETON when it has none.
  const OwnSkin& ownSkin();

  // The mesh as a viewer shows it.
  Body& body() { return shown_; }
  // The mesh in the bind pose of the file's own skeleton.
  Body& bodyInOwnBindPose();
  // The mesh in a rig's bind pose, with its cuts. Valid until this is called for a rig that was moved or cut
  // otherwise.
  Body& body(const Rig& rig);
  // The world transforms of the nodes that gave that mesh, before the rig's move.
  std::span<const Transform> nodeTransforms(const Rig& rig);

  // What a rig whose joints are not the file's own takes over from those. None for a file without joints.
  std::optional<Inheritance> inheritance(const Rig& rig);

  // Valid until the next call. The last is kept, because dragging a joint needs it for every frame.
  const Poser& poser(const Rig& rig);

  // Sets what follows from a rig's joints: its twists, limbs and trunk, and the report's count.
  void analyseJoints(Rig& rig);
  // Renames the joints whose names other nodes have. Returns notices of what replacing the file's rig loses.
  Notices makeNamesUnique(Rig& rig);

 private:
  bool isArrays_;
  Asset asset_;
  Notices notices_;
  std::optional<Scan> scan_;
  Body shown_;
  std::optional<OwnSkin> ownSkin_;
  std::optional<Body> inOwnBindPose_;
  // Of the last rig that had a mesh of its own.
  MeshChanges changes_;
  std::vector<Vec3> movedPositions_;
  Mesh changedMesh_;
  std::optional<Body> changed_;
  std::optional<Poser> poser_;
};

ModelSummary summarise(const Model& model);

// Three numbers a vertex, and three vertices a triangle.
struct MeshArrays {
  std::vector<float> positions;
  std::vector<uint32_t> indices;
};

// The mesh that a rig's weights are for, in its bind pose. Without one, the model's.
MeshArrays readMesh(Model& model, const std::optional<Rig>& rig);

}  // namespace marrow
