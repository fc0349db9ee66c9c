#include "skin/features.h"

#include "skin/joint_regions.h"

namespace marrow {
namespace {

constexpr float kMinLength = 0.002f;  // of the body's size: added to both sides of a ratio
constexpr int kMaxHops = 7;
constexpr int kLineSteps = 8;

// Like the identity near zero and like a logarithm far from it, with a bound for stray joints.
float squash(float value) {
  return std::clamp(std::asinh(value) / 2, -3.0f, 3.0f);
}

float logOf(float value) {
  return std::clamp(std::log(value) / 2, -4.0f, 4.0f);
}

float flag(bool value) {
  return value ? 1 : 0;
}

void append(Tensor& tensor, std::initializer_list<float> values) {
  tensor.values.insert(tensor.values.end(), values);
}

// Completes a shape with the width that the values fill.
void setRows(Tensor& tensor, std::vector<int> rows) {
  auto width = static_cast<int>(tensor.values.size());
  for (const int count : rows) width /= count;
  rows.push_back(width);
  tensor.shape = std::move(rows);
}

// Directions at a joint: unit, or zero where there is none.
struct Axes {
  Vec3 in = Vec3::Zero();   // from its parent
  Vec3 out = Vec3::Zero();  // to the child that carries most
  float length = 0;         // to that child
};

class FeatureWriter {
 public:
  FeatureWriter(const Solid& solid, const Layout& layout, const std::vector<Prior>& priors,
                const std::vector<Influences>& heat)
      : solid_(solid),
        mesh_(solid.proxy.mesh),
        layout_(layout),
        tree_(layout.tree),
        topology_(layout.topology),
        priors_(priors),
        heat_(heat),
        regions_(mesh_, layout, heat),
        largestShell_(std::ranges::max_element(topology_.shells, {}, &Shell::area)->area),
        axes_(tree_.size()) {
    for (int joint = 0; joint < tree_.size(); ++joint) {
      if (tree_.parent(joint) >= 0)
        axes_[joint].in = (tree_.position(joint) - tree_.position(tree_.parent(joint))).normalized();
    }
    for (const Bone& bone : layout.bones) {
      const auto heaviest =
          std::ranges::max_element(bone.children, {}, [&](int child) { return regions_.carried[child]; });
      const Segment& main = bone.segments[heaviest - bone.children.begin()];
      axes_[bone.joint].out = (main.to - main.from).normalized();
      axes_[bone.joint].length = main.length();
    }
  }

  // The bones with the most heat, the nearest ones, and the first one's ancestors, to which artists often
  // give a share.
  [[nodiscard]] Influences candidates(uint32_t vertex) {
    const Prior& prior = priors_[vertex];
    votes_.add(heat_[vertex], 1);
    votes_.add(prior.nearness, 0.02f * prior.distance);
    votes_.add(prior.nearnessWithin, 0.01f / prior.nearnessWithin.strongest().amount);
    votes_.add(regions_.onShells[topology_.shellOf[vertex]].strongest().joint, 0.005f);
    const int hottest = heat_[vertex].strongest().joint;
    int above = hottest;
    for (const float vote : {0.05f, 0.015f, 0.002f}) {
      if (above >= 0) above = boneAbove(above);
      if (above >= 0) votes_.add(above, vote);
    }
    for (const int child : layout_.bone(hottest).children) {
      if (layout_.boneOf[child] >= 0) votes_.add(child, 0.003f);
    }
    return votes_.take();
  }

  // The joint of the nearest ancestor that holds weight, or -1.
  [[nodiscard]] int boneAbove(int joint) const {
    do joint = tree_.parent(joint);
    while (joint >= 0 && layout_.boneOf[joint] < 0);
    return joint;
  }

  void describePoint(uint32_t vertex, Tensor& points) const {
    const Vec3& point = mesh_.positions[vertex];
    const Vec3& normal = topology_.normals[vertex];
    const Shell& shell = topology_.shells[topology_.shellOf[vertex]];
    const float girth = girthAt(vertex);
    float edges = 0;
    float bulge = 0;
    for (const uint32_t other : topology_.neighbours[vertex]) {
      edges += (point - mesh_.positions[other]).norm();
      bulge += normal.dot(point - mesh_.positions[other]);
    }
    const auto valence = static_cast<float>(std::max<size_t>(topology_.neighbours[vertex].size(), 1));
    append(points, {ratio(girth, 0.05f * solid_.size), ratio(priors_[vertex].distance, girth),
                    ratio(edges / valence, girth), normal.norm(), 2 * bulge / (edges + 1e-6f),
                    squash(solid_.depthAt(point + normal) / girth),
                    ratio((solid_.exitPoint(point, -normal) - point).norm(), girth),
                    logOf(shell.area / topology_.area) / 2, ratio(shell.radius, girth),
                    squash(shell.rim / std::sqrt(shell.area)), largestShell_ / topology_.area,
                    regions_.onShells[topology_.shellOf[vertex]].strongest().amount});
  }

