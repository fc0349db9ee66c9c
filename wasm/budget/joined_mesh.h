#pragma once

#include "budget/codecs.h"
#include "gltf/open.h"

namespace marrow {

// The triangles of an asset's meshes as one, so that a budget goes where it is needed and no crack opens
// between two primitives. A mesh counts once, however many nodes show it.
struct JoinedMesh {
  struct Part {
    int mesh = 0;
    int primitive = 0;
    size_t rows = 0;   // of its attributes
    Triangle first{};  // in the joined mesh
  };

  std::vector<Part> parts;
  std::vector<uint32_t> partOf;  // by vertex, like `rowOf`
  std::vector<uint32_t> rowOf;
  // Of a smooth surface that has none, in its own space, and otherwise zero. Its facets were too small to
  // see.
  std::vector<Vec3> normals;
  SimplifierInput input;
};

JoinedMesh joinMeshes(const Asset& asset, std::span<const Placement> placements);

}  // namespace marrow
