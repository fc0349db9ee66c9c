#include "skin/bones.h"

#include "geometry/error.h"

namespace marrow {
namespace {

// A joint farther out than this many body sizes is treated as if it were there.
constexpr float kMostStray = 100;
constexpr float kNearBody = 0.02f;  // of the body's size

// glTF stores no bone lengths, so a last joint's bone runs on through the middle of what lies ahead.
Segment lastBone(const Solid& solid, const Vec3& parent, const Vec3& joint) {
  return {joint, (joint + solid.exitPoint(joint, joint - parent)) / 2};
}

// A root out in the open only moves the character about, and its childless joints are handles.
void dropControls(const Solid& solid, const Skeleton& skeleton, std::vector<Bone>& bones) {
  const auto isFloorRoot = [&](int joint) {
    if (skeleton[joint].parent >= 0) return false;
    const Vec3 place = solid.proxy.frame.enter(skeleton[joint].position);
    const auto reach = kNearBody * solid.size;
    return std::ranges::none_of(solid.proxy.mesh.positions,
                                [&](const Vec3& own) { return (own - place).norm() < reach; }) &&
           solid.depthAt(place) == 0;
  };
  std::vector<bool> isControl(skeleton.size());
  for (const Bone& bone : bones) {
    const int parent = skeleton[bone.joint].parent;
    const bool childless = std::ranges::count(skeleton, bone.joint, &Joint::parent) == 0;
    isControl[bone.joint] = parent < 0 ? isFloorRoot(bone.joint) : childless && isControl[parent];
  }
  const auto control = [&](const Bone& bone) -> bool { return isControl[bone.joint]; };
  if (!std::ranges::all_of(bones, control)) std::erase_if(bones, control);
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
  dropControls(solid, skeleton, bones);
  if (bones.empty()) {
    throw Error(
        "NO_SKELETON",
        "Its skeleton has no joint that can hold weight. Add a bone, or fit a new skeleton with rig.");
  }
  return bones;
}

}  // namespace marrow
