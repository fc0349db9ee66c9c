#pragma once

#include <map>
#include <string>

#include "anatomy/skeleton.h"
#include "geometry/mesh.h"
#include "geometry/network.h"
#include "skin/weights.h"

// The native core as models/common/core.py sees it: functions from named tensors to named tensors.
namespace marrow::python {

using Calls = std::map<std::string, Tensors (*)(const Tensors& request)>;

// Each comes from the file of that name.
Calls anatomyCalls();
Calls bodyCalls();
Calls cloudCalls();
Calls pipelineCalls();
Calls skinCalls();
Calls tokenCalls();

std::vector<Vec3> toPoints(const Tensor& tensor);
// From `positions` and `triangles`.
Mesh toMesh(const Tensors& request);
// Each name ends with a zero byte.
std::vector<std::string> toNames(const Tensor& bytes);
// From `names`, `parents`, `joints` and `deforms`.
Skeleton toSkeleton(const Tensors& request);
// As `weight_joints` and `weight_amounts`, each with a row a vertex.
Tensors fromWeights(const Weights& weights);

}  // namespace marrow::python
