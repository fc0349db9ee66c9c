#include "skeleton/landmarks.h"

#include <utility>

namespace marrow {
namespace {

// The standard bones that the network places, in its order.
std::vector<int> bodyBones() {
  std::vector<int> chosen;
  for (int bone = 0; std::cmp_less(bone, standardBones().size()); ++bone) {
    const std::string& name = standardBones()[bone].name;
    const bool isFinger = name.find("Hand") != std::string::npos && !name.ends_with("Hand");
    if (!isFinger || name.ends_with("Middle4")) chosen.push_back(bone);
  }
  return chosen;
}

}  // namespace

Landmark blend(const Landmark& a, const Landmark& b) {
  const float share = (a.uncertainty * a.uncertainty + 1e-6f) /
                      (a.uncertainty * a.uncertainty + b.uncertainty * b.uncertainty + 2e-6f);
  return {a.position + share * (b.position - a.position), a.facing + share * (b.facing - a.facing),
          std::lerp(a.uncertainty, b.uncertainty, share)};
}

std::array<CloudView, 2> bothWays(const Cloud& body, const Eigen::Matrix3f& bodyFrame) {
  const Frame frame{body.frame.origin, bodyFrame, body.frame.unit};
  const Frame image{frame.origin, bodyFrame * Vec3(-1, 1, 1).asDiagonal(), frame.unit};
  return {{{&body, frame}, {&body, image}}};
}

Tensors describeLabelled(const std::array<CloudView, 2>& views, const LabelTable& labels) {
  Tensors inputs = describeClouds(views, kLandmarkPatches);
  LabelTable ofPatches(kSurfaceLabels, kLandmarkPatches);
  for (Eigen::Index patch = 0; patch < kLandmarkPatches; ++patch)
    ofPatches.col(patch) = labels.middleCols<kPatchPoints>(patch * kPatchPoints).rowwise().mean();
  Tensor& told = inputs["labels"] = {{2, kLandmarkPatches, kSurfaceLabels}, {}};
  for (const LabelTable& view : {ofPatches, mirrored(ofPatches)})
    told.values.insert(told.values.end(), view.data(), view.data() + view.size());
  return inputs;
}

Task<Landmarks> findLandmarks(const Cloud& body, const LabelTable& labels, const Eigen::Matrix3f& bodyFrame,
                              Inference& inference) {
  const std::array<CloudView, 2> views = bothWays(body, bodyFrame);
  const Tensors outputs = co_await inference.run("body", describeLabelled(views, labels));

  const std::vector<int> bones = bodyBones();
  const auto read = [&](int view, int bone) {
    const auto slot = static_cast<int>(std::ranges::find(bones, bone) - bones.begin());
    const Frame& seen = views[view].frame;
    return Landmark{seen.leave(vectorAt(outputs.at("joints"), view, slot)),
                    seen.axes * vectorAt(outputs.at("facings"), view, slot),
                    seen.unit * valueAt(outputs.at("uncertainties"), view, slot)};
  };
  Landmarks landmarks{std::vector<Landmark>(standardBones().size()), {}};
  for (const int bone : bones)
    landmarks.bones[bone] = blend(read(0, bone), read(1, standardBones()[bone].twin));

  const Tensor& parts = outputs.at("parts");
  for (int patch = 0; patch < kLandmarkPatches; ++patch) {
    ExtraChances& chances = landmarks.extras.emplace_back();
    for (int extra = 0; extra < chances.size(); ++extra)
      chances[extra] = (valueAt(parts, 0, patch, extra) + valueAt(parts, 1, patch, extra)) / 2;
  }
  co_return landmarks;
}

}  // namespace marrow
