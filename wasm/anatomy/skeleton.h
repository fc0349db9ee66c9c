#pragma once

#include <string>
#include <vector>

#include "geometry/mesh.h"

namespace marrow {

struct Joint {
  std::string name;
  int parent = -1;                                               // precedes this joint; -1 at a root
  Vec3 position = Vec3::Zero();                                  // model space, bind pose
  Eigen::Quaternionf rotation = Eigen::Quaternionf::Identity();  // model space, bind pose
  bool deforms = true;  // false for a tip, which only marks where its parent's bone ends
  int role = -1;        // the standard bone that it is, where a VRM or the user says so
};

using Skeleton = std::vector<Joint>;

}  // namespace marrow
