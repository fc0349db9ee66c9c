#include "anatomy/standard_bones.h"
#include "bindings/python/calls.h"
#include "volume/cloud.h"

namespace marrow::python {
namespace {

// `frames` gets a (4, 3) matrix for each view: its origin, then its axes as rows, in model space and units.
void describe(const Solid& solid, const std::vector<CloudView>& views, int count, const std::string& prefix,
              Tensors& reply) {
  for (auto& [name, tensor] : describeClouds(views, count)) reply[prefix + name] = std::move(tensor);
  Tensor& frames = reply[prefix + "frames"] = {{static_cast<int>(views.size()), 4, 3}, {}};
  for (const CloudView& view : views) {
    const Frame frame = solid.proxy.frame.then(view.frame);
    Eigen::Matrix<float, 3, 4> columns;
    columns << frame.origin, frame.unit * frame.axes;
    frames.values.insert(frames.values.end(), columns.data(), columns.data() + columns.size());
  }
}

// The body's cloud, and with the prefix `hand_` one for each wrist and fingertip in `hands`.
Tensors clouds(const Tensors& request) {
  const Solid solid = buildSolid(toMesh(request));
  const Cloud body = sampleBody(solid);
  Tensors reply;
  describe(solid, {{&body, body.frame}}, kBodyPatches, "", reply);

  const std::vector<Vec3> ends = toPoints(request.at("hands"));
  std::vector<Cloud> hands;
  for (size_t wrist = 0; wrist < ends.size(); wrist += 2)
    hands.push_back(
        sampleHand(solid, {solid.proxy.frame.enter(ends[wrist]), solid.proxy.frame.enter(ends[wrist + 1])}));
  std::vector<CloudView> views;
  views.reserve(hands.size());
  for (const Cloud& hand : hands) views.push_back({&hand, hand.frame});
  describe(solid, views, kHandPatches, "hand_", reply);
  return reply;
}

// A tensor under each standard bone's name: its index, its parent's, `along` and `facing`.
Tensors bones(const Tensors& /*request*/) {
  Tensors reply;
  for (const StandardBone& bone : standardBones()) {
    std::vector<float> values{static_cast<float>(reply.size()), static_cast<float>(bone.parent)};
    for (const Vec3& vector : {bone.along, bone.facing})
      values.insert(values.end(), vector.begin(), vector.end());
    reply[bone.name] = {{8}, std::move(values)};
  }
  return reply;
}

}  // namespace

Calls cloudCalls() {
  return {{"clouds", clouds}, {"standard_bones", bones}};
}

}  // namespace marrow::python
