#include "skin/bones.h"

#include "geometry/error.h"

namespace marrow {
namespace {

// A joint farther out than this many body sizes is treated as if it were there.
constexpr float kMostStray = 100;

// glTF stores no bone lengths, so a last joint's bone runs on through the middle of what lies ahead.
Segment lastBone(const Solid& solid, const Vec3& parent, const Vec3& joint) {
  return {joint, (joint + solid.exitPoint(joint, joint - parent)) / 2};
}

}  // namespace

std::vector<Bone> findBones(const Solid& solid, const Skeleton& skeleton) {
  const float limit = kMostStray * solid.size;
  std::vector<Vec3> places;
  std::vector<Bone> bones;
  for (const Joint& joint : skeleton) {
    const Vec3 place =
        places.emplace_back(solid.proxy.frame.enter(joint.position).cwiseMax(-limit).cwiseMin(limit));
    if (joint.parent >= 0) bones[joint.parent].segments.push_back({places[joint.parent], place});
    bones.push_back({static_cast<int>(bones.size()), {}});
  }
  for (Bone& bone : bones) {
    const int parent = skeleton[bone.joint].parent;
    const Vec3& place = places[bone.joint];
    if (bone.segments.empty())
      bone.segments.push_back(lastBone(solid, parent < 0 ? place : places[parent], place));
  }
  std::erase_if(bones, [&](const Bone& bone) { return !skeleton[bone.joint].deforms; });
  if (bones.empty()) {
    throw Error(
        "NO_SKELETON",
        "its skeleton has no joint that can hold weight. Add a bone, or fit a new skeleton with rig.");
  }
  return bones;
}

}  // namespace marrow
