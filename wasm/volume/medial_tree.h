#pragma once

#include "volume/solid.h"

namespace marrow {

struct MedialNode {
  Vec3 position;
  float radius = 0;  // of the largest ball around it that fits
  float volume = 0;  // voxels nearer to it than to any other node
  int parent = -1;   // precedes the node
};

// Centre lines from the middle of the body to every part that sticks out, a node about every voxel.
using MedialTree = std::vector<MedialNode>;

MedialTree traceMedialTree(const Solid& solid);

}  // namespace marrow
