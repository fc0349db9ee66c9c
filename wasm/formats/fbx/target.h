#pragma once

#include <set>

#include "asset/own_skin.h"
#include "formats/fbx/record.h"
#include "formats/fbx/write.h"
#include "geometry/notice.h"
#include "gltf/material.h"

// What the parts of the FBX writer share.
namespace marrow::fbx {

// A joint, or an empty node: a socket, or one that moves a mesh without a skin.
struct Bone {
  Id id = 0;  // zero for a tip that is left out
  int node = 0;
  int parent = -1;  // among the bones
  bool isJoint = true;
  std::string name;
  Transform bind;       // in the file's space
  Transform unscaling;  // from the bone's space to its node's
};

// One file as it is written.
struct Target {
  const FbxOptions& options;
  Asset asset;
  OwnSkin own;  // of every character
  Weights weights;
  Transform toFile;  // from model space
  Scene scene;
  std::vector<Bone> bones;                  // the joints, and then the empty nodes
  std::map<int, std::vector<Id>> channels;  // by a mesh's node: one for each morph target
  std::set<Notice> notices;
};

// By columns.
inline std::vector<double> numbersOf(const Transform& transform) {
  return {transform.data(), transform.data() + 16};
}

class MaterialWriter {
 public:
  explicit MaterialWriter(Target& target) : target_(target) {}

  // Of one of the document's, or of a plain one for -1.
  Id use(int material);
  // FBX has no transform of a texture that engines honour, so a material's goes into the UVs.
  [[nodiscard]] UvMap uvMapOf(int material) const;

 private:
  [[nodiscard]] const Json& jsonOf(int material) const;
  std::optional<int> imageOf(const Json& reference);
  void attach(Id material, const char* property, const Json& reference, const Picture& picture,
              const std::string& name);
  // Returns whether the bake's factor is in the map.
  bool addMap(Id material, std::initializer_list<const char*> properties, const Json& reference,
              const MapBake& bake, const std::string& name);
  void addPhysicalShader(Id material, const std::string& name);

  Target& target_;
  std::map<int, Id> used_;
  std::map<int, std::pair<Id, std::string>> videos_;  // by picture, with the file's name
  std::set<std::string> fileNames_;
};

std::string uvSetName(int set);

// Sets the target's joints, weights and bones.
void findBones(Target& target);

// Writes one placement's geometry, any skin and its blend shapes, under its model.
void writeMesh(Target& target, const Placement& placement, Id model, const std::string& name, bool hasSkin,
               MaterialWriter& materials);

}  // namespace marrow::fbx
