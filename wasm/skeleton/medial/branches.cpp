#include "skeleton/medial/branches.h"

#include <algorithm>
#include <tuple>

namespace marrow {
namespace {

constexpr int kProbes = 12;
constexpr float kMirrorTolerance = 0.03f;  // of the body's size
constexpr float kBuildTolerance = 0.45f;   // relative difference in length plus that in thickness

int commonAncestor(const MedialTree& tree, int a, int b) {
  while (a != b) {
    int& later = a > b ? a : b;
    later = tree[later].parent;
  }
  return a;
}

// Both mismatches compare two curves from their tips to where they meet, and are below one for twins.
float mirrorMismatch(const Solid& solid, const Curve& a, const Curve& b) {
  const float length = std::min(a.length(), b.length());
  float gap = 0;
  float offPlane = 0;
  for (int probe = 0; probe < kProbes; ++probe) {
    const Vec3 point = a.at(0.7f * length * static_cast<float>(probe) / kProbes);
    gap += (reflected(point) - b.at(b.nearestArc(reflected(point)))).norm() / kProbes;
    offPlane += std::abs(point.x()) / kProbes;
  }
  const float tipGap = (reflected(a.start()) - b.start()).norm();
  if (offPlane < 1.5f || gap > offPlane) return 1;
  return (gap + tipGap / 4) / (kMirrorTolerance * solid.size);
}

float buildMismatch(const Solid& solid, const Curve& a, const Curve& b) {
  float difference = 0;
  float total = 0;
  for (int probe = 1; probe < kProbes; ++probe) {
    const float share = static_cast<float>(probe) / kProbes;
    const float one = solid.depthAt(a.at(share * a.length()));
    const float other = solid.depthAt(b.at(share * b.length()));
    difference += std::abs(one - other);
    total += std::max(one, other) + 1;
  }
  const float lengths = std::abs(a.length() - b.length()) / std::max({a.length(), b.length(), 1.0f});
  return (lengths + difference / total) / kBuildTolerance;
}

bool isOnMirror(const Solid& solid, const Curve& fromTip) {
  return solid.mirrored &&
         std::abs(fromTip.at(fromTip.length() / 3).x()) < 1.5f + 0.5f * meanRadius(solid, fromTip);
}

}  // namespace

NodePath pathBetween(const MedialTree& tree, int from, int to) {
  const int top = commonAncestor(tree, from, to);
  NodePath path;
  for (; from != top; from = tree[from].parent) path.push_back(from);
  path.push_back(top);
  const auto rise = static_cast<std::ptrdiff_t>(path.size());
  for (; to != top; to = tree[to].parent) path.push_back(to);
  std::reverse(path.begin() + rise, path.end());
  return path;
}

Curve curveAlong(const MedialTree& tree, std::span<const int> path) {
  std::vector<Vec3> points;
  for (const int node : path) points.push_back(tree[node].position);
  return Curve(std::move(points));
}

std::vector<Tip> findTips(const Solid& solid, const MedialTree& tree) {
  std::vector<bool> hasChild(tree.size());
  for (size_t node = 1; node < tree.size(); ++node) hasChild[tree[node].parent] = true;
  std::vector<Tip> tips;
  for (size_t node = 1; node < tree.size(); ++node) {
    if (!hasChild[node]) tips.push_back({static_cast<int>(node)});
  }

  // Mirror images rank from -1 to 0 and so pair first; parts of the same build, as on a posed body, from 0
  // to 1.
  std::vector<std::tuple<float, size_t, size_t>> matches;
  for (size_t a = 0; a < tips.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      const int fork = commonAncestor(tree, tips[a].node, tips[b].node);
      const Curve one = curveAlong(tree, pathBetween(tree, tips[a].node, fork));
      const Curve other = curveAlong(tree, pathBetween(tree, tips[b].node, fork));
      if (const float mismatch = solid.mirrored ? mirrorMismatch(solid, one, other) : 1; mismatch < 1) {
        matches.emplace_back(mismatch - 1, a, b);
      } else if (!isOnMirror(solid, one) && !isOnMirror(solid, other)) {
        matches.emplace_back(buildMismatch(solid, one, other), a, b);
      }
    }
  }
  std::ranges::sort(matches);
  for (const auto& [rank, a, b] : matches) {
    if (rank >= 1 || tips[a].twin >= 0 || tips[b].twin >= 0) continue;
    tips[a].twin = static_cast<int>(b);
    tips[b].twin = static_cast<int>(a);
    tips[a].isMirrored = tips[b].isMirrored = rank < 0;
  }
  return tips;
}

NodePath findTrunk(const MedialTree& tree, const std::vector<Tip>& tips) {
  // Nodes in a paired part count against a path, so that a sword in one hand cannot end the trunk.
  std::vector<int> ends{0};
  std::vector<bool> inPair(tree.size());
  for (const Tip& tip : tips) {
    if (tip.twin < 0) continue;
    const int fork = ends.emplace_back(commonAncestor(tree, tip.node, tips[tip.twin].node));
    const NodePath path = pathBetween(tree, tip.node, fork);
    const float clear = 2 * tree[fork].radius;
    for (const int node : path) {
      if ((tree[node].position - tree[fork].position).norm() > clear) inPair[node] = true;
    }
  }
  for (const Tip& tip : tips) {
    if (tip.twin < 0) ends.push_back(tip.node);
  }

  NodePath trunk{0};
  float most = 0;
  for (size_t a = 0; a < ends.size(); ++a) {
    for (size_t b = 0; b < a; ++b) {
      NodePath path = pathBetween(tree, ends[a], ends[b]);
      float volume = 0;
      for (const int node : path) volume += std::pow(tree[node].radius, 1.5f) * (inPair[node] ? -0.5f : 1.0f);
      if (volume <= most) continue;
      most = volume;
      trunk = std::move(path);
    }
  }
  return trunk;
}

}  // namespace marrow
