#pragma once

#include "geometry/frame.h"
#include "geometry/mesh.h"

namespace marrow {

// The body's surface at a bounded size: what analysis runs on, whatever the source's triangle count.
struct Proxy {
  Frame frame;  // from model space to the proxy's, where the body is centred with a longest side of one
  Mesh mesh;    // welded, without specks; a part too thin for triangles survives as collapsed ones
  std::vector<uint32_t> vertexOf;  // for each source vertex, the one that stands for it
  float cell = 0;                  // side of the clusters that vertices were merged in; 0 if only welded
};

// Throws Error NO_SURFACE when the triangles have no area.
Proxy buildProxy(const Mesh& source, size_t maxVertices);

}  // namespace marrow
