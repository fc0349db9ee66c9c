#include "discovery/observations.h"

#include "solver/losses.h"

namespace marrow {
namespace {

// Weights relative to a frame's cost, which is half its mean squared residual.
constexpr float kContact = 1e-3f;
constexpr float kContactTolerance = 0.01f;
constexpr float kRoam = 0.04f;        // a move from the centre line that costs half a joint
constexpr float kFaintSpring = 0.1f;  // of a joint's price

// Balls that are apart in the bind pose stay apart.
void addContacts(const GatedRig& rig, std::span<const Vec3> posed, std::span<Loss> losses, float weight) {
  const size_t first = rig.vertexCount();
  for (size_t ball = first; ball < posed.size(); ++ball) {
    for (size_t other = first; other < posed.size(); ++other) {
      const float reach = rig.radii[ball - first] + rig.radii[other - first];
      const Vec3 apart = posed[ball] - posed[other];
      if (apart.norm() >= reach || (rig.points[ball].rest - rig.points[other].rest).norm() < 1.5f * reach)
        continue;
      const Vec3 away = apart.normalized();
      losses[ball].add(heightLoss(posed[ball], away, away.dot(posed[other]) + reach, kContactTolerance),
                       weight);
    }
  }
}

float totalOf(const Observations& observations, const GatedRig& rig, Evidence& frame, const Pose& pose) {
  float total = 0;
  for (const Loss& loss :
       lossesOf(observations, rig, frame, posePoints(rig.points, bonesOf(rig.skeleton, pose))))
    total += loss.cost;
  return total;
}

// Each joint is held near the middle of the body, and to its twin's mirror image.
Quadratic holdJoints(const Observations& observations, const GatedRig& rig) {
  const Eigen::Index count = std::ssize(rig.skeleton);
  Quadratic hold{0, Eigen::VectorXf::Zero(3 * count), Eigen::MatrixXf::Zero(3 * count, 3 * count)};
  for (Eigen::Index joint = 0; joint < count; ++joint) {
    const Candidate& own = rig.candidates[joint];
    const Vec3& position = rig.skeleton[joint].position;
    const float stiffness = observations.price / std::pow(kRoam, 2.0f);
    hold.addSpring(joint, own.home - position, joint == 0 ? 1e6f * stiffness : stiffness);
    if (own.twin < 0) continue;
    const Vec3 strayed = rig.skeleton[own.twin].position - rig.candidates[own.twin].home;
    hold.addSpring(joint, own.home + Vec3(-strayed.x(), strayed.y(), strayed.z()) - position, stiffness);
  }
  return hold;
}

}  // namespace

Observations::Observations(const Mesh& mesh)
    : areas(mesh.positions.size(), 0.1f / static_cast<float>(mesh.positions.size())),
      neighbours(areas.size()) {
  const float total = surfaceArea(mesh);
  for (const Triangle& triangle : mesh.triangles) {
    for (size_t corner = 0; corner < 3; ++corner) {
      areas[triangle[corner]] += 0.3f * areaVector(mesh, triangle).norm() / total;
      std::vector<uint32_t>& around = neighbours[triangle[corner]];
      for (const uint32_t other : triangle) {
        if (other != triangle[corner] && std::ranges::count(around, other) == 0) around.push_back(other);
      }
    }
  }
  for (const Vec3& position : mesh.positions) floor = std::min(floor, position.y());
}

std::vector<Loss> lossesOf(const Observations& observations, const GatedRig& rig, Evidence& frame,
                           std::span<const Vec3> posed) {
  std::vector<Loss> losses = frame.losses(posed);
  // Against exact frames the penalties only break ties.
  const float weight = observations.isExact ? kContact / 100 : kContact;
  addContacts(rig, posed, losses, weight);
  const auto lowest = std::ranges::min_element(posed, {}, [](const Vec3& point) { return point.y(); });
  losses[lowest - posed.begin()].add(
      heightLoss(*lowest, Vec3::UnitY(), observations.floor, kContactTolerance), weight);
  return losses;
}

Quadratic costOf(const Observations& observations, const GatedRig& rig, Evidence& frame, const Pose& pose,
                 bool movesJoints) {
  const Bones bones = bonesOf(rig.skeleton, pose);
  const std::vector<Loss> losses = lossesOf(observations, rig, frame, posePoints(rig.points, bones));
  Quadratic cost = linearise(rig.skeleton, bones, rig.points, losses, movesJoints);
  // A weak spring regularises the rotations that nothing else constrains.
  const float stiffness = kFaintSpring * observations.price / static_cast<float>(observations.frames.size());
  const float total = cost.cost;
  for (Eigen::Index joint = 1; joint < std::ssize(pose.rotations); ++joint)
    cost.addSpring(joint, -vectorOf(pose.rotations[joint]), stiffness);
  cost.addSpring(0, Vec3::Zero(), stiffness);
  cost.addSpring(std::ssize(pose.rotations), Vec3::Zero(), stiffness);
  cost.cost = total;
  return cost;
}

float settlePose(const Observations& observations, const GatedRig& rig, Evidence& frame, Pose& pose,
                 int steps) {
  float total = 0;
  for (int step = 0; step < steps; ++step) {
    Quadratic cost = costOf(observations, rig, frame, pose);
    const float before = total = cost.cost;
    for (const float damping : {0.0f, 1e-3f, 0.03f, 1.0f}) {
      if (total != before) break;
      cost.hessian.diagonal() *= 1 + damping;
      Pose trial = stepped(pose, Solver(cost.hessian).solve(cost.force));
      if (const float after = totalOf(observations, rig, frame, trial); after < 1.02f * before)
        std::tie(total, pose) = std::pair(after, std::move(trial));
    }
    if (total > 0.9f * before) break;
  }
  return total;
}

// The poses are eliminated frame by frame (the Schur complement), as in bundle adjustment.
void stepJoints(const Observations& observations, GatedRig& rig) {
  constexpr float longestMove = 0.05f;
  const Eigen::Index positionCount = 3 * std::ssize(rig.skeleton);
  const Eigen::Index poseCount = positionCount + 3;
  Quadratic joints = holdJoints(observations, rig);
  std::vector<std::pair<Solver, Eigen::MatrixXf>> eliminated;
  for (size_t frame = 0; frame < observations.frames.size(); ++frame) {
    const Quadratic cost = costOf(observations, rig, *observations.frames[frame], rig.poses[frame], true);
    Eigen::MatrixXf coupling(poseCount, positionCount + 1);
    coupling << cost.hessian.topRightCorner(poseCount, positionCount), cost.force.head(poseCount);
    const Solver solver(cost.hessian.topLeftCorner(poseCount, poseCount));
    const Eigen::MatrixXf whitened = solver.whiten(coupling);
    const Eigen::MatrixXf taken = whitened.transpose() * whitened;
    joints.hessian += 1.0001f * cost.hessian.bottomRightCorner(positionCount, positionCount) -
                      taken.topLeftCorner(positionCount, positionCount);
    joints.force += cost.force.tail(positionCount) - taken.col(positionCount).head(positionCount);
    eliminated.emplace_back(solver, std::move(coupling));
  }
  Eigen::VectorXf moves = Solver(joints.hessian).solve(joints.force);
  if (!moves.allFinite()) return;
  for (Eigen::Index joint = 0; 3 * joint < positionCount; ++joint) {
    auto move = moves.segment<3>(3 * joint);
    move /= std::max(1.0f, move.norm() / longestMove);
    rig.skeleton[joint].position += move;
  }
  for (size_t frame = 0; frame < eliminated.size(); ++frame) {
    const auto& [solver, coupling] = eliminated[frame];
    const Eigen::VectorXf step =
        solver.solve(coupling.col(positionCount) - coupling.leftCols(positionCount) * moves);
    rig.poses[frame] = stepped(rig.poses[frame], step / std::max(1.0f, step.cwiseAbs().maxCoeff()));
  }
}

}  // namespace marrow
