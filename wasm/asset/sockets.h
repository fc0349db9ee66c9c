#pragma once

#include "asset/own_skin.h"

namespace marrow {

// An empty node under a joint, to attach things to.
struct Socket {
  std::string name;
  std::string joint;
  Eigen::Matrix4d local = Eigen::Matrix4d::Identity();  // in the space of that joint, at the armature's scale
};

// `armatureScale` is what the joints will have when they are written again.
std::vector<Socket> readSockets(const Asset& asset, const OwnSkin& own, double armatureScale);

}  // namespace marrow
