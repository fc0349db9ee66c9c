#pragma once

#include <string_view>

#include "pose/limbs.h"
#include "skin/weights.h"

// Morph targets that give back the volume that linear skinning takes from a bent joint.
namespace marrow {

constexpr std::string_view kCorrectivePrefix = "marrow_corrective_";

struct Corrective {
  std::string name;
  int joint = 0;
  Eigen::Quaternionf rotation;     // of the joint, at which the shape has full weight
  std::vector<uint32_t> vertices;  // ascending
  std::vector<Vec3> shifts;        // of those vertices: model space, bind pose

  // 0 to 1, for any rotation of the joint.
  [[nodiscard]] float weightAt(const Eigen::Quaternionf& posed) const;
};

// One for each hinge of a leg or an arm, and two for each shoulder.
std::vector<Corrective> makeCorrectives(const Skeleton& skeleton, const BodyParts& parts, const Mesh& mesh,
                                        const Weights& weights);

}  // namespace marrow
