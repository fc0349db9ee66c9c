#pragma once

#include "geometry/disjoint_sets.h"
#include "volume/solid.h"

namespace marrow {

// A connected piece of the proxy.
struct Shell {
  std::vector<uint32_t> vertices;
  float area = 0;
  Vec3 centre = Vec3::Zero();  // of its area
  float radius = 0;            // about the centre
  float rim = 0;               // the length of its open edges
};

// Two vertices of different shells that nearly touch.
struct Contact {
  uint32_t from;
  uint32_t to;
  float gap;  // 0 to 1, where 1 is the widest that counts
};

// How the proxy's vertices are connected, whatever the skeleton. Lengths are in voxels.
struct Topology {
  std::vector<std::vector<uint32_t>> neighbours;
  std::vector<Vec3> normals;  // short of unit length at a crease, where the direction says less
  std::vector<float> areas;   // never zero
  float area = 0;
  std::vector<uint32_t> shellOf;
  std::vector<Shell> shells;
  std::vector<Contact> contacts;
  std::vector<int> rows;  // of each vertex, in a matrix of its edges and contacts whose factor stays sparse
};

Topology findTopology(const Solid& solid);

}  // namespace marrow