  void describePair(uint32_t vertex, int joint, Tensor& pairs) const {
    describeClaims(vertex, joint, pairs);
    describePosition(vertex, joint, pairs);
  }

  void describeBone(const Bone& bone, Tensor& bones) const {
    const int joint = bone.joint;
    const int parent = tree_.parent(joint);
    const Axes& axes = axes_[joint];
    const Vec3& position = tree_.position(joint);
    const float girth = regions_.girths[joint];
    const Vec3 offset = regions_.centres[joint] - position;
    const Segment main{position, position + axes.length * axes.out};
    const auto limbs =
        std::ranges::count_if(bone.children, [&](int child) { return layout_.boneOf[child] >= 0; });
    append(bones, {ratio(axes.length, 0.1f * solid_.size),
                   ratio(girth, 0.05f * solid_.size),
                   ratio(axes.length, girth),
                   ratio(solid_.depthAt(position), girth),
                   ratio(solid_.depthAt(main.at(0.5f)), girth),
                   ratio(solid_.depthAt(main.to), girth),
                   sightAlong(main).inside,
                   logOf(30 * regions_.areas[joint] / topology_.area),
                   logOf(10 * regions_.carried[joint] / topology_.area),
                   regions_.areas[joint] / regions_.carried[joint],
                   squash(offset.dot(axes.out) / (axes.length + least())),
                   squash(offset.cross(axes.out).norm() / (girth + least())),
                   axes.in.dot(axes.out),
                   parent < 0 ? 0 : ratio((position - tree_.position(parent)).norm(), axes.length),
                   parent < 0 ? 0 : sightAlong({position, tree_.position(parent)}).inside,
                   flag(boneAbove(joint) < 0),
                   flag(limbs == 0),
                   squash(static_cast<float>(limbs)),
                   flag(solid_.mirrored),
                   solid_.mirrored ? squash(std::abs(main.at(0.5f).x()) / (girth + least())) : 0});
    const PartName& name = layout_.names[joint];
    append(bones, {flag(name.isTwist)});
    for (int part = 1; part < static_cast<int>(Part::kCount); ++part)
      append(bones, {flag(name.part == static_cast<Part>(part))});
  }

 private:
  struct LineOfSight {
    float inside = 0;  // the share of a line that lies in the solid
    float walled = 0;  // and that lies in a surface
  };

  [[nodiscard]] float least() const { return kMinLength * solid_.size; }
  [[nodiscard]] float ratio(float a, float b) const { return logOf((a + least()) / (b + least())); }

  // The length by which a vertex's surroundings are measured.
  [[nodiscard]] float girthAt(uint32_t vertex) const {
    return layout_.bone(heat_[vertex].strongest().joint).distance(mesh_.positions[vertex]) + least();
  }

  [[nodiscard]] LineOfSight sightAlong(const Segment& line) const {
    LineOfSight sight;
    for (int step = 1; step <= kLineSteps; ++step) {
      const int voxel = solid_.voxels.at(line.at(static_cast<float>(step) / kLineSteps));
      sight.inside += flag(voxel >= 0) / kLineSteps;
      sight.walled += flag(voxel >= 0 && solid_.voxels.isWall(voxel)) / kLineSteps;
    }
    return sight;
  }

  // A bone's geometric weights at this vertex, nearby and on the whole shell.
  void describeClaims(uint32_t vertex, int joint, Tensor& pairs) const {
    const Prior& prior = priors_[vertex];
    const float heat = heat_[vertex].on(joint);
    float below = 0;
    float kinship = 0;
    for (const auto& [other, amount] : heat_[vertex].all()) {
      below += flag(tree_.carries(joint, other)) * amount;
      kinship += static_cast<float>(std::min(tree_.hops(joint, other), kMaxHops)) * amount;
    }
    float around = heat;
    for (const uint32_t other : topology_.neighbours[vertex]) around += heat_[other].on(joint);
    around /= static_cast<float>(topology_.neighbours[vertex].size() + 1);
    const Shell& shell = topology_.shells[topology_.shellOf[vertex]];
    const float onShell = regions_.onShells[topology_.shellOf[vertex]].on(joint);
    const float within = prior.nearnessWithin.on(joint);
    const float straight = layout_.bone(joint).distance(mesh_.positions[vertex]);
    append(pairs, {heat, 1 + logOf(heat + 3e-4f) / 2, below, kinship / 3, 4 * (around - heat),
                   prior.influences.on(joint), prior.nearness.on(joint) * prior.distance,
                   within / prior.nearnessWithin.strongest().amount, std::min(within * (1 + straight), 1.5f),
                   onShell, shell.area == largestShell_ ? 1 : onShell * shell.area / regions_.areas[joint],
                   squash(layout_.bone(joint).distance(shell.centre) / (shell.radius + least()))});
  }

