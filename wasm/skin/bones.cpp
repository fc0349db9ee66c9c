#include "skin/bones.h"

#include "anatomy/joint_names.h"
#include "geometry/error.h"

namespace marrow {
namespace {

constexpr float kNearBody = 0.02f;  // of the body's size

// glTF stores no bone lengths, so a last joint's bone runs on through the middle of what lies ahead.
Segment lastBone(const Solid& solid, const Vec3& parent, const Vec3& joint) {
  return {joint, (joint + solid.exitPoint(joint, joint - parent)) / 2};
}

// A root out in the open only moves the character about, and its childless joints are handles. So is a joint
// named like one, unless it lies in the body and hangs from a real bone.
void dropControls(const Solid& solid, const Skeleton& skeleton, const JointTree& tree,
                  std::vector<Bone>& bones) {
  const auto isInTheOpen = [&](int joint) {
    const Vec3& position = tree.position(joint);
    const auto reach = kNearBody * solid.size;
    return solid.depthAt(position) == 0 &&
           std::ranges::none_of(solid.proxy.mesh.positions,
                                [&](const Vec3& own) { return (own - position).norm() < reach; });
  };
  // A floor root between feet that touch is not in the open, but nothing lies beyond it, seen from the hips.
  const auto isUnderHips = [&](const Bone& root) {
    return std::ranges::any_of(root.children, [&](int child) {
      const Vec3& position = tree.position(root.joint);
      const Vec3 down = (position - tree.position(child)).normalized();
      return readPartName(skeleton[child].name).part == Part::kHips && !down.isZero() &&
             std::ranges::none_of(solid.proxy.mesh.positions, [&](const Vec3& own) {
               return (own - position).dot(down) > kNearBody * solid.size;
             });
    });
  };
  std::vector<bool> isControl(skeleton.size());
  for (const Bone& bone : bones) {
    const int parent = skeleton[bone.joint].parent;
    const bool childless = std::ranges::count(skeleton, bone.joint, &Joint::parent) == 0;
    const bool named = readPartName(skeleton[bone.joint].name).isHandle;
    isControl[bone.joint] =
        parent >= 0 && isControl[parent]
            ? childless || named
            : ((parent < 0 || named) && isInTheOpen(bone.joint)) || (parent < 0 && isUnderHips(bone));
  }
  const auto control = [&](const Bone& bone) -> bool { return isControl[bone.joint]; };
  if (!std::ranges::all_of(bones, control)) std::erase_if(bones, control);
}

}  // namespace

BonePoint Bone::nearest(const Vec3& point) const {
  BonePoint best{0, segments.front().nearest(point)};
  for (size_t index = 1; index < segments.size(); ++index) {
    const Vec3 foot = segments[index].nearest(point);
    if ((foot - point).squaredNorm() < (best.foot - point).squaredNorm()) best = {index, foot};
  }
  return best;
}

std::vector<Bone> findBones(const Solid& solid, const Skeleton& skeleton, const JointTree& tree) {
  std::vector<Bone> bones;
  for (int joint = 0; joint < tree.size(); ++joint) {
    bones.push_back({joint, {}, {}});
    if (const int parent = tree.parent(joint); parent >= 0) {
      bones[parent].segments.push_back({tree.position(parent), tree.position(joint)});
      bones[parent].children.push_back(joint);
    }
  }
  for (Bone& bone : bones) {
    const int parent = tree.parent(bone.joint);
    const Vec3& position = tree.position(bone.joint);
    if (bone.segments.empty())
      bone.segments.push_back(lastBone(solid, parent < 0 ? position : tree.position(parent), position));
  }
  std::erase_if(bones, [&](const Bone& bone) { return !skeleton[bone.joint].deforms; });
  dropControls(solid, skeleton, tree, bones);
  if (bones.empty()) {
    throw Error(
        "NO_SKELETON",
        "Its skeleton has no joint that can hold weight. Add a bone, or fit a new skeleton with rig.");
  }
  return bones;
}

}  // namespace marrow
