#pragma once

#include "geometry/mesh.h"
#include "geometry/network.h"

// The native core as models/common/core.py sees it: functions from named tensors to named tensors.
namespace marrow::python {

struct Reply {
  Tensors tensors;
  std::string error;
};

// The body of an `extern "C" Reply* marrow_<name>(const Tensors*)`. No exception may reach Python.
Reply* answer(Tensors (*function)(const Tensors&), const Tensors* request);

std::vector<Vec3> toPoints(const Tensor& tensor);
// From `positions` and `triangles`.
Mesh toMesh(const Tensors& request);

}  // namespace marrow::python
