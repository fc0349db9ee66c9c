#include "asset/sockets.h"

#include <algorithm>

namespace marrow {

std::vector<Socket> readSockets(const Asset& asset, const OwnSkin& own, double armatureScale) {
  std::vector<Socket> sockets;
  for (size_t joint = 0; joint < own.slots.size(); ++joint) {
    const Joint& holder = own.skeleton[joint];
    const Transform axes = compose(holder.position.cast<double>(), holder.rotation.coeffs().cast<double>(),
                                   Eigen::Vector3d::Constant(armatureScale));
    for (const int child : asset.model.nodes[own.nodeOf(joint)].children) {
      const tinygltf::Node& node = asset.model.nodes[child];
      const bool isEmpty =
          node.mesh < 0 && node.camera < 0 && std::ranges::count(own.skin.joints, child) == 0;
      const auto isJoint = [&](int below) { return std::ranges::count(own.skin.joints, below) > 0; };
      if (isEmpty && !node.name.empty() && std::ranges::none_of(node.children, isJoint))
        sockets.push_back({node.name, holder.name, (axes.inverse() * own.worlds[child]).matrix()});
    }
  }
  return sockets;
}

}  // namespace marrow
