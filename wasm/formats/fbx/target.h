#pragma once

#include <set>

#include "asset/own_skin.h"
#include "formats/fbx/record.h"
#include "formats/fbx/write.h"
#include "geometry/notice.h"
#include "gltf/material.h"

// What the parts of the FBX writer share.
namespace marrow::fbx {

struct Bone {
  Id id = 0;  // zero for a tip that is left out
  int node = 0;
  Transform bind;       // in the file's space
  Transform unscaling;  // from the bone's space to its node's
};

// One file as it is written.
struct Target {
  const FbxOptions& options;
  Asset asset;
  OwnSkin own;
  Weights weights;
  Transform toFile;  // from model space
  Scene scene;
  std::vector<Bone> bones;                  // by joint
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
  void addTextures(Id material, const Json& json, const std::string& name);

  Target& target_;
  std::map<int, Id> used_;
  std::map<int, std::pair<Id, std::string>> videos_;  // by picture, with the file's name
  std::set<std::string> fileNames_;
};

std::string uvSetName(int set);

// Writes one placement's geometry, skin and blend shapes, under its model.
void writeMesh(Target& target, const Placement& placement, Id model, const std::string& name,
               MaterialWriter& materials);

}  // namespace marrow::fbx
