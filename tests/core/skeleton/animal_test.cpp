#include "skeleton/animal.h"

#include <doctest/doctest.h>

#include "skeleton/animal_chains.h"
#include "skeleton/landmarks.h"
#include "support/bodies.h"
#include "support/inference.h"

namespace marrow::test {
namespace {

using Places = std::array<float, 4>;  // of each pair of legs, along the body

Vec3 positionOf(const AnimalChain& kind, int slot, const Places& places) {
  const auto step = static_cast<float>(slot % kind.joints);
  if (kind.organ != Organ::kLeg) return {0, 0.3f, 0.03f * step + 0.12f * static_cast<float>(kind.organ)};
  const float side = slot < kind.joints ? 1 : -1;
  return {side * (0.1f + 0.155f * step), 0.45f - 0.11f * step,
          places.at(kind.fewestPairs - 1) * (1 + 0.575f * step)};
}

// The network's answer for a symmetric spider.
Tensors votesFor(const Solid& solid, const Frame& view, const Places& places) {
  Tensors outputs;
  for (int image = 0; image < 2; ++image) {
    for (const AnimalChain& kind : kAnimalChains) {
      for (int slot = 0; slot < (kind.isPaired ? 2 : 1) * kind.joints; ++slot) {
        const Vec3 seen = view.enter(solid.proxy.frame.enter(positionOf(kind, slot, places)));
        std::ranges::copy(seen, std::back_inserter(outputs["joints"].values));
        outputs["uncertainties"].values.push_back(0.05f);
        outputs["presence"].values.push_back(kind.organ == Organ::kLeg || kind.organ == Organ::kTail ? 1 : 0);
      }
    }
  }
  for (auto& [name, tensor] : outputs)
    tensor.shape = {2, static_cast<int>(outputs["presence"].values.size()) / 2};
  return outputs;
}

// With one label all over it.
Skeleton fitSpider(const Places& places, SurfaceLabel label) {
  const Solid solid = buildSolid(spider(), {.voxels = 20000});
  const Cloud cloud = sampleBody(solid);
  Hypothesis seen{Eigen::Matrix3f::Identity(),
                  1,
                  LabelTable::Zero(kSurfaceLabels, kPatchPoints * std::ssize(cloud.patches)),
                  {}};
  seen.labels.row(indexOf(label)).setOnes();
  seen.classes.setConstant(0.1f);
  const Frame view = bothWays(cloud, solid.proxy.frame.axes.transpose())[0].frame;
  const auto answer = [&](const std::string& /*model*/, const Tensors& /*inputs*/) {
    return votesFor(solid, view, places);
  };
  return complete(
             answer,
             [&](Inference& inference) { return fitAnimal(solid, cloud, seen, Plan::Hexapod, inference); })
      .skeleton;
}

}  // namespace

TEST_CASE("a chain that the network sees within a load is left out") {
  const auto tailsIn = [](SurfaceLabel label) {
    return std::ranges::count(fitSpider({-0.13f, 0.2f, -0.02f, 0.09f}, label), "tail_1", &Joint::name);
  };
  CHECK(tailsIn(SurfaceLabel::kTrunk) == 1);
  CHECK(tailsIn(SurfaceLabel::kLeftProp) == 0);
}

TEST_CASE("of eight legs that the network sees, six are kept that each have a limb of their own") {
  // In each, two pairs lie in one limb.
  for (const Places& places :
       {Places{-0.13f, 0.2f, 0.19f, 0.03f}, {-0.13f, 0.2f, -0.12f, 0.03f}, {-0.13f, 0.2f, 0.03f, 0.04f}}) {
    std::vector<float> toes;
    for (const Joint& joint : fitSpider(places, SurfaceLabel::kTrunk)) {
      if (joint.name.starts_with("leg") && joint.name.ends_with("_end_L")) toes.push_back(joint.position.z());
    }
    std::ranges::sort(toes);
    REQUIRE(toes.size() == 3);
    CHECK(toes[1] - toes[0] > 0.25f);
    CHECK(toes[2] - toes[1] > 0.25f);
  }
}

}  // namespace marrow::test
