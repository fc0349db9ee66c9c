#include <set>

#include "support/bodies.h"
#include "support/soundness.h"
#include "tokens/consensus.h"
#include "tokens/generate.h"
#include "tokens/tidy.h"
#include "tokens/transcribe.h"

namespace marrow::test {
namespace {

Candidates allTrunk(const Solid& solid, const FittedSkeleton& guess) {
  const Cloud cloud = sampleBody(solid);
  const auto points = static_cast<Eigen::Index>(cloud.patches.size() * cloud.patches[0].points.size());
  const LabelTable labels = LabelChances::Unit(indexOf(SurfaceLabel::kTrunk)).replicate(1, points);
  return findCandidates(solid, guess, cloud, labels);
}

struct Dog {
  Solid solid = buildSolid(dog(), {.voxels = 8000});
  FittedSkeleton guess = fitSkeleton(solid);
  Candidates candidates = allTrunk(solid, guess);

  // The geometric skeleton in body space.
  [[nodiscard]] Skeleton skeleton() const {
    Skeleton moved = guess.skeleton;
    for (Joint& joint : moved)
      joint.position = solid.proxy.frame.then(candidates.frame).enter(joint.position);
    return moved;
  }
};

const Dog& theDog() {
  static const Dog made;
  return made;
}

// Runs a sampler to its end on logits from `next`.
template <class Next>
Sampler babble(const Sampling& sampling, Next next) {
  Sampler sampler(theDog().candidates, sampling);
  while (!sampler.isDone()) {
    Tensor logits{{},
                  std::vector<float>(static_cast<size_t>(sampling.count) * vocabularyOf(Slot::kDone).first)};
    for (size_t index = 0; index < logits.values.size(); ++index)
      logits.values[index] = next(static_cast<int>(index) % vocabularyOf(Slot::kDone).first);
    sampler.accept({{"logits", logits}});
  }
  return sampler;
}

KnownRig known(const Skeleton& skeleton, std::mt19937& random) {
  KnownRig rig{skeleton, {}, {}};
  for (const Joint& joint : skeleton) {
    rig.organs.push_back(joint.name.starts_with("leg") ? Organ::kLeg : Organ::kSpine);
    rig.skin.push_back(static_cast<Token>(random() % kFsqVocabulary));
  }
  return rig;
}

int nearestJoint(const Skeleton& skeleton, const Vec3& point) {
  const auto gap = [&](const Joint& joint) { return (joint.position - point).norm(); };
  return static_cast<int>(std::ranges::min_element(skeleton, {}, gap) - skeleton.begin());
}

}  // namespace

TEST_CASE("candidates lie inside the body, and reach every part of it") {
  const auto& [solid, guess, candidates] = theDog();
  CHECK(candidates.mirrored);
  CHECK(std::ranges::all_of(candidates.features.values, [](float value) { return std::abs(value) < 10; }));
  Skeleton positions;
  for (const Vec3& point : candidates.positions) {
    CHECK(solid.depthAt(candidates.frame.leave(point)) > 0);
    positions.push_back({.name = "", .position = point});
  }
  for (const Vec3& position : solid.proxy.mesh.positions) {
    const Vec3 point = candidates.frame.enter(position);
    REQUIRE((positions[nearestJoint(positions, point)].position - point).norm() < 0.15f);
  }
}

TEST_CASE("whatever the logits, every sample is one named tree inside the body") {
  const auto& [solid, guess, candidates] = theDog();
  for (uint32_t seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    const std::array<float, 8> oddities{NAN, INFINITY, -INFINITY, 0, 3, -3, 1, -1};
    const Sampler sampler = babble({.count = 2, .seed = seed, .wanted = 20}, [&](int word) {
      if (seed < 2) return oddities[seed];
      if (seed == 2) return oddities[random() % oddities.size()];
      return word == kEndToken ? static_cast<float>(seed) : static_cast<float>(random() % 100) / 25;
    });
    for (const GeneratedRig& rig : rankSamples(solid, sampler, guess)) {
      const Skeleton& skeleton = rig.fitted.skeleton;
      expectSound(skeleton);
      CHECK(rig.skin.size() == skeleton.size());
      for (int joint = 0; joint < std::ssize(skeleton); ++joint) {
        REQUIRE(skeleton[joint].deforms == (std::ranges::count(skeleton, joint, &Joint::parent) > 0));
        REQUIRE(solid.depthAt(solid.proxy.frame.enter(skeleton[joint].position)) > 0);
      }
    }
  }
}

TEST_CASE("a seed decides the samples") {
  const auto tokens = [](uint32_t seed) {
    return babble({.seed = seed}, [](int word) { return word == kEndToken ? 4.0f : 0.0f; })
        .sequences()[0]
        .tokens();
  };
  CHECK(tokens(1) == tokens(1));
  CHECK(tokens(1) != tokens(2));
}

TEST_CASE("a rig comes back from its sequence, in any order of siblings") {
  std::set<std::vector<int>> orders;
  for (uint32_t seed = 0; seed < 20; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Candidates candidates = theDog().candidates;
    candidates.mirrored = seed % 2 == 0;
    KnownRig rig = known(theDog().skeleton(), random);
    const float sway = 0.01f * static_cast<float>(seed % 4);
    for (Joint& joint : rig.skeleton) joint.position.y() += sway * std::sin(20 * joint.position.z());
    const Transcript transcript = transcribe(candidates, rig, {.seed = seed, .order = 1});
    orders.insert(transcript.sources);
    CHECK((transcript.sources.size() < rig.skeleton.size()) == candidates.mirrored);

    Grammar again(candidates);
    for (const int token : transcript.grammar.tokens()) again.push(token);
    REQUIRE(again.slot() == Slot::kDone);
    const Draft draft = readDraft(again);
    REQUIRE(draft.skeleton.size() == rig.skeleton.size());
    for (size_t index = 0; index < draft.skeleton.size(); ++index) {
      const Joint& joint = draft.skeleton[index];
      const int source = nearestJoint(rig.skeleton, joint.position);
      REQUIRE((rig.skeleton[source].position - joint.position).norm() < 0.012f);
      CHECK(joint.deforms == rig.skeleton[source].deforms);
      CHECK(draft.organs[index] == rig.organs[source]);
      if (joint.parent >= 0)
        CHECK(nearestJoint(rig.skeleton, draft.skeleton[joint.parent].position) ==
              rig.skeleton[source].parent);
      const int written = draft.written[index];
      if (joint.deforms) CHECK(again.joints()[written].skin == rig.skin[transcript.sources[written]]);
    }
  }
  CHECK(orders.size() > 5);
}

TEST_CASE("the grammar refuses what would not be a tree") {
  Grammar grammar(theDog().candidates);
  CHECK_THROWS_AS(grammar.push(kEndToken), std::invalid_argument);
  grammar.push(5);
  CHECK_FALSE(grammar.allows(1));  // a root that is a tip
  while (grammar.slot() != Slot::kCandidate) grammar.push(0);
  for (const int token : {5, kEndToken, -1, kEndToken + 1}) CHECK_FALSE(grammar.allows(token));
}

TEST_CASE("whatever the logits, a sequence has no limbs that its anatomy lacks") {
  for (uint32_t seed = 0; seed < 12; ++seed) {
    CAPTURE(seed);
    std::mt19937 random(seed);
    Candidates candidates = theDog().candidates;
    candidates.anatomy = Anatomy{.legPairs = static_cast<int>(seed % 3)};
    Grammar grammar(candidates);
    while (grammar.slot() != Slot::kDone) {
      const auto token = static_cast<int>(random() % (kEndToken + 1));
      if (grammar.allows(token)) grammar.push(token);
    }
    CHECK(grammar.anatomy().legPairs <= candidates.anatomy->legPairs);
    CHECK_FALSE(grammar.anatomy().hasWings);
    CHECK_FALSE(grammar.anatomy().hasTentacles);
  }
}

TEST_CASE("a stray joint moves towards the other samples, and a long back is divided") {
  const auto& [solid, guess, candidates] = theDog();
  std::mt19937 random(0);
  Draft draft = readDraft(transcribe(candidates, known(theDog().skeleton(), random)).grammar);
  const std::vector<Skeleton> voters(3, draft.skeleton);
  draft.skeleton[1].position.y() += 0.02f;
  const float before = gapBetween(draft.skeleton, voters[0]);
  drawTowards(solid, candidates, voters, draft);
  CHECK(gapBetween(draft.skeleton, voters[0]) < 0.5f * before);

  divideTrunk(solid, candidates.frame, 0.01f, draft);
  CHECK(draft.skeleton.size() > voters[0].size());
  CHECK(nameCreature(draft) == "quadruped");
  expectSound(draft.skeleton);
}

TEST_CASE("a head keeps two twigs, and ends at its face") {
  const auto& [solid, guess, candidates] = theDog();
  Draft draft;
  const auto add = [&](int parent, Organ organ, float height, bool deforms) {
    draft.skeleton.push_back({.name = "",
                              .parent = parent,
                              .position = candidates.positions[0] + height * Vec3::UnitY(),
                              .deforms = deforms});
    draft.organs.push_back(organ);
    draft.twins.push_back(-1);
    draft.written.push_back(0);
  };
  add(-1, Organ::kSpine, -0.01f, true);
  add(0, Organ::kHead, 0, true);
  for (int twig = 1; twig <= 5; ++twig) {
    add(1, twig == 1 ? Organ::kJaw : Organ::kWing, 0.01f, true);
    add(2 * twig, draft.organs.back(), 0.02f * static_cast<float>(twig), false);
  }
  thinHead(draft);
  closeHead(solid, candidates.frame, draft);
  CHECK(nameCreature(draft) == "legless");
  REQUIRE(draft.skeleton.size() == 9);
  CHECK(draft.skeleton[2].name == "head_end");
  CHECK(draft.skeleton[2].position.z() > draft.skeleton[1].position.z());
  CHECK(draft.skeleton[6].position.y() == doctest::Approx(candidates.positions[0].y() + 0.08f));
}

TEST_CASE("each reward falls with its own fault") {
  const auto& [solid, guess, candidates] = theDog();
  const Skeleton good = theDog().skeleton();
  const auto wanted = static_cast<float>(candidates.guessedJoints);
  const auto after = [&](auto spoil) {
    Skeleton spoilt = good;
    spoil(spoilt);
    return rewardsOf(solid, candidates, {spoilt, std::vector(spoilt.size(), Organ::kSpine), {}, {}}, wanted);
  };
  const Rewards best = after([](Skeleton& /*skeleton*/) {});
  const auto isLeg = [](const Joint& joint) { return joint.name.starts_with("leg"); };
  const auto firstLeg = std::ranges::find_if(good, isLeg) - good.begin();
  const auto lastLeg =
      std::ranges::find(
          good, good.back().name.substr(0, 5) + "2" + good.back().name.substr(good.back().name.size() - 2),
          &Joint::name) -
      good.begin();

  const Rewards legless = after([&](Skeleton& skeleton) { skeleton.resize(firstLeg); });
  CHECK(legless.coverage < best.coverage);
  CHECK(legless.count < 0.6f);
  CHECK(best.count == 1);
  const Rewards crossed =
      after([&](Skeleton& skeleton) { skeleton.at(lastLeg).parent = static_cast<int>(firstLeg) + 2; });
  CHECK(crossed.containment < best.containment);
  CHECK(crossed.smoothness < best.smoothness);
  CHECK(best.labels > 0.99f);
  CHECK(rewardsOf(solid, candidates, {good, std::vector(good.size(), Organ::kLeg), {}, {}}, wanted).labels ==
        0);
  const Rewards lopsided =
      after([&](Skeleton& skeleton) { skeleton[firstLeg + 1].position = good[firstLeg].position; });
  CHECK(lopsided.symmetry < best.symmetry);
  const Rewards crowded = after([](Skeleton& skeleton) {
    for (Joint& joint : skeleton) joint.position *= 0.05f;
  });
  CHECK(crowded.sparsity < best.sparsity);
  for (const Rewards& worse : {legless, crossed, lopsided, crowded}) CHECK(worse.total() < best.total());
}

}  // namespace marrow::test
