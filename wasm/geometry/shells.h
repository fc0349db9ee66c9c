#pragma once

#include "geometry/disjoint_sets.h"
#include "geometry/mesh.h"

namespace marrow {

// Groups vertices that triangles connect.
Groups findShells(const Mesh& mesh);

// Marks the vertices of the body proper: all but specks, which are tiny shells that may lie anywhere.
std::vector<bool> findBody(const Mesh& welded);

}  // namespace marrow
