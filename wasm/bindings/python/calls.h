#pragma once

#include <map>
#include <string>

#include "geometry/mesh.h"
#include "geometry/network.h"

// The native core as models/common/core.py sees it: functions from named tensors to named tensors.
namespace marrow::python {

using Calls = std::map<std::string, Tensors (*)(const Tensors& request)>;

// Each comes from the file of that name.
Calls cloudCalls();
Calls skinCalls();
Calls tokenCalls();

std::vector<Vec3> toPoints(const Tensor& tensor);
// From `positions` and `triangles`.
Mesh toMesh(const Tensors& request);

}  // namespace marrow::python