  // Where a vertex lies about a bone and about the joints at its two ends.
  void describePosition(uint32_t vertex, int joint, Tensor& pairs) const {
    const Vec3& point = mesh_.positions[vertex];
    const Vec3& normal = topology_.normals[vertex];
    const float girth = girthAt(vertex);
    const Bone& bone = layout_.bone(joint);
    const auto [index, foot] = bone.nearest(point);
    const Segment& segment = bone.segments[index];
    const int child = bone.children.empty() ? -1 : bone.children[index];
    const Axes& axes = axes_[joint];
    const Vec3 axis = (segment.to - segment.from).normalized();
    const Vec3 onward = child < 0 ? Vec3::Zero() : axes_[child].out;
    const Vec3 fromStart = point - segment.from;
    const Vec3 fromEnd = point - segment.to;
    const Vec3 startPlane = (axes.in + axes.out).normalized();
    const Vec3 endPlane = (axis + onward).normalized();
    const float straight = (point - foot).norm();
    const LineOfSight sight = sightAlong({point, foot});
    append(pairs, {2 * ratio(straight, girth),
                   ratio(straight, solid_.depthAt(foot)),
                   ratio(straight, regions_.girths[joint]),
                   ratio(fromStart.cross(axis).norm(), girth),
                   ratio(segment.length(), girth),
                   normal.dot((point - foot).normalized()),
                   normal.dot(axis),
                   sight.inside,
                   sight.walled,
                   squash(2 * fromStart.dot(axis) / (segment.length() + least()) - 1),
                   squash(2 * fromStart.dot(axes.out) / (axes.length + least()) - 1),
                   ratio(fromStart.cross(axes.out).norm(), girth),
                   axis.dot(axes.out),
                   ratio(fromStart.norm(), girth),
                   squash(2 * fromStart.dot(axes.out) / girth),
                   squash(2 * fromStart.dot(axes.in) / girth),
                   startPlane.dot(fromStart.normalized()),
                   squash(fromStart.dot(startPlane) / (solid_.depthAt(segment.from) + 2 * least())),
                   (axes.out - axes.in).dot(fromStart.normalized()),
                   ratio(fromEnd.norm(), girth),
                   squash(2 * fromEnd.dot(axis) / girth),
                   endPlane.dot(fromEnd.normalized()),
                   child < 0 ? 0 : regions_.carried[child] / regions_.carried[joint],
                   solid_.mirrored ? squash(point.x() / girth) * squash(4 * foot.x() / girth) : 0});
  }

  const Solid& solid_;
  const Mesh& mesh_;
  const Layout& layout_;
  const JointTree& tree_;
  const Topology& topology_;
  const std::vector<Prior>& priors_;
  const std::vector<Influences>& heat_;
  JointRegions regions_;
  float largestShell_;
  std::vector<Axes> axes_;  // by joint
  InfluenceMean votes_;
};

float relation(const JointTree& tree, int from, int to) {
  int kind = 0;
  if (tree.carries(to, from))
    kind = 1;
  else if (tree.carries(from, to))
    kind = 2;
  return static_cast<float>(std::min(tree.hops(from, to), kMaxHops) + kind * (kMaxHops + 1));
}

}  // namespace

Tensors describeSkin(const Solid& solid, const Layout& layout, const std::vector<Prior>& priors,
                     const std::vector<Influences>& heat, const Sites& sites) {
  FeatureWriter describer(solid, layout, priors, heat);
  const auto siteCount = static_cast<int>(sites.vertices.size());
  const auto boneCount = static_cast<int>(layout.bones.size());
  Tensors inputs;

  Tensor& points = inputs["points"];
  Tensor& pairs = inputs["pairs"];
  Tensor& candidates = inputs["candidates"] = {{siteCount, kCandidates}, {}};
  for (const uint32_t vertex : sites.vertices) {
    describer.describePoint(vertex, points);
    const Influences chosen = describer.candidates(vertex);
    for (size_t slot = 0; slot < kCandidates; ++slot) {
      const bool filled = slot < chosen.all().size();
      const int joint = chosen.all()[filled ? slot : 0].joint;
      candidates.values.push_back(filled ? static_cast<float>(layout.boneOf[joint]) : -1);
      describer.describePair(vertex, joint, pairs);
    }
  }
  setRows(points, {siteCount});
  setRows(pairs, {siteCount, kCandidates});

  Tensor& bones = inputs["bones"];
  Tensor& parents = inputs["parents"] = {{boneCount}, {}};
  Tensor& relations = inputs["relations"] = {{boneCount, boneCount}, {}};
  for (const Bone& bone : layout.bones) {
    describer.describeBone(bone, bones);
    const int above = describer.boneAbove(bone.joint);
    parents.values.push_back(above < 0 ? -1 : static_cast<float>(layout.boneOf[above]));
    for (const Bone& other : layout.bones)
      relations.values.push_back(relation(layout.tree, bone.joint, other.joint));
  }
  setRows(bones, {boneCount});
  return inputs;
}

}  // namespace marrow
