#include "skin/layout.h"

namespace marrow {

Layout::Layout(const Solid& solid, Topology ofSolid, const Skeleton& skeleton)
    : topology(std::move(ofSolid)),
      tree(solid, skeleton),
      bones(findBones(solid, skeleton, tree)),
      boneOf(skeleton.size(), -1) {
  for (size_t index = 0; index < bones.size(); ++index) boneOf[bones[index].joint] = static_cast<int>(index);
  for (const Joint& joint : skeleton) names.push_back(readPartName(joint.name));
}

}  // namespace marrow
