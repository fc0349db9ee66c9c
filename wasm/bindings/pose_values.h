#pragma once

#include <map>

#include "bindings/values.h"
#include "pose/poser.h"
#include "rig/correctives.h"

// Copies poses and correctives between JavaScript's plain data and the core's values.
namespace marrow::js {

// By way of its entries, because a joint may be named `constructor` or `__proto__`. Undefined is empty.
std::map<std::string, val> toMap(const val& record);
val fromMap(const std::map<std::string, val>& map);

// For a request's `joints` and `bodyFrame`. Valid until the next call: the last is kept, as a drag asks
// often.
const Poser& poserOf(const val& figure);

// Joints that the skeleton lacks are passed over.
Pose toPose(const val& pose, const Skeleton& skeleton);

// The weights of the model's own shapes, without any for correctives.
std::map<std::string, float> toBlendWeights(const val& pose);

// With its twist bones driven, and its correctives' weights beside the other `shapes`.
val fromPose(Pose pose, const Skeleton& skeleton, std::span<const Corrective> correctives, const val& shapes);

// Each may come without its vertices and shifts.
std::vector<Corrective> toCorrectives(const val& correctives, const Skeleton& skeleton);
val fromCorrectives(std::span<const Corrective> correctives, const Skeleton& skeleton);

}  // namespace marrow::js
